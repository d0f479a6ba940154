//! Which jars and packages a subject runs with, and the JUnit test that a finding becomes.
#![cfg(unix)]

// These are shared with the tests of verdicts, which use the rest of them.
#[allow(dead_code)]
#[path = "../verdicts/folder.rs"]
mod folder;
#[allow(dead_code)]
#[path = "../verdicts/installs.rs"]
mod installs;
#[allow(dead_code)]
#[path = "../verdicts/ran.rs"]
mod ran;

mod class_path;
mod junit;
mod packages;
mod project;
mod rebuilds;
mod setup;
