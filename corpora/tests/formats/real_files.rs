//! Files that Hadoop and Avro wrote: we read their records, and write their bytes.

use crate::{bytes_of, decoded, golden};
use sha2::{Digest, Sha256};
use splitcheck_corpora::formats::sequencefile::{DEFAULT_BLOCK_SIZE, DEFAULT_SYNC_INTERVAL, Header, Mode};
use splitcheck_corpora::formats::{streaming, typedbytes, writable};
use splitcheck_corpora::wire::{Wire, vlong};
use splitcheck_corpora::{Format, Input, user_file, user_input};
use splitcheck_oracles::{Options, Record};
use std::fs;
use std::path::{Path, PathBuf};

fn open(path: &Path) -> Input {
    user_input(path, &Options::new()).unwrap().1
}

fn header(bytes: &[u8]) -> Header {
    Header::read(&mut Wire::of(bytes)).unwrap()
}

fn listing(input: &Input) -> String {
    let line = |Record { key, value }| match input.format {
        Format::Avro => format!("{}\n", hex::encode(value)),
        _ => format!("{}\t{}\n", hex::encode(key), hex::encode(value)),
    };
    decoded(input).unwrap().into_iter().map(line).collect()
}

/// Checks each file in `folder` that has a listing, and counts them.
fn check_listings(folder: &Path) -> usize {
    let listings = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let listings = listings.filter(|path| path.extension().is_some_and(|suffix| suffix == "records"));
    let check = |path: &PathBuf| {
        assert!(listing(&open(&path.with_extension(""))) == fs::read_to_string(path).unwrap(), "{path:?}");
    };
    listings.inspect(check).count()
}

/// Writes the file's records again under its own header, with explicit syncs before `syncs`.
fn check_rewrite(path: &Path, setting: Option<u64>, syncs: &[usize]) {
    let input = open(path);
    let (bytes, records) = (bytes_of(&input), decoded(&input).unwrap());
    let header = header(&bytes);
    let default = if let Mode::Block(_) = header.mode { DEFAULT_BLOCK_SIZE } else { DEFAULT_SYNC_INTERVAL };
    let bounds = [&[0], syncs, &[records.len()]].concat();
    let runs: Vec<_> = bounds.windows(2).map(|pair| &records[pair[0]..pair[1]]).collect();
    assert!(header.file(setting.unwrap_or(default), &runs) == bytes, "{path:?}");
}

#[test]
fn copied_files_read_to_their_listings() {
    assert_eq!(check_listings(&golden("")), 8);
}

#[test]
fn copied_files_are_written_byte_for_byte() {
    check_rewrite(&golden("block-gzip-text-null.seq"), Some(32), &[]);
    check_rewrite(&golden("block-metadata.seq"), None, &[]);
    let avro = open(&golden("article-example.avro"));
    let header = splitcheck_corpora::formats::avro::Header::read(&mut Wire::of(&bytes_of(&avro))).unwrap();
    assert_eq!(header.file(&[decoded(&avro).unwrap()]), bytes_of(&avro));
}

#[test]
fn vlongs_are_hadoops() {
    for Record { key, value } in decoded(&open(&golden("none-long-vlong.seq"))).unwrap() {
        let number = i64::from_be_bytes(key.try_into().unwrap());
        assert_eq!((Wire::of(&value).vlong().unwrap(), vlong(number)), (number, value));
    }
}

#[test]
fn the_articles_five_files_are_written_byte_for_byte() {
    let read = |name| fs::read(golden(name)).unwrap();
    let typed = |second: &[u8]| {
        let (string, bytes) = (typedbytes::STRING, typedbytes::BYTES);
        let values = [(string, &b"key"[..]), (bytes, b"value"), (string, b"key2"), (bytes, second)];
        values.map(|(code, payload)| typedbytes::sized(code, payload))
    };
    assert_eq!(typed(b"value").concat(), read("1-written.tb"));
    let stream = typed(b"value2").concat();
    assert_eq!(stream, read("3-mapper-input.tb"));

    let mut loaded = Vec::new();
    streaming::load(&stream[..], header(&read("2-loadtb.seq")).marker, &mut loaded).unwrap();
    assert_eq!(loaded, read("2-loadtb.seq"));

    let writables = typed(b"value2").map(|value| writable::bytes(&value));
    let records: Vec<_> = writables.chunks(2).map(|pair| Record::new(&pair[0][..], &pair[1][..])).collect();
    for name in ["4-job-output.seq", "5-tsv-job-output.seq"] {
        let ours = Header::new(writable::TYPED_BYTES, writable::TYPED_BYTES, Mode::None, header(&read(name)).marker);
        assert_eq!(ours.file(DEFAULT_SYNC_INTERVAL, &[&records]), read(name));
    }
}

