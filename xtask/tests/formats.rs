//! The formats other than lines, and their commands, through the binary.

use serde_json::Value;
use splitcheck::driver::KNOWN_BUGS;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use tempfile::TempDir;

const CORPORA: [&str; 8] = ["typedbytes", "sequencefile", "fixed", "avro", "beam-row", "csv", "jsonl", "whole-file"];

/// An empty folder to run in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn names(&self) -> Vec<String> {
        self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    fn start(&self, words: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_splitcheck"));
        command.args(words.split(' ')).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn feed(&self, words: &str, input: &[u8], code: i32) -> Output {
        let mut child = self.start(words);
        // A command that refuses to start does not read.
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{words}\n{}{}", text(&output.stdout), text(&output.stderr));
        output
    }

    fn run(&self, words: &str) -> String {
        text(&self.feed(words, b"", 0).stdout)
    }

    fn error(&self, words: &str, input: &[u8]) -> String {
        text(&self.feed(words, input, 2).stderr)
    }

    fn report(&self, words: &str, code: i32) -> Value {
        self.feed(&format!("{words} --report report.json"), b"", code);
        serde_json::from_slice(&fs::read(self.path("report.json")).unwrap()).unwrap()
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn golden(name: &str) -> Vec<u8> {
    fs::read(in_repository("corpora/tests/formats/golden").join(name)).unwrap()
}

fn rows(report: &Value) -> &[Value] {
    report["results"].as_array().unwrap()
}

fn cases_with<'a>(report: &'a Value, verdict: &str) -> Vec<&'a str> {
    let mut cases: Vec<_> =
        rows(report).iter().filter(|row| row["verdict"] == verdict).map(|row| row["case"].as_str().unwrap()).collect();
    cases.dedup();
    cases
}

#[test]
fn the_reference_passes_at_several_seeds() {
    let report = Folder::new().report(&format!("check --seeds 0..4 --corpus {}", CORPORA.join(" --corpus ")), 0);
    assert!(rows(&report).iter().all(|row| row["verdict"] == "pass" || row["verdict"] == "unsplittable"));
}

#[test]
fn each_known_bug_is_caught_with_default_flags() {
    let ids = "MAPREDUCE-4782 MAPREDUCE-2094 DATAFUSION-12328 HADOOP-6196 IMPALA-7360 SPARK-46633 TRINO-18273 \
               FLINK-10134 POLARS-19078 int-overflow";
    for id in ids.split_whitespace() {
        let anomaly = KNOWN_BUGS.iter().find(|bug| bug.id == id).unwrap().anomaly.to_string();
        let report = Folder::new().report(&format!("check known-bug:{id}"), 1);
        assert!(report["findings"].as_array().unwrap().iter().any(|finding| finding["anomaly"] == anomaly), "{id}");
    }
}

#[test]
fn a_reader_that_cuts_raw_typed_bytes_is_caught() {
    use splitcheck::corpora::{formats::typedbytes, wire::Wire};
    use splitcheck::{Check, Key, Range, Sink, Source, Subject};
    use std::io::{Seek, SeekFrom};
    let reader = |file: &mut Source, range: Range, sink: &mut Sink| {
        let (start, length) = (file.seek(SeekFrom::Start(range.start))?, file.length());
        let (mut wire, mut record) = (Wire::new(file, start, length), Default::default());
        while wire.offset() < range.end && typedbytes::read_record(&mut wire, &mut record)? {
            sink.push_keyed(Key::Bytes(&record.key), &record.value);
        }
        Ok(())
    };
    let report = Check::new(Subject::new("cuts", reader)).corpus("typedbytes/raw-payloads").run().unwrap();
    assert!(!report.results().findings.is_empty());
}

#[test]
fn generated_files_come_with_their_records_and_options() {
    let folder = Folder::new();
    let described: Value =
        serde_json::from_str(&folder.run("generate fixed/short-records --input 2 -o a --records")).unwrap();
    assert_eq!(described["options"]["fixedlengthinputformat.record.length"], "2");
    let records: Vec<_> = fs::read(folder.path("a")).unwrap().chunks(2).map(hex::encode).collect();
    assert_eq!(fs::read_to_string(folder.path("a.records")).unwrap().lines().collect::<Vec<_>>(), records);

    let all = folder.run("generate whole-file@3 --all -o all --records");
    assert_eq!(all.lines().count(), 3);
    let content = fs::read(folder.path("all/whole-file/binary-files@3/1/a.bin")).unwrap();
    let listing = fs::read_to_string(folder.path("all/whole-file/binary-files@3/1.records")).unwrap();
    assert_eq!(listing.lines().next().unwrap(), format!("{}\t{}", hex::encode("a.bin"), hex::encode(content)));
    assert!(folder.error("generate csv/header --input 6 -o b", b"").contains("has 5 inputs"));
}

