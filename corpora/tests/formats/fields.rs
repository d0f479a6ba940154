//! The fields of CSV and JSON Lines, and where sound parsers agree on them.

use splitcheck_corpora::draft::Draft;
use splitcheck_corpora::{Dialect, Feature, Format, Input, options, row};
use splitcheck_oracles::{Range, Record};

fn csv(text: &str) -> Input {
    Input::new(Format::Csv, "a.csv", text)
}

fn jsonl(text: &str) -> Input {
    Input::new(Format::Jsonl, "a.jsonl", text)
}

#[test]
fn agreed_fields_are_unquoted_and_in_the_order_written() {
    let examples = [
        (csv("\"a,\"\"\",\"b\r\nc\"\r\n").with_option(options::CSV_MULTILINE, true), r#"["a,\"", "b\r\nc"]"#),
        (csv("1,a\n2,b\n\"3\",c").with_option(options::CSV_SKIP_FOOTER, 2), r#"["1", "a"]"#),
        (jsonl(r#" {"z":"\u0061\n", "b" : null,"c":-12,"d":true} "#), r#"["a\n", null, "-12", "true"]"#),
    ];
    for (input, shown) in examples {
        let mut records = Vec::<Record>::new();
        input.decode_fields(&Dialect::HADOOP, &mut records).unwrap();
        assert_eq!(Vec::from_iter(records.iter().map(|record| row::show(&record.value, true))), [shown]);
        assert!(input.has_agreed_fields(None).unwrap(), "{shown}");
    }
}

#[test]
fn fields_on_which_sound_parsers_differ_are_not_agreed() {
    let rows =
        ["a,", "a, b", "a,b\nc", "a\n\nb", "a\rb", "a\n\u{feff}b", "\u{feff}a", "1.50", "007", "NA", "a;b", "\"a"];
    let objects =
        [r#"{"a":1.0}"#, r#"{"a":[]}"#, r#"{"a":1,"a":2}"#, "{\"a\":1}\n{\"b\":1}", "[1]", r#"{"a":"2020-01-01"}"#];
    for input in rows.map(csv).into_iter().chain(objects.map(jsonl)) {
        assert!(!input.has_agreed_fields(None).unwrap(), "{:?}", String::from_utf8(crate::bytes_of(&input)));
    }
    assert!(csv("\u{feff}a").has_agreed_fields(Some(Dialect::HADOOP)).unwrap());
}

#[test]
fn features_of_fields_come_from_the_bytes() {
    use Feature::*;
    let examples = [
        ("a,b\n", vec![]),
        ("a,b\nc\n", vec![RaggedRows]),
        ("a\nb\n", vec![OneColumn]),
        (", a\n", vec![EmptyFields, PaddedFields]),
        ("a,\"\"\"\"\n", vec![QuotedFields, EscapedFields]),
        ("a,b\r\r\n", vec![LoneCr, Crlf, CrCrLf]),
        ("a,b\n\u{feff}c,d\n", vec![Bom, MultiByte, LaterBom]),
    ];
    for (text, features) in examples {
        assert_eq!(Vec::from_iter(csv(text).features().unwrap()), features, "{text:?}");
    }
}

#[test]
fn shrinking_drops_a_mark_long_terminators_and_the_features_of_one_row() {
    let draft = Draft::of(&csv("\u{feff}1,\"a,\"\r\n2, é \r\n"), Range::new(0, 99)).unwrap().unwrap();
    let simpler: Vec<_> = draft.simpler().iter().map(|draft| crate::bytes_of(&draft.encode())).collect();
    for wanted in ["1,\"a,\"\r\n2, é \r\n", "\u{feff}1,\"a,\"\n2, é \n", "\u{feff}1,a\r\n2, é \r\n"] {
        assert!(simpler.contains(&wanted.into()), "{wanted:?}");
    }
}