#[test]
fn dumps_are_those_of_hadoop_streaming() {
    let dumps = ["every-writable.seq", "other.seq", "lines.txt"]
        .map(|name| [format!("dumped/{name}"), format!("dumped/{name}.tb")]);
    for [file, theirs] in dumps.into_iter().chain([["2-loadtb.seq", "3-mapper-input.tb"].map(String::from)]) {
        let mut ours = Vec::new();
        streaming::dump(&user_file(&golden(&file)).unwrap(), &mut ours).unwrap();
        assert_eq!(ours, fs::read(golden(&theirs)).unwrap(), "{file}");
    }
}

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/files").join(path)
}

/// The cells of each row of a table in a shared page whose first cell ends in `suffix`.
fn table(page: &str, suffix: &str) -> Vec<Vec<String>> {
    let page = fs::read_to_string(shared(page)).unwrap();
    let cells = |line: &str| line.split('|').skip(1).map(|cell| cell.trim_matches([' ', '`']).into()).collect();
    page.lines().map(cells).filter(|row: &Vec<String>| row.first().is_some_and(|name| name.ends_with(suffix))).collect()
}

#[test]
#[ignore = "needs the samples in ../shared/files"]
fn shared_files_every_golden_file_reads_to_its_listing() {
    let folders = ["golden/article", "golden/seq", "golden/avro"];
    assert_eq!(folders.map(|folder| check_listings(&shared(folder))), [5, 47, 10]);
    let digests: Vec<_> = table("golden/MANIFEST.md", ".seq").into_iter().filter(|row| row[2].len() == 64).collect();
    assert_eq!(digests.len(), 6);
    for row in digests {
        let listing = listing(&open(&shared("golden/seq").join(&row[0])));
        assert_eq!(hex::encode(Sha256::digest(listing)), row[2], "{}", row[0]);
    }
}

#[test]
#[ignore = "needs the samples in ../shared/files"]
fn shared_files_every_golden_file_in_zlib_or_no_codec_is_written_byte_for_byte() {
    let mut rows = table("golden/MANIFEST.md", ".seq");
    rows.retain(|row| ["NONE", "Default", "Deflate", "Gzip"].iter().any(|codec| row[2].ends_with(codec)));
    assert_eq!(rows.len(), 37);
    for row in rows {
        let syncs: &[usize] = match row[0].as_str() {
            "none-appended.seq" => &[3],
            "none-sync-explicit.seq" => &[0, 3, 6],
            "quirk-double-sync.seq" => &[3, 3],
            _ => &[],
        };
        check_rewrite(&shared("golden/seq").join(&row[0]), row[4].parse().ok(), syncs);
    }
}

#[test]
#[ignore = "needs the samples in ../shared/files"]
fn shared_files_public_sequencefiles_hold_their_records() {
    let bytes = |text: &str| writable::bytes(text.as_bytes());
    let expected = [("Alice", "Practice"), ("Bob", "Hope")].map(|(key, value)| Record::new(bytes(key), bytes(value)));
    let rows = table("public/SOURCES.md", ".sequencefile");
    assert_eq!(rows.len(), 12);
    for row in rows {
        let input = open(&shared("public/colinmarc-sequencefile").join(row[0].trim_start_matches("testdata/")));
        assert_eq!(decoded(&input).unwrap(), expected, "{}", row[0]);
    }
    let header_only = open(&shared("public/apache-impala/tinytable_seq_snap_header_only"));
    assert_eq!((header_only.format, decoded(&header_only).unwrap()), (Format::SequenceFile, Vec::new()));
}