#[test]
fn inspect_shows_which_split_owns_what() {
    let folder = Folder::new();
    fs::write(folder.path("a.seq"), golden("block-gzip-text-null.seq")).unwrap();
    insta::assert_snapshot!(folder.run("inspect a.seq --split-size 128 --limit 4"));
}

#[test]
fn a_truncated_file_is_named_with_the_offset() {
    let folder = Folder::new();
    fs::write(folder.path("a.seq"), &golden("4-job-output.seq")[..190]).unwrap();
    for command in ["inspect", "dumptb", "check --file"] {
        assert!(folder.error(&format!("{command} a.seq"), b"").contains("a.seq: at byte 164: truncated"), "{command}");
    }
}

#[test]
fn loadtb_and_dumptb_match_hadoop_streaming() {
    let (folder, stream, loaded) = (Folder::new(), golden("3-mapper-input.tb"), golden("2-loadtb.seq"));
    fs::create_dir(folder.path("out")).unwrap();
    folder.feed(&format!("loadtb out/part-0 --marker {}", hex::encode(&loaded[149..165])), &stream, 0);
    assert_eq!(fs::read(folder.path("out/part-0")).unwrap(), loaded);
    folder.feed("loadtb out/part-1", &stream, 0);
    fs::write(folder.path("out/_SUCCESS"), "").unwrap();
    fs::write(folder.path("out/.part-0.crc"), "crc\0").unwrap();
    assert_eq!(folder.feed("dumptb out", b"", 0).stdout, stream.repeat(2));
    fs::write(folder.path("part-0.deflate"), "x").unwrap();
    assert!(folder.error("dumptb part-0.deflate", b"").contains("compressed as .deflate is not decoded"));
}

#[test]
fn loadtb_neither_overwrites_nor_leaves_a_partial_file() {
    let (folder, stream) = (Folder::new(), golden("3-mapper-input.tb"));
    assert!(folder.error("loadtb a.seq", &stream[..30]).contains("at byte 28: truncated"));
    assert_eq!(folder.names(), [""; 0]);
    fs::write(folder.path("a.seq"), "mine").unwrap();
    assert!(folder.error("loadtb a.seq", &stream).contains("a.seq already exists"));
    assert_eq!(fs::read(folder.path("a.seq")).unwrap(), b"mine");
}

#[cfg(unix)]
#[test]
fn an_interrupted_loadtb_leaves_no_file() {
    let folder = Folder::new();
    let mut child = folder.start("loadtb a.seq");
    let mut input = child.stdin.take().unwrap();
    // This is more than a pipe holds, so the command is reading by the time that it is written.
    input.write_all(&golden("3-mapper-input.tb").repeat(4000)).unwrap();
    assert!(Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
#[ignore = "needs the samples in ../shared/files"]
fn shared_files_the_reference_passes_every_golden_and_public_file() {
    let folder = Folder::new();
    fs::create_dir(folder.path("files")).unwrap();
    for source in
        ["golden/article", "golden/seq", "golden/avro", "public/colinmarc-sequencefile", "public/apache-impala"]
    {
        for entry in in_repository("../shared/files").join(source).read_dir().unwrap().map(Result::unwrap) {
            let bytes = fs::read(entry.path()).unwrap();
            if bytes.starts_with(b"SEQ") || bytes.starts_with(b"Obj") {
                fs::write(folder.path("files").join(entry.file_name()), bytes).unwrap();
            }
        }
    }
    assert_eq!(cases_with(&folder.report("check reference --file files", 0), "pass").len(), 3 + 53 + 10 + 12 + 1);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn hadoop_reads_what_is_generated_and_owns_it_as_the_reference_does() {
    let (folder, corpora) =
        (Folder::new(), "--corpus sequencefile --corpus typedbytes --corpus beam-row --corpus fixed");
    let report = folder.report(&format!("check hadoop:3.5.0 {corpora}"), 0);
    let refused = ["empty-file", "unknown-writable", "zstandard"].map(|case| format!("sequencefile/{case}@0"));
    assert_eq!(cases_with(&report, "refused"), refused);
    let small = rows(&report).iter().find(|row| row["case"] == "sequencefile/uncompressed@0").unwrap();
    assert!(small["covered"].as_str().unwrap().contains("every cut"), "{small}");
    folder.run(&format!("compare reference hadoop:3.5.0 {corpora}"));
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn avros_input_format_differs_from_the_reference_only_at_empty_blocks() {
    let folder = Folder::new();
    for command in ["check hadoop:3.5.0", "compare reference hadoop:3.5.0"] {
        let report = folder.report(&format!("{command} --corpus avro"), 1);
        assert_eq!(cases_with(&report, "fail"), ["avro/empty-blocks@0"]);
        assert_eq!(cases_with(&report, "pass").len(), 11);
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn a_plain_line_reader_is_not_failed_on_rows() {
    let class = "org.apache.hadoop.mapreduce.lib.input.TextInputFormat";
    Folder::new().run(&format!("check hadoop:3.5.0 --input-format {class} --corpus csv --corpus jsonl"));
}
