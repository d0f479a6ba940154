//! Hadoop's Writables as they are serialized. A SequenceFile's records stay in this form, so one
//! of a class that is not named here is simply bytes.

use crate::wire::{int, vlong};

/// The package of the Writables that every Hadoop has.
pub const PACKAGE: &str = "org.apache.hadoop.io.";
pub const TEXT: &str = "org.apache.hadoop.io.Text";
pub const BYTES: &str = "org.apache.hadoop.io.BytesWritable";
pub const LONG: &str = "org.apache.hadoop.io.LongWritable";
/// Serialized as a BytesWritable that holds one typed value.
pub const TYPED_BYTES: &str = "org.apache.hadoop.typedbytes.TypedBytesWritable";

pub fn text(content: &[u8]) -> Vec<u8> {
    [&vlong(content.len() as i64), content].concat()
}

pub fn bytes(content: &[u8]) -> Vec<u8> {
    [&int(content.len()), content].concat()
}

/// How many bytes each Writable of `class` takes, if that never varies.
pub fn fixed_size(class: &str) -> Option<usize> {
    match class.strip_prefix(PACKAGE)? {
        "NullWritable" => Some(0),
        "BooleanWritable" | "ByteWritable" => Some(1),
        "ShortWritable" => Some(2),
        "IntWritable" | "FloatWritable" => Some(4),
        "LongWritable" | "DoubleWritable" => Some(8),
        "MD5Hash" => Some(16),
        _ => None,
    }
}
