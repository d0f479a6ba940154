//! Proves that a reader returns each record exactly once, however its file is split.
//!
//! Implement [`Reader`], or pass a closure, and make one assertion in a test:
//!
//! ```
//! use std::io::{BufRead, Seek, SeekFrom};
//!
//! splitcheck::assert_exactly_once(|file, range, sink| {
//!     // A line belongs to the range that holds its first byte.
//!     if range.start > 0 {
//!         file.seek(SeekFrom::Start(range.start - 1))?;
//!         file.skip_until(b'\n')?;
//!     }
//!     let mut line = Vec::new();
//!     while file.position() < range.end && file.read_until(b'\n', &mut line)? > 0 {
//!         sink.push(&line);
//!         line.clear();
//!     }
//!     Ok(())
//! });
//! ```
//!
//! [`Check`] chooses corpora, seeds and sweeps, and [`strategies`] feeds `proptest`.

#![warn(missing_docs)]

pub use splitcheck_corpora as corpora;
pub use splitcheck_oracles as oracles;
pub use splitcheck_reports as reports;

mod budgets;
mod builtin;
mod check;
mod compare;
mod error;
mod execute;
mod external;
mod gate;
mod interrupt;
mod judge;
mod leftovers;
mod run;
mod settings;
mod shrink;
pub mod strategies;
mod subject;
mod sweep;

pub use builtin::{CombineSplitter, NLineSplitter, Reference, StockSplitter};
pub use check::{Check, Report, assert_exactly_once};
pub use error::{Error, ReadError};
pub use judge::{Keys, Overrides, Truth};
pub use splitcheck_corpora::{Dialect, Feature, Format, Input, Projection, Terminators};
pub use splitcheck_oracles::{Anomaly, Failure, Key, Plan, Range};
pub use subject::{Cuts, Declaration, Extent, Pace, Reader, Sink, SizeUnit, Source, Split, Splitter, Subject};
pub use sweep::Sweep;

use driver::{Job, Request, Settings, Staged, Target};

/// What the command line is built from. It is not part of the library's stable interface.
#[doc(hidden)]
pub mod driver {
    pub use crate::builtin::{KNOWN_BUGS, KnownBug};
    pub use crate::compare::compare;
    pub use crate::external::{run_tool, takes_packages};
    pub use crate::gate::{
        DEFAULT_FOLDER, Gate, Replay, Replayed, Snapshot, accept, accepted_in, is_pin, pending_in, renew_headers,
        with_old_header, write_atomically,
    };
    pub use crate::interrupt::request as interrupt;
    pub use crate::leftovers::{IfExists, remove_all as remove_leftovers, temporary_folder, write_whole};
    pub use crate::run::units::is_passed_over;
    pub use crate::run::{Request, Run, Target, conclude, is_hadoop, merge, open, ownership};
    pub use crate::settings::Settings;
    pub use crate::subject::{Amendment, Job, Staged};
}

/// Runs the examples of the manual's page on this library.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Guide;
