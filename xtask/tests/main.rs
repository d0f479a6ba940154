//! The tests of the `splitcheck` command. They are one program, so that it is linked once and a slow
//! test never leaves the other cores idle.

mod bgzf;
mod cli;
mod dependencies;
mod engines;
mod formats;
mod hadoop;
mod maven_gate;
mod parquet;
mod pictures;
mod query_engines;
mod real_jobs;
mod support;
mod verdicts;
mod xml;
