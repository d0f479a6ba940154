//! Rows in the encoding of Beam's RowCoder, carried as a SequenceFile's BytesWritable values with
//! their schema in its metadata.
//!
//! Values are JSON: BYTES as hex; FLOAT, DOUBLE and DECIMAL as decimal strings; DATETIME as epoch
//! milliseconds; a MAP as a list of `[key, value]`; a ROW as an object.

pub(super) mod cases;
mod decode;
mod encode;

pub use encode::Bitmap;

use super::sequencefile::Header;
use crate::decoding::lookup;
use crate::wire::{Wire, inside};
use serde::{Deserialize, Serialize};
use std::io;

/// The metadata entry that holds the schema as JSON.
pub const SCHEMA_KEY: &[u8] = b"beam.schema";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schema(pub Vec<Field>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(flatten)]
    pub of: FieldType,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldType {
    #[serde(flatten)]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub nullable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "UPPERCASE")]
pub enum Kind {
    Byte,
    Int16,
    Int32,
    Int64,
    Float,
    Double,
    Boolean,
    String,
    Bytes,
    Datetime,
    Decimal,
    #[serde(alias = "ITERABLE")]
    Array {
        element: Box<FieldType>,
    },
    Map {
        key: Box<FieldType>,
        value: Box<FieldType>,
    },
    Row {
        fields: Schema,
    },
}

impl Schema {
    /// The schema of a SequenceFile's rows, if it has one.
    pub fn of(header: &Header) -> io::Result<Option<Self>> {
        let invalid = |cause| inside(0, "header")(io::Error::other(format!("the Beam schema is not valid: {cause}")));
        lookup(&header.metadata, SCHEMA_KEY).map(serde_json::from_slice).transpose().map_err(invalid)
    }

    /// The canonical text of the row in a serialized BytesWritable: JSON with sorted keys and no
    /// spaces, in which only quotes, backslashes and control characters are escaped.
    pub fn text(&self, writable: &[u8]) -> io::Result<String> {
        let mut data = Wire::of(writable);
        let mut row = self.decode(data.int().and_then(|length| data.slice(length))?)?;
        data.finish()?;
        row.sort_all_objects();
        Ok(row.to_string())
    }
}
