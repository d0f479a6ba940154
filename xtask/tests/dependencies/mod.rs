//! Which jars and packages a subject runs with, and the JUnit test that a finding becomes.
#![cfg(unix)]

mod class_path;
mod junit;
mod packages;
mod project;
mod rebuilds;
mod setup;
