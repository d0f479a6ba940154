//! Seeded inputs for split readers, and each format's encoding and decoding. Knows no subject.

pub mod cases;
mod content;
mod dialect;
pub mod draft;
mod features;
pub mod formats;
mod input;
pub mod options;
pub mod padding;
mod random;
mod user_file;

pub use cases::{CORPORA, Case, Corpus, Generator};
pub use content::{Content, Cursor};
pub use dialect::{Dialect, Projection, Terminators};
pub use features::Feature;
pub use formats::{Compression, DecodeError, Facts, Format, Visitor};
pub use input::{File, Input};
pub use random::Random;
pub use user_file::{user_file, user_input};
