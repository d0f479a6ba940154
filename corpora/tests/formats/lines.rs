//! Lines, gzip and bzip2, and the pin on every case's bytes.

use crate::round_trips::seeded;
use crate::{bytes_of, decoded};
use proptest::collection::vec;
use proptest::prelude::*;
use sha2::{Digest, Sha256};
use splitcheck_corpora::codecs::{bzip2, gzip};
use splitcheck_corpora::{Case, Content, Dialect, Format, Input, Terminators, options};
use splitcheck_oracles::Record;
use std::io::Read;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A case id must give the same records in every release. If the column of records changes, undo
/// the change and add a generator under a new name. Compressed bytes may follow their library.
#[test]
fn every_case_is_pinned() {
    let line = |case: Case| {
        let (inputs, mut bytes, mut records) = (case.inputs(), Sha256::new(), Sha256::new());
        for input in &inputs {
            if let Content::Sparse { island, offsets } = &input.files[0].content {
                records.update(format!("{island:?} {offsets:?}"));
                continue;
            }
            input.files.iter().for_each(|file| bytes.update(file.content.slice(0, u64::MAX).unwrap()));
            for Record { key, value } in decoded(input).unwrap() {
                records.update(
                    [&(key.len() as u64).to_le_bytes()[..], &key, &(value.len() as u64).to_le_bytes(), &value].concat(),
                );
            }
        }
        format!(
            "{:<36} {:>3} inputs, bytes {}, records {}\n",
            case.to_string(),
            inputs.len(),
            hex(&bytes.finalize()[..8]),
            hex(&records.finalize()[..8])
        )
    };
    insta::assert_snapshot!(
        Case::all(0).chain(Case::all(1).filter(|case| case.generator.seeded)).map(line).collect::<String>()
    );
}

#[test]
fn line_cases_decode_to_what_was_written() {
    let cases =
        (0..20).flat_map(Case::all).filter(|case| ["text", "delimited", "gzip", "bzip2"].contains(&case.corpus.name));
    let cases = cases.filter(|case| !case.generator.is_large);
    for case in cases.filter(|case| case.seed == 0 || !["full-blocks", "hadoop-13270"].contains(&case.generator.name)) {
        for input in case.inputs().iter().filter(|input| input.written.is_some()) {
            assert!(decoded(input).ok() == input.written, "{case}");
        }
    }
}

#[test]
fn the_historical_file_is_that_of_the_bzip2_program() {
    let input = "bzip2/hadoop-13270".parse::<Case>().unwrap().inputs().remove(0);
    assert_eq!(
        hex(&Sha256::digest(bytes_of(&input))),
        "8bc3807a0ce20cc4906686280a1a5704c1008b617778b37a1f5ac7ace83d4a3e"
    );
}

#[test]
fn the_false_marker_is_one() {
    let bytes = bytes_of(&"bzip2/false-marker".parse::<Case>().unwrap().inputs()[0]);
    let mut file = std::io::Cursor::new(bytes);
    let inner = bzip2::find_marker(&mut file, 33, u64::MAX).unwrap().unwrap();
    assert!(!inner.ends_stream && bzip2::read_block(&mut file, inner.bit).unwrap().is_none());
}

#[test]
fn dialects_differ_where_they_should() {
    let records = |terminators, strips_bom| {
        let mut records: Vec<Record> = Vec::new();
        let dialect = Dialect { terminators, strips_bom, ..Dialect::HADOOP };
        Input::new(Format::Lines, "a", "\u{feff}a\rb\r\n\nc\r").decode(&dialect, &mut records).unwrap();
        records.into_iter().map(|record| String::from_utf8(record.value).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(records(Terminators::Any, true), ["a", "b", "", "c"]);
    assert_eq!(records(Terminators::LfOrCrlf, true), ["a\rb", "", "c\r"]);
    assert_eq!(records(Terminators::Lf, false), ["\u{feff}a\rb\r", "", "c\r"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Each piece reaches the line decoder as a buffer of its own.
    #[test]
    fn compression_changes_no_record(pieces in vec("[ab\r\n]{0,5}", 1..6), delimiter in prop::option::of("[ab]{1,3}")) {
        let records = |name, bytes: Vec<u8>| {
            let mut input = Input::new(Format::Lines, name, bytes);
            input.options.extend(delimiter.clone().map(|delimiter| (options::DELIMITER.into(), delimiter)));
            decoded(&input).unwrap().into_iter().map(|record| String::from_utf8(record.value).unwrap()).collect::<Vec<_>>()
        };
        let text = pieces.concat();
        let expected: Vec<_> = match &delimiter {
            Some(delimiter) => text.split_terminator(delimiter).map(String::from).collect(),
            None => text.replace("\r\n", "\n").split_terminator(['\r', '\n']).map(String::from).collect(),
        };
        prop_assert_eq!(&records("a", text.into()), &expected);
        prop_assert_eq!(&records("a.gz", gzip::encode(&pieces)), &expected);
        prop_assert_eq!(&records("a.bz2", bzip2::encode(1, &pieces)), &expected);
    }

    #[test]
    fn damaged_bzip2_is_refused_unless_the_library_reads_it(pieces in vec("[a-d]{1,9}", 1..4), at: prop::sample::Index, bit in 0..8, keep: Option<prop::sample::Index>) {
        let mut bytes = bzip2::encode(9, &pieces);
        *at.get_mut(&mut bytes) ^= 1u8 << bit;
        bytes.truncate(keep.map_or(usize::MAX, |keep| keep.index(bytes.len()) + 1));
        let mut whole = Vec::new();
        let by_library = ::bzip2::read::MultiBzDecoder::new(&bytes[..]).read_to_end(&mut whole).map(|_| vec![Record::keyless(whole)]);
        prop_assert_eq!(decoded(&Input::new(Format::Lines, "a.bz2", bytes)).ok(), by_library.ok());
    }
}
