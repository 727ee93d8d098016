//! Whether one element is drawn above, below or beside another.

use super::judge::{Truth, mismatch, visible_one};
use super::locate::Miss;
use super::{Observation, Want};
use crate::failure::Failure;
use reprise_language::sentence::{Side, Target};

/// Neighbours may overlap by this many pixels, as rows that share a border do.
const OVERLAP: i32 = 4;

pub fn decide(target: &Target, side: Side, other: &Target, page: &Observation) -> Result<Truth, Failure> {
    let one = visible_one(target, Want::Any, page)?;
    let two = visible_one(other, Want::Any, page.others.first().ok_or_else(|| Miss::NotFound(0).failure(other))?)?;
    let wanted = format!("{} {other}", side.phrase());
    let Some((own, theirs)) = one.edges.zip(two.edges).filter(|_| one.frame() == two.frame()) else {
        return Err(mismatch(format!("{target} and {other} are in different frames"), wanted, "in another frame"));
    };
    if lies(own, side, theirs) {
        return Ok(Truth::Holds(format!("{target} is {wanted}")));
    }
    let actual = [Side::Above, Side::Below, Side::Left, Side::Right].into_iter().find(|side| lies(own, *side, theirs));
    let actual = format!("{} it", actual.map_or("over", Side::phrase));
    Ok(Truth::Refuted(mismatch(format!("{target} is not {wanted}, but {actual}"), wanted, actual)))
}

fn lies([left, top, right, bottom]: [i32; 4], side: Side, other: [i32; 4]) -> bool {
    match side {
        Side::Left => right <= other[0] + OVERLAP && left < other[0],
        Side::Above => bottom <= other[1] + OVERLAP && top < other[1],
        Side::Right => left >= other[2] - OVERLAP && right > other[2],
        Side::Below => top >= other[3] - OVERLAP && bottom > other[3],
    }
}
