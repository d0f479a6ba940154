//! Carries out plans and sums up what came back. It knows no truth.

mod portability;
mod reading;
mod runner;

pub(crate) use portability::is_portable;
pub(crate) use reading::Reading;
pub(crate) use runner::{Order, Reads, Runner};
