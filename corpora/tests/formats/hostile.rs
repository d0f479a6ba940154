//! Damaged and hostile files get an error that names an offset, and never a panic.

use crate::round_trips::seeded;
use crate::{bytes_of, decoded, generated, is_binary};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use splitcheck_corpora::codecs::Codec;
use splitcheck_corpora::decoding::{MAX_BLOCK_BYTES, MAX_DEPTH};
use splitcheck_corpora::formats::sequencefile::{self, DEFAULT_CODEC, LZ4, Mode, SNAPPY, ZSTANDARD};
use splitcheck_corpora::formats::{avro, streaming};
use splitcheck_corpora::wire::{int, zigzag};
use splitcheck_corpora::{Dialect, File, Format, Input, Projection};
use splitcheck_oracles::Record;
use std::sync::LazyLock;

static SMALL: LazyLock<Vec<Input>> =
    LazyLock::new(|| generated(0).map(|(_, input)| input).filter(|input| (1..3000).contains(&input.bytes())).collect());

fn with_bytes(input: &Input, bytes: &[u8]) -> Input {
    Input { files: vec![File::new(&input.files[0].name, bytes)], ..input.clone() }
}

fn error(format: Format, bytes: impl Into<Vec<u8>>) -> String {
    decoded(&Input::new(format, "f", bytes)).unwrap_err().to_string()
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn mutated_files(which: Index, edits in vec((any::<Index>(), 0..3usize, vec(prop_oneof![any::<u8>(), Just(0x7f), Just(0xff)], 0..5)), 1..4)) {
        let input = which.get(&SMALL);
        let mut bytes = bytes_of(input);
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len() + 1);
            let removed = [0, 1, inserted.len()][removed];
            bytes.splice(at..bytes.len().min(at + removed), inserted);
        }
        let (mutated, fields) = (with_bytes(input, &bytes), Dialect { projection: Projection::Fields, ..Dialect::PLAIN });
        let decoding = mutated.decode(&fields, &mut Vec::new()).err().map(|error| error.cause);
        let dumping = streaming::dump(&mutated.files[0], &mut Vec::new()).err();
        for error in decoding.into_iter().chain(dumping) {
            prop_assert!(error.to_string().starts_with("at byte "), "{error}");
        }
    }
}

#[test]
fn a_truncated_file_is_an_error_or_the_first_of_its_records() {
    for input in SMALL.iter().filter(|input| is_binary(input.format)) {
        let (bytes, written) = (bytes_of(input), input.written.as_ref().unwrap());
        let results = (0..bytes.len()).map(|length| decoded(&with_bytes(input, &bytes[..length])));
        let accepted: Vec<_> = results.filter_map(Result::ok).collect();
        assert!(accepted.iter().all(|records| written.starts_with(records)));
        // Only the edge of a record, a sync or the header can pass for the end.
        assert!(accepted.len() <= 2 * written.len() + 4);
    }
}

fn avro_block(schema: &str, count: i64, data: &[u8]) -> Vec<u8> {
    let header = avro::Header::new(schema.as_bytes(), None, [7; 16]).file(&[[]; 0]);
    [header, zigzag(count), avro::bytes(data), vec![7; 16]].concat()
}

/// A RECORD file whose one value is stored as `stored`.
fn stored_value(codec: Codec, stored: &[u8]) -> Vec<u8> {
    let header = sequencefile::Header::new("K", "V", Mode::Record(codec), [7; 16]).file(1, &[[]]);
    [&header[..], &int(stored.len()), &int(0), stored].concat()
}

#[test]
fn false_lengths_deep_nesting_and_bombs_are_named() {
    let bomb = ZSTANDARD.compress(&vec![0; 1 << 20]).repeat((MAX_BLOCK_BYTES >> 20) + 1);
    let errors = [
        error(Format::TypedBytes, *b"\x00\x3f\xff\xff\xffabc"),
        error(Format::TypedBytes, *b"\x08\xff\xff\xff\xfe"),
        error(Format::TypedBytes, *b"\x01a\x0b"),
        error(Format::TypedBytes, *b"\x01a\x09\x01b"),
        error(Format::TypedBytes, [9; 100_000]),
        error(Format::SequenceFile, *b"SEQ\x06\x8c\x7f\xff\xff\xff"),
        error(Format::SequenceFile, *b"SEQ\x04"),
        error(Format::SequenceFile, *b"SEQ\x06\x01K\x01V\x01\x00\x04a.\x1bB"),
        error(Format::SequenceFile, stored_value(ZSTANDARD, &bomb)),
        error(Format::SequenceFile, stored_value(LZ4, b"\x7f\xff\xff\xff")),
        error(Format::SequenceFile, stored_value(SNAPPY, b"\x01\x00\x00\x00\x00\x00\x00\x04\x80\x80\x80\x08")),
        error(Format::SequenceFile, stored_value(DEFAULT_CODEC, &DEFAULT_CODEC.compress(b"abc")[..8])),
        error(Format::Avro, avro_block(r#""null""#, i64::MAX, b"")),
        error(Format::Avro, avro_block(r#"{"type":"record","name":"R","fields":[{"name":"r","type":"R"}]}"#, 1, b"")),
        error(Format::Avro, avro_block(&"[".repeat(100_000), 1, b"")),
        error(Format::Avro, avro_block(r#""int""#, 1, b"\x02\x02")),
    ];
    insta::assert_snapshot!("errors", errors.join("\n"));
}

#[test]
fn a_record_that_has_swallowed_a_sync_is_damage() {
    let header = sequencefile::Header::new("K", "V", Mode::None, [7; 16]).file(1, &[[]]);
    let file = [&header[..], &int(20), &int(0), &[0xff; 4], &[7; 16]].concat();
    assert!(error(Format::SequenceFile, file).contains("one of the file's own syncs"));
    assert!(error(Format::Avro, avro_block(r#""bytes""#, 1, &avro::bytes(&[7; 16]))).contains("the file's own marker"));
}

#[test]
fn nesting_up_to_the_limit_is_read() {
    let deepest = [[9].repeat(MAX_DEPTH + 1), [255].repeat(MAX_DEPTH + 1)].concat();
    assert_eq!(decoded(&Input::new(Format::TypedBytes, "f", deepest.repeat(2))).unwrap().len(), 1);
}

#[test]
fn avro_types_of_no_bytes_take_no_time() {
    // Each record holds two of the one before, so a datum of the last has 2^30 nulls.
    let doubled = |inner: String, level| {
        let again = if level == 0 { "null".into() } else { format!("R{}", level - 1) };
        format!(r#"{{"type":"record","name":"R{level}","fields":[{{"type":{inner}}},{{"type":"{again}"}}]}}"#)
    };
    let schema = format!(r#"{{"type":"array","items":{}}}"#, (0..30).fold(r#""null""#.into(), doubled));
    let datum = [zigzag(i64::MAX), zigzag(0)].concat();
    let input = Input::new(Format::Avro, "f", avro_block(&schema, 1, &datum));
    assert_eq!(decoded(&input).unwrap(), [Record::keyless(datum)]);
}
