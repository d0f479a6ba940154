//! A RowCoder's bytes to the values that they stand for.

use super::{FieldType, Kind, Schema};
use crate::decoding::corrupt;
use crate::wire::Wire;
use serde_json::{Value, json};
use std::io;

/// Beam's own limit on a DECIMAL is the JVM's; this is that of an `i128`.
const MAX_DECIMAL_BYTES: usize = 16;
const MAX_SCALE: u64 = 1000;
/// A null field takes no bytes, so a short row could expand without end unless its values were limited.
const MAX_VALUES: usize = 1 << 22;

impl Schema {
    /// The one row that `bytes` hold.
    pub fn decode(&self, bytes: &[u8]) -> io::Result<Value> {
        let mut decoder = Decoder { data: Wire::of(bytes), values: 0 };
        let row = decoder.row(self)?;
        decoder.data.finish().map(|()| row)
    }
}

struct Decoder<'a> {
    data: Wire<&'a [u8]>,
    values: usize,
}

impl<'a> Decoder<'a> {
    fn row(&mut self, schema: &Schema) -> io::Result<Value> {
        let (at, count) = (self.data.offset(), self.data.varint()?);
        if count > schema.0.len() as u64 {
            return Err(corrupt(at, format_args!("a row has {count} fields, and its schema {}", schema.0.len())));
        }
        let nulls = self.sized()?;
        let fields = schema.0.iter().enumerate().map(|(index, field)| {
            let null = index as u64 >= count || nulls.get(index / 8).is_some_and(|bits| bits >> (index % 8) & 1 == 1);
            let named = |cause| io::Error::other(format!("{cause}, in field {:?}", field.name));
            self.spend(1 + field.name.len() / 32)?;
            Ok((field.name.clone(), if null { Value::Null } else { self.value(&field.of.kind).map_err(named)? }))
        });
        fields.collect::<io::Result<_>>().map(Value::Object)
    }

    fn spend(&mut self, values: usize) -> io::Result<()> {
        self.values += values;
        if self.values > MAX_VALUES {
            return Err(corrupt(self.data.offset(), format_args!("the row is over the limit of {MAX_VALUES} values")));
        }
        Ok(())
    }

    fn sized(&mut self) -> io::Result<&'a [u8]> {
        let length = self.data.varint()?;
        self.data.slice(length as i64)
    }

    fn item(&mut self, of: &FieldType) -> io::Result<Value> {
        self.spend(1)?;
        if of.nullable && self.data.byte()? == 0 { Ok(Value::Null) } else { self.value(&of.kind) }
    }

    fn value(&mut self, kind: &Kind) -> io::Result<Value> {
        let at = self.data.offset();
        Ok(match kind {
            Kind::Byte => json!(self.data.byte()? as i8),
            Kind::Boolean => json!(self.data.byte()? != 0),
            Kind::Int16 => json!(i16::from_be_bytes(self.data.array()?)),
            Kind::Int32 => json!(self.data.varint()? as i32),
            Kind::Int64 => json!(self.data.varint()? as i64),
            Kind::Datetime => json!(i64::from_be_bytes(self.data.array()?) ^ i64::MIN),
            Kind::Float => real(f32::from_be_bytes(self.data.array()?).into()),
            Kind::Double => real(f64::from_be_bytes(self.data.array()?)),
            Kind::String => json!(str::from_utf8(self.sized()?).map_err(|_| corrupt(at, "a string is not UTF-8"))?),
            Kind::Bytes => json!(hex::encode(self.sized()?)),
            Kind::Decimal => match (self.data.varint()?, self.sized()?) {
                (scale @ ..=MAX_SCALE, unscaled) if (1..=MAX_DECIMAL_BYTES).contains(&unscaled.len()) => {
                    json!(decimal(scale as usize, unscaled))
                }
                _ => return Err(corrupt(at, "a decimal is empty, or over the limits of its size and scale")),
            },
            Kind::Row { fields } => self.row(fields)?,
            Kind::Array { element } => self.items(|decoder| decoder.item(element))?,
            Kind::Map { key, value } => self.items(|decoder| Ok(json!([decoder.item(key)?, decoder.item(value)?])))?,
        })
    }

    fn items(&mut self, mut item: impl FnMut(&mut Self) -> io::Result<Value>) -> io::Result<Value> {
        let (count, mut items) = (self.data.int()?, Vec::new());
        // An iterable of unknown length comes in counted batches, the last of them empty.
        let batched = count == -1;
        let mut left = if batched { self.data.varint()? } else { self.data.count(count)? };
        while left > 0 {
            items.push(item(self)?);
            left = if left == 1 && batched { self.data.varint()? } else { left - 1 };
        }
        Ok(Value::Array(items))
    }
}

fn real(number: f64) -> Value {
    json!(format!("{number:?}").replace("inf", "Infinity"))
}

fn decimal(scale: usize, twos_complement: &[u8]) -> String {
    let sign = i128::from(twos_complement[0] as i8 >> 7);
    let unscaled = twos_complement.iter().fold(sign, |value, byte| value << 8 | i128::from(*byte));
    let mut text = format!("{:01$}", unscaled.unsigned_abs(), scale + 1);
    if scale > 0 {
        text.insert(text.len() - scale, '.');
    }
    if unscaled < 0 { format!("-{text}") } else { text }
}
