//! One file a command.

pub mod accept;
pub mod check;
pub mod compare;
pub mod completions;
pub mod dumptb;
pub mod generate;
pub mod inspect;
pub mod list;
pub mod loadtb;
pub mod merge;
pub mod replay;
