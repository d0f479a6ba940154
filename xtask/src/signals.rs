//! Ends any command within a second of SIGINT, SIGTERM or SIGHUP.
//!
//! The command is first asked to stop, and usually reports and returns by itself. It may instead be
//! deep in a decoder or blocked in a system call, where it never sees the request. So the thread
//! that received the signal waits a moment, and then reports, cleans up and exits in its place.

use crate::output::complain;
use anyhow::{Context, Result};
use splitcheck::Error;
use splitcheck::driver;
use splitcheck::oracles::Outcome;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// How long the command has to explain what it has found and return.
const TIME_TO_RETURN: Duration = Duration::from_millis(500);
/// How long a report then has to be written. The rest of the second is for cleaning up.
const TIME_TO_REPORT: Duration = Duration::from_millis(250);

type Fallback = Option<Box<dyn FnOnce() + Send>>;

static RECEIVED: AtomicBool = AtomicBool::new(false);
static FALLBACK: Mutex<Fallback> = Mutex::new(None);

pub fn watch() -> Result<()> {
    ctrlc::set_handler(stop).context("cannot watch for Ctrl-C")
}

pub fn received() -> bool {
    RECEIVED.load(Ordering::Relaxed)
}

/// Runs `work`. If a signal keeps it from returning its results in time, `report` is called instead.
pub fn with_fallback<T>(report: impl FnOnce() + Send + 'static, work: impl FnOnce() -> Result<T, Error>) -> Result<T> {
    *fallback() = Some(Box::new(report));
    let result = work();
    let Some(report) = fallback().take() else { return Err(Error::Interrupted.into()) };
    if result.is_err() && received() {
        report();
    }
    Ok(result?)
}

fn fallback() -> MutexGuard<'static, Fallback> {
    FALLBACK.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stop() {
    RECEIVED.store(true, Ordering::Relaxed);
    driver::interrupt();
    thread::sleep(TIME_TO_RETURN);
    // Writing can block too, as on a pipe that nobody reads, so another thread does it.
    thread::spawn(|| {
        // While this is locked, a command that returns late cannot exit in the middle of the report.
        let mut fallback = fallback();
        if let Some(report) = fallback.take() {
            report();
        }
        complain(&Error::Interrupted.into());
    });
    thread::sleep(TIME_TO_REPORT);
    driver::remove_leftovers();
    std::process::exit(Outcome::Unchecked as i32);
}
