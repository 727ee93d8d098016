//! The ids that the coordinator makes, and the limits on the names that it is given.

use crate::error::{Error, Result};
const NAME_BYTES: usize = 255;
const PATH_BYTES: usize = 1024;

pub fn random_name(length: usize) -> String {
    std::iter::repeat_with(|| fastrand::digit(36)).take(length).collect()
}

/// Returns the start of the id of a run that begins at `at`. It is a timestamp, so that ids sort by time.
pub fn run_id_prefix(at: i64) -> String {
    jiff::Timestamp::from_millisecond(at).unwrap_or_default().strftime("%Y%m%d-%H%M%S").to_string()
}

pub fn check_name(what: &str, name: &str) -> Result<()> {
    check_text(what, name, NAME_BYTES)
}

pub fn check_path(path: &str) -> Result<()> {
    check_text("path of a file", path, PATH_BYTES)
}

fn check_text(what: &str, text: &str, limit: usize) -> Result<()> {
    if text.is_empty() || text.len() > limit || text.contains(char::is_control) {
        return Err(Error::Invalid(format!("the {what} must be one line of 1 to {limit} bytes")));
    }
    Ok(())
}
