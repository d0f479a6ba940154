//! What the tests of the command share.

pub mod folder;
pub mod installs;
pub mod ran;
