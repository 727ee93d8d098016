//! What a sentence does, in one word. Recordings and traces store these words, so a released one never changes.

use crate::worded;

worded! {
    Verb {
        /// Opens an address, or a link from an email.
        Open = "open",
        Reload = "reload",
        Back = "back",
        Forward = "forward",
        Click = "click",
        DoubleClick = "double_click",
        RightClick = "right_click",
        Hover = "hover",
        Scroll = "scroll",
        Type = "type",
        Select = "select",
        Check = "check",
        Uncheck = "uncheck",
        Press = "press",
        Upload = "upload",
        Drag = "drag",
        /// Accepts or dismisses a dialog.
        Dialog = "dialog",
        /// Switches to a tab, or closes one.
        Tab = "tab",
        Remember = "remember",
        Wait = "wait",
        Script = "script",
        Stub = "stub",
        /// The verb of every check. It is not called `Check`, because that is the verb that ticks a checkbox.
        Verify = "verify",
        /// A sentence outside the grammar, which a model works out.
        #[default]
        Model = "model",
        /// Sends an HTTP request.
        Send = "send",
        /// Runs an SQL statement.
        Query = "query",
        /// Waits for an email.
        Mail = "mail",
    }
}
