//! Stopping on request. Work unwinds by ordinary errors, so that destructors end child processes
//! and remove temporary files, and what was checked so far can still be reported. Work that never
//! looks at the request is ended by the command line a moment later, which `leftovers` makes safe.

use crate::error::Error;
use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Asks every run in this process to stop. Safe to call from a signal handler.
pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
}

/// Fails once a stop has been requested. Anything that waits or loops for long calls this.
pub fn check() -> Result<(), Error> {
    if REQUESTED.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}

/// Withdraws the request, so that the failures seen so far can be explained. Another still stops that.
pub(crate) fn resume() {
    REQUESTED.store(false, Ordering::Relaxed);
}
