//! A build without the feature `codecs`: `cargo test -p splitcheck-corpora --no-default-features`.
#![cfg(not(feature = "codecs"))]

use splitcheck_corpora::draft::Draft;
use splitcheck_corpora::{CORPORA, Case, Dialect, Format, Input, user_input};
use splitcheck_oracles::Range;

const FEATURE: &str = "cargo feature `codecs`";

#[test]
fn every_case_that_is_left_can_be_generated_decoded_and_shrunk() {
    for case in Case::all(0).filter(|case| !case.generator.is_large) {
        for input in case.inputs().iter().filter(|input| !input.is_sparse()) {
            assert!(input.decode(&Dialect::HADOOP, &mut Vec::new()).is_ok(), "{case}");
            let blank = Draft::of(input, Range::new(0, u64::MAX)).unwrap().unwrap().with_filler().encode();
            assert!(blank.decode(&Dialect::HADOOP, &mut Vec::new()).is_ok(), "{case}");
        }
    }
}

#[test]
fn a_case_that_is_left_out_names_the_feature() {
    assert!(CORPORA.iter().all(|corpus| Case::select(corpus.name).is_ok()));
    for selector in ["gzip", "bzip2/tiny-blocks", "avro/xz"] {
        assert!(Case::select(selector).unwrap_err().contains(FEATURE), "{selector}");
    }
}

#[test]
fn a_case_keeps_its_uncompressed_inputs() {
    let count = |id: &str| id.parse::<Case>().unwrap().inputs().len();
    assert_eq!(["avro/empty-blocks", "sequencefile/header-only", "sequencefile/writables"].map(count), [4, 2, 5]);
}

#[test]
fn a_compressed_file_names_the_feature() {
    let inputs = [
        Input::new(Format::Lines, "a.gz", *b"\x1f\x8b\x08"),
        Input::new(Format::Lines, "a.bz2", *b"BZh9"),
        Input::new(Format::Avro, "a", *include_bytes!("formats/golden/snappy.avro")),
        Input::new(Format::SequenceFile, "a", *include_bytes!("formats/golden/block-gzip-text-null.seq")),
    ];
    let gzipped = tempfile::Builder::new().suffix(".gz").tempfile().unwrap();
    assert!(user_input(gzipped.path(), &Default::default()).unwrap_err().to_string().contains(FEATURE));
    for input in inputs {
        assert!(input.decode(&Dialect::HADOOP, &mut Vec::new()).unwrap_err().to_string().contains(FEATURE));
    }
}
