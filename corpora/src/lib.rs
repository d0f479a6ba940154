//! Seeded inputs for split readers, and each format's encoding and decoding. Knows no subject.

pub mod cases;
pub mod codecs;
mod content;
pub mod decoding;
mod dialect;
pub mod draft;
mod features;
pub mod formats;
pub mod framing;
mod input;
pub mod options;
pub mod padding;
mod random;
pub mod repeats;
pub mod row;
mod user_file;
pub mod wire;

pub use cases::{CORPORA, Case, Corpus, Generator};
pub use codecs::Compression;
pub use content::{Content, Cursor};
pub use decoding::{DecodeError, Facts, Visitor};
pub use dialect::{Dialect, Projection, Terminators};
pub use features::Feature;
pub use formats::Format;
pub use input::{File, Input, Sampling};
pub use random::Random;
pub use user_file::{user_file, user_input};
