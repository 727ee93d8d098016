//! This machine's clock. Leases use the database's clock instead, which is the same for all coordinators.

/// Returns the current time in milliseconds since the Unix epoch.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
