//! Results as text, Markdown, JSON, JUnit XML and HTML. Runs nothing.
//!
//! `story` and `summary` choose the words once; each format only lays them out.

mod closing;
mod format;
#[cfg(feature = "html")]
pub mod html;
pub mod json;
#[cfg(feature = "junit")]
pub mod junit;
pub mod markdown;
mod story;
mod summary;
pub mod text;

pub use format::Format;
