//! What a mouse and a keyboard can do.

use reprise_language::sentence::keys::Key;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ts_rs::TS)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// One point, both in its frame and in the tab, since the back ends differ in which they take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    pub in_frame: Point,
    pub in_tab: Point,
}

#[derive(Clone, Copy, Debug)]
pub enum Mouse {
    Move { to: Spot, held: bool },
    Down { at: Spot, right: bool, count: u8 },
    Up { at: Spot, right: bool, count: u8 },
}

#[derive(Clone, Debug)]
pub enum Stroke {
    Down(Key),
    Up(Key),
}
