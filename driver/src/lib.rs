//! Browsers: starting them, driving them over CDP or WebDriver, and following what they do.
//!
//! A [`Pool`] lends out a [`Session`], which is one attempt's tabs. Commands go to the session, and everything that the
//! browser reports is gathered in its [`activity::Activity`]. This crate knows nothing of tests or their sentences.

pub mod activity;
mod cdp;
mod error;
mod frame;
pub mod input;
pub mod intercept;
mod launch;
mod locking;
mod os;
mod pool;
pub mod programs;
mod protocol;
mod proxy;
mod session;
pub mod tls;
mod webdriver;

pub use error::{Error, Result};
pub use frame::Frame;
pub use launch::{Driver, LaunchOptions};
pub use pool::{BrowserPool, SessionLease};
pub use session::{Cookie, Session};
