//! Locking the tables that a back end shares with the task that reads its events.

/// A poisoned lock holds only tables that stay valid whichever line panicked.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
