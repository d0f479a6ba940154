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
// Some of what a run keeps is read by the gate alone.
#![cfg_attr(not(feature = "gate"), allow(dead_code))]

pub use splitcheck_corpora as corpora;
pub use splitcheck_oracles as oracles;
pub use splitcheck_reports as reports;

// Each module uses only those above it, which `tests/layers.rs` enforces.
mod error;

mod budgets;

mod interrupt;

mod leftovers;

mod subject;

mod execute;

mod judge;

mod sweep;

mod shrink;

mod run;

mod compare;

#[cfg(feature = "gate")]
mod gate;

mod builtin;

mod ownership;

mod check;

#[cfg(feature = "proptest")]
pub mod strategies;

pub use budgets::Pace;
pub use builtin::{CombineSplitter, NLineSplitter, Reference};
pub use check::{Check, Report, assert_exactly_once};
pub use error::{Error, ReadError};
pub use judge::{Keys, Overrides, Truth};
pub use splitcheck_corpora::{Dialect, Feature, Format, Input, Projection, Terminators};
pub use splitcheck_oracles::{Anomaly, Failure, Key, Plan, Range};
pub use subject::{BatchReader, BatchSplitter, CrossCheck, FreshProcess, Job, Limits, Staged, WholeJobs};
pub use subject::{
    Cuts, Declaration, Extent, Reader, Scope, Sink, SizeUnit, Source, Split, Splitter, StockSplitter, Subject,
};
pub use sweep::Sweep;

/// What the engines and the command line are built from. It is not part of the library's stable interface.
#[doc(hidden)]
pub mod driver {
    pub use crate::builtin::{KNOWN_BUGS, KnownBug, open as built_in};
    pub use crate::compare::compare;
    #[cfg(feature = "gate")]
    pub use crate::gate::{
        Gate, Replay, Replayed, Reproduction, Snapshot, accept, accepted_in, is_pin, pending_in, renew_headers,
        with_old_header,
    };
    pub use crate::interrupt::{check as check_interrupt, request as interrupt};
    pub use crate::leftovers::remove_all as remove_leftovers;
    pub use crate::leftovers::{IfExists, Leftover, Listed, listed, temporary_folder, write_atomically, write_whole};
    pub use crate::ownership::ownership;
    pub use crate::run::user_files::{SNAPSHOT_FOLDER, is_passed_over};
    pub use crate::run::{Event, Run, Target, conclude, merge};
    pub use crate::subject::{Amendment, io_meter};
    pub use crate::sweep::Request;

    pub mod budgets {
        pub use crate::budgets::*;
    }
}

/// Runs the examples of the manual's page on this library.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Guide;
