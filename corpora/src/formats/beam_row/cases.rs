//! Beam rows of seeded schemas, as the values of uncompressed SequenceFiles.

use crate::cases::synced::runs;
use crate::cases::{Corpus, Generator};
use crate::formats::beam_row::{Bitmap, Field, FieldType, Kind, SCHEMA_KEY, Schema};
use crate::formats::sequencefile::cases::{in_runs, numbered};
use crate::formats::sequencefile::{Header, Mode};
use crate::formats::writable::{BYTES, LONG};
use crate::{Input, Random};
use serde_json::{Value, json};

pub const CORPUS: Corpus = Corpus {
    name: "beam-row",
    about: "rows in the encoding of Beam's RowCoder, in SequenceFiles",
    generators: &[
        Generator::seeded("scalars", "a field of each scalar type", |random| {
            vec![file(random, schema(SCALARS.map(|kind| FieldType { kind, nullable: false })), Bitmap::Python)]
        }),
        Generator::seeded("nulls", "ten nullable fields, with Python's bitmaps and with Java's", nulls),
        Generator::seeded("nested", "arrays, maps and rows inside each other", |random| {
            let fields = [0, 1, 2].map(|container| field_type(random, container, 1));
            vec![file(random, schema(fields), Bitmap::Python)]
        }),
    ],
};

const SCALARS: [Kind; 11] = {
    use Kind::*;
    [Byte, Int16, Int32, Int64, Float, Double, Boolean, String, Bytes, Datetime, Decimal]
};

fn schema(types: impl IntoIterator<Item = FieldType>) -> Schema {
    Schema(('a'..).zip(types).map(|(name, of)| Field { name: name.into(), of }).collect())
}

fn scalar(random: &mut Random) -> Kind {
    SCALARS[random.within(0..=SCALARS.len() - 1)].clone()
}

fn nulls(random: &mut Random) -> Vec<Input> {
    let schema = schema((0..10).map(|_| FieldType { kind: scalar(random), nullable: true }));
    [Bitmap::Python, Bitmap::Java].map(|bitmap| file(random, schema.clone(), bitmap)).into()
}

/// An array, a map or a row, by `container`, that holds containers `depth` deep.
fn field_type(random: &mut Random, container: usize, depth: usize) -> FieldType {
    let mut inner = || match (random.within(0..=2), depth) {
        (_, 0) => FieldType { kind: scalar(random), nullable: random.one_in(2) },
        (container, _) => field_type(random, container, depth - 1),
    };
    let kind = match container {
        0 => Kind::Array { element: inner().into() },
        1 => Kind::Map { key: FieldType { kind: Kind::String, nullable: false }.into(), value: inner().into() },
        _ => Kind::Row { fields: schema([inner(), inner()]) },
    };
    FieldType { kind, nullable: random.one_in(2) }
}

fn row(random: &mut Random, schema: &Schema) -> Value {
    Value::Object(schema.0.iter().map(|field| (field.name.clone(), value(random, &field.of))).collect())
}

fn value(random: &mut Random, of: &FieldType) -> Value {
    let (number, count) = (random.word() as i64 >> random.within(0..=63), random.within(0..=2));
    match &of.kind {
        _ if of.nullable && random.one_in(4) => Value::Null,
        // Python's coder has no negative bytes.
        Kind::Byte => json!(number & 0x7f),
        Kind::Int16 => json!(number as i16),
        Kind::Int32 => json!(number as i32),
        Kind::Int64 => json!(number),
        Kind::Boolean => json!(number & 1 == 1),
        // Eighths are exact in either width, and every language prints them alike.
        Kind::Float | Kind::Double => json!(format!("{:?}", f64::from(number as i16) / 8.0)),
        Kind::String => json!(random.pick(&["", "beam", "a\n\"b\"", "żółw", "\0", "𝄞"])),
        Kind::Bytes => json!(hex::encode(random.bytes(0..=4))),
        Kind::Datetime => json!(number % 4_000_000_000_000),
        Kind::Decimal => json!(format!("{}.{:03}", number % 100_000, random.within(0..=999))),
        Kind::Array { element } => (0..count).map(|_| value(random, element)).collect(),
        Kind::Map { value: of, .. } => {
            (0..count).map(|index| json!([format!("k{index}"), value(random, of)])).collect()
        }
        Kind::Row { fields } => row(random, fields),
    }
}

fn file(random: &mut Random, schema: Schema, bitmap: Bitmap) -> Input {
    let records = numbered((0..6).map(|_| schema.encode(&row(random, &schema), bitmap).expect("it was made to fit")));
    let metadata = vec![(SCHEMA_KEY.into(), serde_json::to_vec(&schema).expect("a schema is plain data"))];
    in_runs(&Header { metadata, ..Header::new(LONG, BYTES, Mode::None, random.array()) }, &runs(random, &records))
}
