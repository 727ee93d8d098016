//! The page script's functions, as methods. `engine/page/src/protocol.ts` is generated from this module, so TypeScript
//! checks the script against the same signatures.

mod answers;
#[cfg(test)]
mod typescript;

pub use answers::*;

use super::tab::Tab;
use crate::surface::{Halt, Quiescence, Result};
use heck::ToLowerCamelCase;
use reprise_domain::matching::Query;
use reprise_driver::input::Point;
use reprise_driver::{Error, Frame};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashMap;

/// The script that runs in every document. `engine/page/build.js` writes it.
pub const PAGE_SCRIPT: &str = include_str!("../../../page/bundle.js");
/// The expression by which a document reaches its copy of the script.
const SCRIPT: &str = "self[Symbol.for('reprise')]";
/// A handle that no element has.
pub const NO_ELEMENT: u64 = 0;

/// The page script in one frame.
pub struct Page<'p> {
    pub tab: &'p Tab<'p>,
    pub frame: &'p Frame,
}

macro_rules! page_calls {
    ($($(#[doc = $doc:literal])* fn $name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {
        impl Page<'_> {$(
            $(#[doc = $doc])*
            pub async fn $name(&self, $($argument: $type),*) -> Result<$answer> {
                self.call(stringify!($name), ($($argument,)*)).await
            }
        )*}

        #[cfg(test)]
        fn declare_calls(protocol: &mut typescript::Protocol) {$(
            let parameters = vec![$((stringify!($argument), protocol.name::<$type>())),*];
            let answer = protocol.name::<$answer>();
            protocol.add_call(concat!($($doc),*), stringify!($name), parameters, answer);
        )*}
    };
}

page_calls! {
    /// Answers the queries from one scan. `timeout` is the step's, in milliseconds.
    fn observe(queries: &[Query], quiescence: Quiescence, timeout: u64) -> FrameReport;
    /// Waits up to `limit` milliseconds for the page to differ from its version `seen`.
    fn changed(seen: u64, limit: u64) -> ();
    /// Moves the clocks to the next timer, by `longest` at most, unless the page has changed since its version `seen`.
    fn run_ahead(seen: u64, longest: u64) -> ();
    /// Stops the page until real time has caught up with its clocks.
    fn give_back_lead() -> ();
    /// Ends an action: waits up to `limit` milliseconds for the document to load.
    fn arrive(limit: u64) -> Arrival;
    fn after_paint() -> ();
    fn after_queued_tasks() -> ();
    /// Goes through the history, backwards for a negative number.
    fn travel(steps: i8) -> ();
    /// Gives the page what the attempt has last copied, by media type.
    fn set_clipboard(content: &HashMap<String, String>) -> ();

    /// Scrolls to the element, and gives a point at which the pointer reaches it.
    fn aim(node: u64, needs: Needs) -> OrObstacle<Point>;
    /// Carries a point inside a frame out to this document, which has the frame's element.
    fn aim_through(node: u64, inner: Point, needs: Needs) -> OrObstacle<Point>;
    /// Says where the last guarded click went.
    fn landed() -> Landing;
    /// Says whether this document stopped a click that was meant for one of its frames.
    fn stopped_input() -> bool;
    /// Gives the left, top, width and height of the row or card that an element is the title of.
    fn row_box(node: u64) -> [i32; 4];
    fn finish_drag(at: Point) -> ();

    fn focus(node: u64) -> Option<Obstacle>;
    /// Begins a key press. Gives the element of the frame that has the focus, if a frame has it.
    fn begin_keys() -> Option<u64>;
    /// Gives the field that has the focus, if one has it.
    fn focused_field() -> Option<u64>;
    /// Focuses a field and places the caret.
    fn start_typing(node: u64, is_secret: bool, text: &str, caret: Caret) -> OrObstacle<Typing>;
    /// Pastes the text at the caret, or else what has been copied. Says whether anything took it.
    fn paste(text: Option<&str>) -> bool;
    /// Pastes the text at the caret, and leaves the clipboard as it is.
    fn paste_unrecorded(text: &str) -> ();
    /// Gives the parts of a segmented field.
    fn segments(node: u64) -> Vec<Segment>;
    /// Gives the ways to state a widget's value, and nothing if it has gone.
    fn values(node: u64) -> Option<Vec<String>>;
    /// Gives the part of a widget that has this job. `words` are those of the chip to remove.
    fn part_of(node: u64, part: WidgetPart, words: &str) -> Option<u64>;
    fn is_shown(node: u64) -> bool;
    fn note_shown_text(node: u64) -> ();
    /// Gives `true` if text has come just below the element since it was noted, `false` if text has gone, and else nothing.
    fn has_text_come(node: u64) -> Option<bool>;
    /// Scrolls down by so many pages, inside the element or with no element in the page.
    fn scroll(node: u64, pages: i16) -> ();
    /// Gives the element that has this index in the last scan.
    fn element_at_index(index: u32) -> Option<u64>;
    /// Gives what to hover over in the hope that a hidden element shows.
    fn place_to_hover(node: u64) -> Option<u64>;
    fn set_picker(node: u64, value: &str) -> ();
    fn insert_text(text: &str) -> bool;
    fn after_key() -> AfterKey;
    /// Selects the field's text if the page has garbled the keys, and says whether it has.
    fn select_if_garbled() -> bool;
    /// Ends the typing, and says what became of it. Gives nothing if the field has gone.
    fn read_back(node: u64) -> Option<ReadBack>;
    /// Stops watching whether the field keeps what was typed.
    fn forget_filled(node: u64) -> ();

    fn place_on_track(node: u64, value: f64) -> Option<TrackPlace>;
    fn options(node: u64) -> Vec<NativeOption>;
    /// Chooses a native list's option, and says whether the list kept it.
    fn choose(node: u64, index: usize, selected: bool) -> bool;
    /// Notes what is on screen before a list is opened, and says whether it is open already.
    fn begin_opening(node: u64) -> bool;
    fn is_open(node: u64) -> bool;
    /// Scrolls an open list to its start, or on by one window. Says whether it moved.
    fn scroll_options(node: u64, to_start: bool) -> bool;
    /// Gives the field in which to search an open list.
    fn search_field_of(node: u64) -> Option<u64>;
    /// Gives nothing if the element has gone.
    fn toggle_state(node: u64) -> Option<ToggleState>;
    /// Keeps the next file chooser from opening, and notes its field.
    fn expect_chooser() -> ();
    /// Says whether anything took the file.
    fn upload(node: u64, file: Upload) -> bool;

    /// Says of each text node, by its index in the last scan, whether `words` can be seen in it.
    fn examine_text(indexes: &[u32], words: &str) -> Vec<ExaminedText>;
    fn examine_element(node: u64, words: &str) -> Visibility;
    /// Says whether what shows inside a frame also shows through this document, which has the frame's element.
    fn examine_through(node: u64, inner: Exposure) -> Visibility;
    /// Scrolls the page's virtual lists to the next rows that have not been read.
    /// With `is_seeking`, no list is made to load more rows, and none is moved from under a popup.
    fn sweep_on(query: &Query, is_seeking: bool) -> Swept;
    /// Puts the lists back where they were, unless they are to `stay`.
    fn end_sweep(stay: bool) -> ();

    /// Waits for the animations that end within `limit` milliseconds.
    fn after_animations(limit: u64) -> ();
    /// Unless `always` is set, a page that has not changed since its last snapshot gives no HTML.
    fn snapshot(always: bool) -> Snapshot;
    /// Gives the text of the sheets that a snapshot has named and left out.
    fn shared_sheet(name: &str) -> Option<String>;
    /// Gives each text that a screenshot could show, with its element.
    fn texts() -> Vec<(u64, String)>;
    /// Blots out these elements, and shows again those that were blotted out before.
    fn blot(nodes: &[u64]) -> ();
    /// Outlines this element in place of the last one.
    fn outline(node: u64) -> ();
    /// Gives each element's left, top, width and height.
    fn boxes(nodes: &[u64]) -> Vec<[i32; 4]>;

    fn save_storage() -> Option<OriginStorage>;
    fn restore_storage(storage: OriginStorage) -> ();
}

impl Page<'_> {
    /// The frame inside one of this document's elements.
    pub async fn frame_in(&self, node: u64) -> Result<Frame> {
        self.tab.guard(self.tab.session.frame_in(self.frame, &format!("{SCRIPT}?.elementOf({node})"))).await
    }

    /// Shows the script the closed shadow roots that came with the document's HTML. Says whether there were any.
    pub async fn reveal_closed_roots(&self) -> Result<bool> {
        let hosts = format!("{SCRIPT}?.possibleHosts()");
        let receiver = format!("{SCRIPT}.adoptShadowRoot");
        self.tab.guard(self.tab.session.pass_closed_roots(self.frame, &hosts, &receiver)).await
    }

    /// Runs a test's own script. What it sets off is waited for like the work of any other action.
    pub async fn run_as_action(&self, source: &str) -> Result<()> {
        let script = format!("{SCRIPT}.beginAction();(async()=>{{{source}\n}})().then(()=>{{}},String)");
        self.evaluate(&script).await?.map_or(Ok(()), |thrown| Err(Error::Script(thrown).into()))
    }

    async fn call<T: DeserializeOwned>(&self, name: &str, arguments: impl Serialize) -> Result<T> {
        let method = name.to_lower_camel_case();
        let arguments = serde_json::to_string(&arguments).map_err(|error| Error::Script(error.to_string()))?;
        let call = format!("{SCRIPT}?.document===document&&{SCRIPT}.call('{method}',{arguments}??[])");
        let answer = match self.evaluate(&call).await? {
            Some(answer) => answer,
            // A blank tab or an error page has not run the script.
            None => self.evaluate(&format!("{PAGE_SCRIPT};{call}")).await?.ok_or(Halt::Gone)?,
        };
        Ok(serde_json::from_str(&answer)
            .map_err(|error| Error::Script(format!("the page answered `{method}` wrongly: {error}")))?)
    }

    async fn evaluate(&self, expression: &str) -> Result<Option<String>> {
        self.tab.guard(self.tab.session.evaluate(self.frame, expression)).await
    }
}
