//! Whatever a shrinker does to a draft, it must get a valid input back.

use crate::{bytes_of, decoded, generated};
use memchr::memmem;
use splitcheck_corpora::draft::{Draft, Level};
use splitcheck_corpora::formats::{avro, sequencefile, typedbytes, writable};
use splitcheck_corpora::{Case, Compression, File, Format, Input, options};
use splitcheck_oracles::{Range, Record};

fn draft(input: &Input) -> Draft {
    Draft::of(input, Range::new(0, u64::MAX)).unwrap().unwrap()
}

#[test]
fn a_draft_encodes_to_its_input() {
    for (case, input) in generated(1) {
        let again = draft(&input).encode();
        assert!(decoded(&again).ok() == input.written, "{case}");
        let recompressed = input.format.compression(&input.files[0].name) != Compression::None;
        // A draft of Parquet leaves out indexes and statistics, and so lies otherwise.
        assert!(
            recompressed || input.format == splitcheck_corpora::Format::Parquet || again.files == input.files,
            "{case}"
        );
    }
}

#[test]
fn every_removal_and_simplification_decodes() {
    for (case, input) in generated(2).filter(|(_, input)| input.bytes() < 1000) {
        let draft = draft(&input);
        for level in [Level::Files, Level::Blocks, Level::Units] {
            let removals = (0..draft.count(level)).map(|at| at..at + 1).chain(std::iter::once(0..draft.count(level)));
            for (count, smaller) in removals.filter_map(|range| Some((range.len(), draft.without(level, range)?))) {
                assert_eq!(smaller.count(level), draft.count(level) - count, "{case}");
                assert!(decoded(&smaller.encode()).is_ok(), "{case} without {level:?}");
            }
        }
        for simpler in draft.simpler() {
            assert_eq!(decoded(&simpler.encode()).unwrap().len(), input.written.as_ref().unwrap().len(), "{case}");
        }
    }
}

#[test]
fn a_part_of_a_file_keeps_the_blocks_round_it() {
    for case in ["sequencefile/buffer-edges", "avro/buffer-edges"] {
        let input = &case.parse::<Case>().unwrap().inputs()[0];
        let part = Draft::of(input, Range::new(5000, 5001)).unwrap().unwrap().encode();
        assert!(decoded(&part).unwrap() == input.written.as_ref().unwrap()[2..8], "{case}");
    }
}

#[test]
fn filler_leaves_none_of_a_users_data() {
    const SECRET: &[u8] = b"secret";
    let typed = typedbytes::sized(typedbytes::STRING, SECRET);
    let sequence = |key_class, key: &[u8]| {
        let header = sequencefile::Header::new(key_class, "com.secret.Value", sequencefile::Mode::None, [1; 16]);
        let header = sequencefile::Header { metadata: vec![(SECRET.into(), SECRET.into())], ..header };
        Input::new(Format::SequenceFile, "a.seq", header.file(1, &[[Record::new(key, SECRET)]]))
    };
    let mut container = avro::Header::new(br#"{"type":"fixed","name":"secret","size":6}"#, None, [1; 16]);
    container.metadata.push((SECRET.into(), SECRET.into()));
    let inputs = [
        sequence(writable::TEXT, &writable::text(SECRET)),
        sequence(writable::LONG, b"secret12"),
        sequence(writable::TYPED_BYTES, &writable::bytes(&typed)),
        Input::new(Format::Avro, "a.avro", container.file(&[[Record::keyless(SECRET)]])),
        Input::new(Format::TypedBytes, "a.tb", typed.repeat(2)),
        Input::new(Format::Fixed, "a", SECRET).with_option(options::RECORD_LENGTH, 6),
        Input::new(Format::Csv, "a.csv", "secret\n#secret\n\"secret\",1")
            .with_option(options::CSV_HEADER, true)
            .with_option(options::CSV_COMMENT, "#"),
        Input::new(Format::Lines, "a.xml", "secret</tsrce>").with_option(options::DELIMITER, "</tsrce>"),
        Input::new(Format::Jsonl, "a.jsonl", r#"{"secret":"secret"}"#),
        Input::of_files(Format::WholeFile, vec![File::new("secret", SECRET), File::new("_secret", SECRET)]),
    ];
    for input in inputs {
        let blank = draft(&input).with_filler().encode();
        assert_eq!(decoded(&blank).unwrap().len(), 1, "{:?}", input.format);
        assert!(memmem::find(&bytes_of(&input), SECRET).is_some());
        for file in &blank.files {
            let everything = [file.name.as_bytes(), &file.content.slice(0, u64::MAX).unwrap()].concat();
            assert!(!SECRET.windows(3).any(|part| memmem::find(&everything, part).is_some()), "{:?}", input.format);
        }
    }
}

#[test]
fn a_quoted_newline_keeps_the_option_that_announces_it() {
    let key = splitcheck_corpora::options::CSV_MULTILINE;
    let plainer = |text: &str| {
        draft(&Input::new(splitcheck_corpora::Format::Csv, "a.csv", text).with_option(key, true)).without_option(key)
    };
    assert!(plainer("\"a\nb\"\n").is_none() && plainer("\"a\"\nb\n").is_some());
}
