//! Clicking, hovering and dragging.

use super::Performer;
use super::finding::{Needs, Reached, Tried, Wanted};
use crate::browser::{Mouse, Point, Spot};
use crate::page_state::Located;
use crate::tab::Result;
use reprise_domain::consequence::UNCONFIRMED;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::{Element, Want};
use reprise_domain::vocabulary::has_consequences;
use reprise_language::sentence::{Gesture, Target};
use reprise_language::text::quoted;

/// Drag libraries start only after the pointer has moved a little, and follow it in steps.
const DRAG_STEPS: u8 = 6;

impl Performer<'_, '_> {
    pub(super) async fn point(&mut self, gesture: Gesture, target: &Target) -> Result<()> {
        let wanted = Wanted::first(target, Want::Any);
        if !matches!(gesture, Gesture::Hover | Gesture::Scroll) {
            return self
                .with_element(wanted, async |this, element, located| {
                    if let Some(name) =
                        element.names.iter().find(|name| this.scene.is_wary && has_consequences(&name.text))
                    {
                        return Err(
                            Failure::new(FailureKind::Step, format!("{UNCONFIRMED} {}", quoted(&name.text))).into()
                        );
                    }
                    this.click(gesture, target, element, located).await
                })
                .await;
        }
        let Reached { located, spot, .. } = self.reach(wanted, Needs::default()).await?;
        self.begin_input();
        if gesture == Gesture::Hover {
            self.mouse(&located, &[Mouse::Move { to: spot, held: false }]).await?;
        }
        self.scene.tab.call(&located.frame, "afterPaint", ()).await
    }

    /// The page stops a click that is about to land on something else, so trying again then is safe.
    pub(super) async fn click(
        &mut self,
        gesture: Gesture,
        target: &Target,
        element: &Element,
        located: &Located,
    ) -> Result<Tried<()>> {
        let needs = Needs { enabled: true, field: element.editable, guard: true };
        let at = match self.aim(target, element.node, located, needs).await? {
            Ok(reached) => reached.spot,
            Err(failure) => return Ok(Err(failure)),
        };
        let right = gesture == Gesture::RightClick;
        let clicks = if gesture == Gesture::DoubleClick { 2 } else { 1 };
        let presses = (1..=clicks).flat_map(|count| [Mouse::Down { at, right, count }, Mouse::Up { at, right, count }]);
        let moves: Vec<Mouse> = [Mouse::Move { to: at, held: false }].into_iter().chain(presses).collect();
        let was_sent = self.begin_input();
        self.mouse(located, &moves).await?;
        let mut was_stopped = false;
        let landing: String = self.scene.tab.call(&located.frame, "landed", ()).await?;
        for (host, _) in &located.hosts {
            was_stopped |= self.scene.tab.call::<bool>(host, "stoppedInput", ()).await?;
        }
        match landing.as_str() {
            "hit" => Ok(Ok(())),
            other if other == "missed" || was_stopped => {
                self.sent = was_sent;
                Ok(Err(Failure::new(
                    FailureKind::NotReady,
                    format!("{target} moves away or is covered when the pointer comes"),
                )))
            }
            _ => Err(Failure::new(FailureKind::NoEffect, format!("the click did not reach {target}")).into()),
        }
    }

    pub(super) async fn drag(&mut self, from: &Target, to: &Target) -> Result<()> {
        let destination = Wanted { target: to, want: Want::Any, slot: 1 };
        let source = Wanted::first(from, Want::Any);
        // Both must be there before the button goes down, and finding one may scroll the other.
        self.reach(source, Needs::default()).await?;
        self.reach(destination, Needs::default()).await?;
        let start = self.reach(source, Needs { enabled: true, ..Needs::default() }).await?;
        let at = start.spot;
        self.begin_input();
        self.mouse(&start.located, &[Mouse::Move { to: at, held: false }, Mouse::Down { at, right: false, count: 1 }])
            .await?;
        let spot = |element: &Element, located: &Located| (element.node, located.clone());
        let found = self.with_element(destination, async |_, element, located| Ok(Ok(spot(element, located))));
        let (node, located) = found.await?;
        let end = match self.aim(to, node, &located, Needs::default()).await? {
            Ok(reached) => reached.spot,
            Err(failure) => return Err(failure.into()),
        };
        let between = |from: Point, to: Point, part: f64| Point {
            x: from.x + (to.x - from.x) * part,
            y: from.y + (to.y - from.y) * part,
        };
        for step in (1..=DRAG_STEPS).chain([DRAG_STEPS]) {
            let part = f64::from(step) / f64::from(DRAG_STEPS);
            let in_frame = if located.frame == start.located.frame {
                between(at.in_frame, end.in_frame, part)
            } else {
                end.in_frame
            };
            let to = Spot { in_frame, in_tab: between(at.in_tab, end.in_tab, part) };
            self.mouse(&located, &[Mouse::Move { to, held: true }]).await?;
            self.scene.tab.call::<()>(&located.frame, "afterPaint", ()).await?;
        }
        self.mouse(&located, &[Mouse::Up { at: end, right: false, count: 1 }]).await?;
        self.scene.tab.call(&located.frame, "finishDrag", (end.in_frame,)).await
    }

    async fn mouse(&self, located: &Located, moves: &[Mouse]) -> Result<()> {
        let tab = &self.scene.tab;
        tab.guard(tab.session.mouse(&located.frame, moves)).await
    }
}
