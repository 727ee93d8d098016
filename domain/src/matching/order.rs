//! Which of several things is "the first" or "the last", as the screen has them.

use reprise_language::sentence::Ordinal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A box's place in the order of drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Order {
    pub rank: u32,
    /// Whether the box is in a virtual list that has undrawn rows before it.
    pub more_before: bool,
    pub more_after: bool,
}

/// The error for an ordinal that would have to be counted through rows that a virtual list has not drawn.
#[derive(Debug)]
pub struct Undrawn;

/// Picks the item that `ordinal` names, in the order of drawing. `items` are in document order, and `place` gives each
/// one's frame and order.
pub fn pick<'o, T>(
    ordinal: Ordinal,
    mut items: Vec<&'o T>,
    place: impl Fn(&'o T) -> (&'o [u32], Option<Order>),
) -> Result<Option<&'o T>, Undrawn> {
    let order = |item: &&'o T| place(item).1.unwrap_or_default();
    for of_one_frame in items.chunk_by_mut(|one, other| place(one).0 == place(other).0) {
        of_one_frame.sort_by_key(|item| order(item).rank);
    }
    let is_uncertain = match ordinal {
        Ordinal::Last => items.last().is_some_and(|last| order(last).more_after),
        Ordinal::Nth(number) => {
            items.iter().take(number).any(|item| order(item).more_before)
                || (number > items.len() && items.iter().any(|item| order(item).more_after))
        }
    };
    if is_uncertain { Err(Undrawn) } else { Ok(ordinal.pick(items)) }
}
