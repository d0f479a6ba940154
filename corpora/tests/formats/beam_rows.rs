//! RowCoder's encoding, against rows that Beam's Python SDK encoded.

use crate::{bytes_of, golden};
use serde_json::{Value, json};
use splitcheck_corpora::formats::beam_row::{Bitmap, Schema};
use splitcheck_corpora::formats::sequencefile::Header;
use splitcheck_corpora::formats::writable;
use splitcheck_corpora::wire::Wire;
use splitcheck_corpora::{Case, Dialect, Projection};

fn schema(json: Value) -> Schema {
    serde_json::from_value(json).unwrap()
}

#[test]
fn each_vector_is_written_and_read() {
    let vectors: Value = serde_json::from_slice(&std::fs::read(golden("row-vectors.json")).unwrap()).unwrap();
    let mut rows = 0;
    for case in vectors["cases"].as_array().unwrap() {
        let schema = schema(case["schema"].clone());
        for row in case["rows"].as_array().unwrap() {
            let (value, bytes) = (&row["value"], hex::decode(row["hex"].as_str().unwrap()).unwrap());
            assert_eq!(schema.encode(value, Bitmap::Python).as_ref(), Some(&bytes), "{row}");
            assert_eq!(&schema.decode(&bytes).unwrap(), value);
            assert_eq!(&schema.decode(&schema.encode(value, Bitmap::Java).unwrap()).unwrap(), value);
            rows += 1;
        }
    }
    assert_eq!(rows, 72);
}

#[test]
fn javas_forms_are_read() {
    let schema = schema(json!([
        {"name": "a", "type": "ITERABLE", "element": {"type": "INT32"}},
        {"name": "b", "type": "STRING", "nullable": true},
    ]));
    // One field of the two, and in it batches of two items and of one.
    let row = schema.decode(b"\x01\x00\xff\xff\xff\xff\x02\x07\x08\x01\x09\x00").unwrap();
    assert_eq!(row, json!({"a": [7, 8, 9], "b": null}));
}

#[test]
fn damage_names_its_field() {
    let schema = schema(json!([{"name": "z", "type": "INT32"}, {"name": "city", "type": "STRING"}]));
    assert_eq!(schema.text(&writable::bytes(b"\x02\x00\x07\x02a\n")).unwrap(), r#"{"city":"a\n","z":7}"#);
    let error = schema.decode(b"\x02\x00\x07\x09ab").unwrap_err().to_string();
    assert!(error.starts_with("at byte 4: truncated") && error.ends_with(r#"in field "city""#), "{error}");
}

#[test]
fn generated_rows_encode_again_from_their_canonical_text() {
    let cases = (0..20).flat_map(|seed| Case::select(&format!("beam-row@{seed}")).unwrap().0);
    for input in cases.flat_map(|case| case.inputs()) {
        let schema = Schema::of(&Header::read(&mut Wire::of(&bytes_of(&input))).unwrap()).unwrap().unwrap();
        let mut texts = Vec::new();
        input.decode(&Dialect { projection: Projection::Fields, ..Dialect::PLAIN }, &mut texts).unwrap();
        assert_eq!(texts.len(), 6);
        for (text, written) in texts.iter().zip(input.written.unwrap()) {
            let row = serde_json::from_slice(&text.value).unwrap();
            let again =
                [Bitmap::Python, Bitmap::Java].map(|style| writable::bytes(&schema.encode(&row, style).unwrap()));
            assert!(again.contains(&written.value), "{row}");
        }
    }
}
