//! This machine's time. Leases do not use it, but the database's, which is the same for all coordinators.

/// Milliseconds since the Unix epoch.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
