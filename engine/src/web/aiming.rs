//! Finding the point at which input reaches an element, through all the frames around it.

use super::page::{Needs, Obstacle, OrObstacle};
use super::pressing::{chord, strike};
use super::tab::Tab;
use crate::surface::{Chosen, Result, Tried};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::concealment;
use reprise_driver::Frame;
use reprise_driver::input::Spot;
use reprise_language::sentence::Target;

#[derive(Clone)]
pub struct Aimed {
    pub frame: Frame,
    pub spot: Spot,
}

/// Succeeds if the element is visible, still and uncovered, and meets the needs.
pub async fn aim(tab: &Tab<'_>, Chosen { target, element, frame }: Chosen<'_>, needs: Needs) -> Result<Tried<Aimed>> {
    let in_frame = match tab.page(&frame.frame).aim(element.node, needs).await? {
        OrObstacle::Ready(point) => point,
        OrObstacle::Blocked(obstacle) => {
            if matches!(obstacle, Obstacle::UnderList) {
                strike(tab, &frame.frame, &chord("Escape")?).await?;
            }
            return Ok(Err(blocked(target, obstacle)));
        }
    };
    let mut in_tab = in_frame;
    for (host, handle) in frame.hosts.iter().rev() {
        in_tab = match tab.page(host).aim_through(*handle, in_tab, needs).await? {
            OrObstacle::Ready(point) => point,
            OrObstacle::Blocked(obstacle) => return Ok(Err(blocked(target, obstacle))),
        };
    }
    Ok(Ok(Aimed { frame: frame.frame.clone(), spot: Spot { in_frame, in_tab } }))
}

/// The failure of a step whose target has this obstacle.
pub fn blocked(target: &Target, obstacle: Obstacle) -> Failure {
    let state = match obstacle {
        Obstacle::Covered { role, name } => {
            let cover = concealment::cover(&role, &name);
            let failure = Failure::new(FailureKind::Covered, format!("{target} is covered by {cover}"));
            return failure.comparing("nothing in the way", cover);
        }
        Obstacle::Leaving => return Failure::timed_out("a redirect"),
        Obstacle::UnderList => "is under an open list",
        Obstacle::Disabled => "is disabled",
        Obstacle::ReadOnly => "is read-only",
        Obstacle::Moving => "keeps moving",
        Obstacle::Unfocused => "does not take the focus",
        Obstacle::Gone => "keeps being replaced",
        Obstacle::Unreachable => "cannot be reached by the pointer",
    };
    Failure::new(FailureKind::NotReady, format!("{target} {state}")).comparing("ready for input", state)
}
