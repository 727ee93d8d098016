//! What the page script's functions take and give, beyond the queries and observations of `reprise_domain::matching`.

use crate::surface::{LostField, Work};
use reprise_domain::matching::{Concealment, Observation};
use reprise_driver::input::Point;
use reprise_language::roles::AriaRole;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use ts_rs::TS;

/// One frame's part of a look at the page.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct FrameReport {
    pub observations: Vec<Observation>,
    /// The handle and the index of each visible frame's element.
    pub frames: Vec<(u64, u32)>,
    pub work: Work,
    /// How many milliseconds ago the last of the work that a check waits for ended.
    pub quiet_ms: f64,
    /// The page has changed since its last snapshot.
    pub changed: bool,
    /// A query is about the whole page, and some of its lists may have more rows than they draw.
    pub has_lists: bool,
    /// Something may have been overlooked, and the browser should be asked for closed shadow roots.
    pub has_possible_hosts: bool,
    /// The fields that have been replaced or emptied since they were typed into.
    pub lost_fields: Vec<LostField>,
    pub may_redirect: bool,
    /// What has been copied since the last look, by media type.
    pub copied: Option<HashMap<String, String>>,
}

#[derive(Deserialize, TS)]
pub struct Arrival {
    pub url: String,
    /// The page is neither loading nor leaving.
    pub has_arrived: bool,
    pub version: u64,
}

#[derive(Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Snapshot {
    /// It is absent when nothing has changed since the last snapshot.
    pub html: Option<String>,
    /// More has changed since the last snapshot than what is scrolled, focused or acted on.
    pub has_new_content: bool,
    pub url: String,
    pub version: u64,
    /// The handles of its frames, by which the HTML marks each of them.
    pub frames: Vec<u64>,
    pub truncated: bool,
    /// How many milliseconds ago the page last changed.
    pub age: f64,
}

/// What an element must be like before input is aimed at it.
#[derive(Clone, Copy, Debug, Default, Serialize, TS)]
pub struct Needs {
    pub enabled: bool,
    /// It is a field, and so may lie under its own placeholder or decoration.
    pub field: bool,
    /// The page is to stop a click that lands anywhere else.
    pub guard: bool,
    /// Something is to be dropped on it, so it may be moving or lie under what is dragged.
    pub dropping: bool,
    /// The point to aim at, from its top left corner.
    pub at: Option<Point>,
}

/// Where typing starts.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Caret {
    /// All that the field holds is selected, and so replaced.
    OverAll,
    AtEnd,
    Unmoved,
}

/// A part of a widget that takes a click.
#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WidgetPart {
    Checkbox,
    /// The checkbox that a click on its words would check.
    CheckedByWords,
    Expander,
    Closer,
    Remover,
    Sorter,
    FileInput,
}

/// A point on a slider's track, from the track's top left corner.
#[derive(Deserialize, TS)]
pub struct TrackPlace {
    pub node: u64,
    pub x: i32,
    pub y: i32,
}

/// One box of a code, or one part of a date.
#[derive(Deserialize, TS)]
pub struct Segment {
    pub node: u64,
    pub label: String,
}

impl Needs {
    pub const FIELD: Self = Self { enabled: true, field: true, guard: false, dropping: false, at: None };
}

#[derive(Debug, Deserialize, TS)]
#[serde(untagged)]
pub enum OrObstacle<T> {
    Blocked(Obstacle),
    Ready(T),
}

/// Why an element cannot take input yet.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "obstacle", rename_all = "snake_case")]
pub enum Obstacle {
    Gone,
    Disabled,
    ReadOnly,
    Moving,
    /// The role and the name are those of what lies over it.
    Covered {
        #[ts(type = "string")]
        role: AriaRole,
        name: String,
    },
    Unreachable,
    Unfocused,
    /// The page may be about to redirect.
    Leaving,
    /// A list that an earlier step chose from is still open over it.
    UnderList,
}

#[derive(Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Landing {
    /// The document saw no click.
    None,
    Hit,
    /// The click was about to land on something else, and was stopped.
    Missed,
}

/// How a field has to be typed into.
#[derive(Deserialize, TS)]
pub struct Typing {
    /// Something listens to keys here, so text must arrive key by key.
    pub keys: bool,
    /// It is a date, a colour or a slider, whose keys differ from one locale to the next.
    pub picker: bool,
    pub multiline: bool,
    /// It is a code editor that draws its own text, and keeps its own selection.
    pub editor: bool,
    /// What it holds before the typing.
    pub value: String,
    /// The focus could go to another frame.
    pub among_frames: bool,
}

#[derive(Deserialize, TS)]
pub struct AfterKey {
    /// The page rewrote the field in answer to the key.
    pub echoed: bool,
    pub focused: bool,
}

#[derive(Deserialize, TS)]
#[serde(untagged)]
pub enum ReadBack {
    Held {
        value: String,
        secret: bool,
    },
    /// Keys were kept from the element that the focus had gone to.
    Strayed {
        strayed: bool,
    },
    /// The page has taken the text out of the field and used it, as a tag field does at a comma.
    Consumed {
        consumed: bool,
    },
}

#[derive(Deserialize, TS)]
pub struct NativeOption {
    pub label: String,
    pub value: String,
    pub disabled: bool,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ToggleState {
    pub checked: Option<bool>,
    pub expanded: Option<bool>,
    /// A click on it while it is chosen takes the choice away.
    pub toggles: bool,
}

#[derive(Serialize, TS)]
pub struct Upload {
    pub name: String,
    #[serde(rename = "type")]
    pub media_type: String,
    pub base64: String,
}

/// What a close look at a text or an element has found.
#[derive(Debug, Deserialize, TS)]
#[serde(untagged)]
pub enum Visibility {
    Exposed(Exposure),
    Concealed(Concealment),
}

/// Where something shows.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Exposure {
    points: Vec<Point>,
    /// Its colour, if the frame's host has yet to say what lies under it.
    ink: Option<[f64; 4]>,
    /// Its document had to be scrolled.
    scrolled: bool,
}

#[derive(Deserialize, TS)]
pub struct ExaminedText {
    pub index: u32,
    pub finding: Visibility,
}

/// How a sweep through the page's lists stands.
#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Swept {
    More,
    Done,
    /// A list keeps growing as it is scrolled.
    Endless,
    /// The browser draws no frames, so a list cannot react to being scrolled.
    Undrawn,
}

/// An origin's local, session and indexed storage. Only the page script reads its content.
#[derive(Serialize, Deserialize, TS)]
pub struct OriginStorage {
    pub origin: String,
    local: Vec<(String, String)>,
    session: Vec<(String, String)>,
    #[ts(type = "unknown[]")]
    databases: Vec<serde_json::Value>,
}
