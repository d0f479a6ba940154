//! The rules of judgement, through the command line: a pass is proof, a finding is true, and the gate hides nothing.
//!
//! Most subjects are the readers of `adapter/`, which need only Rust. The ignored tests use real engines.

mod declarations;
mod default_size;
mod evidence;
mod exceptions;
mod false_alarms;
mod gate;
mod jobs;
mod jvm_engines;
#[cfg(target_os = "linux")]
mod memory;
mod production_sizes;
mod python_engines;
mod subjects;
mod users_files;
mod witnesses;
