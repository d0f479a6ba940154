//! Values to the bytes that Beam's RowCoder writes for them.

use super::{FieldType, Kind, Schema};
use crate::wire::{int, varint};
use serde_json::Value;

/// The SDKs differ in how they end a row's bitmap of nulls, and each reads the other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bitmap {
    /// If any field is null, a bit for every field.
    Python,
    /// No zero bytes at the end.
    Java,
}

impl Schema {
    /// `None` if the row does not fit the schema.
    pub fn encode(&self, row: &Value, bitmap: Bitmap) -> Option<Vec<u8>> {
        let (mut nulls, mut fields) = (vec![0u8; self.0.len().div_ceil(8)], Vec::new());
        for (index, field) in self.0.iter().enumerate() {
            match row.get(&field.name)? {
                Value::Null if field.of.nullable => nulls[index / 8] |= 1 << (index % 8),
                value => fields.extend(field.of.kind.encode(value, bitmap)?),
            }
        }
        let used = nulls.iter().rposition(|bits| *bits != 0).map_or(0, |last| last + 1);
        if used == 0 || bitmap == Bitmap::Java {
            nulls.truncate(used);
        }
        Some([varint(self.0.len() as u64), sized(&nulls), fields].concat())
    }
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&varint(bytes.len() as u64), bytes].concat()
}

impl FieldType {
    fn encode_item(&self, item: &Value, bitmap: Bitmap) -> Option<Vec<u8>> {
        match item {
            Value::Null if self.nullable => Some(vec![0]),
            _ if self.nullable => Some([vec![1], self.kind.encode(item, bitmap)?].concat()),
            _ => self.kind.encode(item, bitmap),
        }
    }
}

impl Kind {
    fn encode(&self, value: &Value, bitmap: Bitmap) -> Option<Vec<u8>> {
        let counted = |encode: &dyn Fn(&Value) -> Option<Vec<u8>>| {
            let items: Vec<_> = value.as_array()?.iter().map(encode).collect::<Option<_>>()?;
            Some([&int(items.len())[..], &items.concat()].concat())
        };
        Some(match self {
            Self::Byte => i8::try_from(value.as_i64()?).ok()?.to_be_bytes().into(),
            Self::Boolean => vec![value.as_bool()?.into()],
            Self::Int16 => i16::try_from(value.as_i64()?).ok()?.to_be_bytes().into(),
            Self::Int32 => varint((i32::try_from(value.as_i64()?).ok()? as u32).into()),
            Self::Int64 => varint(value.as_i64()? as u64),
            Self::Datetime => (value.as_i64()? ^ i64::MIN).to_be_bytes().into(),
            Self::Float => value.as_str()?.parse::<f32>().ok()?.to_be_bytes().into(),
            Self::Double => value.as_str()?.parse::<f64>().ok()?.to_be_bytes().into(),
            Self::String => sized(value.as_str()?.as_bytes()),
            Self::Bytes => sized(&hex::decode(value.as_str()?).ok()?),
            Self::Decimal => decimal(value.as_str()?)?,
            Self::Row { fields } => fields.encode(value, bitmap)?,
            Self::Array { element } => counted(&|item| element.encode_item(item, bitmap))?,
            Self::Map { key, value } => counted(&|pair| {
                Some([key.encode_item(pair.get(0)?, bitmap)?, value.encode_item(pair.get(1)?, bitmap)?].concat())
            })?,
        })
    }
}

fn decimal(text: &str) -> Option<Vec<u8>> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let unscaled: i128 = [whole, fraction].concat().parse().ok()?;
    // As in Java's BigInteger, the fewest bytes that leave room for the sign.
    let spare_bytes = ((unscaled ^ unscaled >> 127).leading_zeros() as usize - 1) / 8;
    Some([varint(fraction.len() as u64), sized(&unscaled.to_be_bytes()[spare_bytes..])].concat())
}
