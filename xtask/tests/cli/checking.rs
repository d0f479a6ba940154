//! `check`, `compare` and `list`.

use super::{Folder, READER, shared};
use splitcheck::corpora::codecs::{bzip2, gzip};

#[test]
fn the_reference_passes_within_22_lines_of_100_columns_and_leaves_nothing() {
    let folder = Folder::new();
    let ran = folder.run("check --report out/r.json").is(0, &["pass: no findings for reference"]);
    assert!(ran.out.lines().all(|line| line.chars().count() <= 100) && folder.snapshots().is_empty());
    assert!(ran.out.lines().count() <= 22, "{}", ran.out);
    let report = folder.json("out/r.json");
    assert_eq!(report["version"], 1);
    for row in report["results"].as_array().unwrap() {
        assert!(row["subject"] == "reference" && row["case"].is_string() && row["covered"].is_string(), "{row}");
        assert!(
            ["pass", "unsplittable"].contains(&row["verdict"].as_str().unwrap()) && row["reads"].as_u64() > Some(0),
            "{row}"
        );
    }
    folder.run("list").is(0, &["bzip2/hadoop-13270", "known-bug:HADOOP-18400", "exec:COMMAND"]);
}

#[test]
fn the_historical_case_shows_hadoop_13270() {
    let folder = Folder::new();
    folder
        .run("check known-bug:HADOOP-13270 --corpus bzip2/hadoop-13270 --report r.json")
        .is(1, &["128,524 records are read twice at cut 203426, at split size 2749"]);
    let finding = &folder.json("r.json")["findings"][0];
    assert!(
        finding["anomaly"] == "duplicated"
            && finding["input_bytes"].as_u64() <= Some(80)
            && finding["split_size"].is_u64(),
        "{finding}"
    );
    assert_eq!(finding["snapshot"], folder.snapshots()[0]);
    folder
        .run("check known-bug:HADOOP-13270 --corpus bzip2/hadoop-13270 --split-size 2749")
        .is(1, &["at cut 203426, at split size 2749"]);
    folder.run("check known-bug:HADOOP-13270 --corpus bzip2/hadoop-13270 --split-size 2750").is(0, &[]);
}

#[test]
fn the_historical_seed_fails_at_one_of_its_27_draws() {
    let folder = Folder::new();
    folder
        .run("replay bzip2/hadoop-13270@1313094493 known-bug:HADOOP-13270 --report r.json")
        .is(1, &["split size 2749, in 599,307 bytes"]);
    let report = folder.json("r.json");
    assert_eq!(report["results"][0]["plans"], 27);
    assert_eq!(report["findings"][0]["failing_plans"], 1);
}

#[test]
fn a_named_sweep_does_exactly_that() {
    let folder = Folder::new();
    folder.write("ten.txt", "ab\ncd\nefg\n");
    let row = |flags: &str| {
        folder.run(&format!("check --file ten.txt {flags} --report r.json")).is(0, &[]);
        let row = &folder.json("r.json")["results"][0];
        (row["covered"].as_str().unwrap().to_string(), row["reads"].as_u64().unwrap())
    };
    assert_eq!(row("--sweep every-size"), ("every size".into(), 10 + 5 + 4 + 3 + 2 + 2 + 2 + 2 + 2 + 1));
    assert_eq!(row("--sweep every-range"), ("every range".into(), 10 * 11 / 2));
    assert_eq!(row("--split-size 4"), ("given sizes".into(), 3));
    assert_eq!(row("--sweep landmarks").0, "landmarks");
    folder.run("check --file ten.txt --split-size 1K").is(2, &["inconclusive"]);
    folder.write("huge.txt", "x".repeat(3 << 20));
    folder.run("check --file huge.txt --split-size 2").is(2, &["huge.txt", "give at least 3"]);
    folder.write("large.txt", "line\n".repeat(1000));
    folder.run("check --file large.txt --sweep every-range").is(2, &["large.txt", "at most 1024"]);
}

#[test]
fn bad_files_and_requests_name_their_cause() {
    let folder = Folder::new();
    let text = (0..500).map(|line| format!("{line}\n")).collect::<String>();
    let (bz2, gz) = (bzip2::encode(9, &[&text]), gzip::encode(&[&text]));
    let flipped = |bytes: &[u8]| [&bytes[..60], &[!bytes[60]], &bytes[61..]].concat();
    for (name, bytes, cause) in [
        ("short.bz2", bz2[..bz2.len() - 30].to_vec(), "truncated"),
        ("no end.bz2", bz2[..bz2.len() - 2].to_vec(), "truncated"),
        ("bad.bz2", flipped(&bz2), "corrupt"),
        ("plain.bz2", text.clone().into(), "no bzip2 stream"),
        ("short.gz", gz[..gz.len() - 30].to_vec(), "truncated"),
        ("bad.gz", flipped(&gz), "corrupt"),
    ] {
        folder.write(name, bytes);
        folder.run(&format!("check --file '{name}'")).is(2, &[name, cause]);
    }
    for (line, cause) in [
        ("check --file absent.txt", "absent.txt: No such file"),
        ("check --corpus txt", "choose from text, "),
        ("check --corpus text/absent", "text has lf, "),
        ("check nobody", "there is no subject"),
        ("check known-bug:NONE", "there is no known bug"),
        ("check known-bug:HADOOP-13270 --corpus avro", "has no reader for avro"),
        ("check --split-size 0", "not a size"),
        ("check --report r.pdf", "r.pdf"),
        ("check --input-format a.B", "is for hadoop"),
    ] {
        folder.run(line).is(2, &[cause]);
    }
}

#[test]
fn files_are_read_under_any_name_and_left_as_they_were() {
    let folder = Folder::new();
    let names = ["a b.txt", "żółć.txt", "c:d,e.txt", "[x]*{y}?.txt", "_hidden", ".dot", "-dash"];
    for name in names {
        folder.write(&format!("in/{name}"), "one\ntwo\n");
        folder.run(&format!("check reference '{}' '--file=in/{name}'", *READER)).is(0, &[]);
    }
    folder.write("in/deep/UP.BZ2", bzip2::encode(9, &["one\n", "two\n"]));
    folder.run("check --file in --report r.json").is(0, &[]);
    let rows = folder.json("r.json")["results"].as_array().unwrap().clone();
    assert!(rows.len() == names.len() - 1 && rows.iter().all(|row| row["records"] == 2), "{rows:?}");
    assert_eq!(std::fs::read_dir(folder.path("in")).unwrap().count(), names.len() + 1);
}

#[test]
fn a_file_of_unknown_format_gets_landmarks_from_its_reader() {
    let folder = Folder::new();
    folder.write("data.bin", (0..400).map(|line| format!("\0\x01{line:0>97}\n")).collect::<String>());
    let line = format!("check '{}' --file data.bin --verbose", *READER);
    folder.run(&line).is(0, &["landmarks"]);
    folder.with_faults("inclusive-end", &line).is(1, &["duplicated"]);
}

#[test]
fn compare_names_content_ownership_and_faults() {
    let folder = Folder::new();
    folder.run("compare reference reference --corpus text").is(0, &[]);
    let ran =
        folder.run(&format!("compare reference '{}' --corpus text/lf --corpus text/cr --corpus text/bom", *READER));
    ran.is(1, &["at a lone CR", "byte order mark", "from different ranges", "Mixing the two readers"]);
    folder
        .run("compare known-bug:HADOOP-18400 reference --corpus bzip2/tiny-blocks")
        .is(1, &["only known-bug:HADOOP-18400 returns too many"]);
    folder.run("compare known-bug:HADOOP-18400 reference --corpus text").is(0, &[]);
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("check known-bug:IMPALA-1578 --corpus text/crlf").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b""[..]));
}

#[test]
#[ignore = "needs the samples in ../shared/files"]
fn shared_files_public_files_hold_their_records() {
    let folder = Folder::new();
    for (path, flags, records) in [
        ("apache-hadoop-common/blockEndingInCR.txt.bz2", "", 41052),
        ("apache-hadoop-common/blockEndingInCRThenLF.txt.bz2", "", 41052),
        ("apache-hadoop-common/recordSpanningMultipleSplits.txt", "", 4),
        ("apache-hadoop-common/recordSpanningMultipleSplits.txt.bz2", "", 4),
        ("apache-hadoop-common/testBOM.txt", "", 2),
        (
            "hopshadoop-hops/compressedMultibyteDelimiter.txt.bz2",
            "-D 'textinputformat.record.delimiter=<E-LINE>\r\r\n'",
            60,
        ),
        ("hopshadoop-hops/concat.bz2", "", 6),
        ("hopshadoop-hops/concat.gz", "", 6),
        ("hopshadoop-hops/testCompressThenConcat.txt.bz2", "", 84),
        ("hopshadoop-hops/testCompressThenConcat.txt.gz", "", 84),
        ("hopshadoop-hops/testConcatThenCompress.txt.bz2", "", 84),
        ("hopshadoop-hops/testConcatThenCompress.txt.gz", "", 84),
        ("apache-impala/data-pbzip2.bz2", "", 1_000_000),
    ] {
        folder
            .run(&format!("check reference --file {} {flags} --report r.json", shared(&format!("public/{path}"))))
            .is(0, &[]);
        assert_eq!(folder.json("r.json")["results"][0]["records"], records, "{path}");
    }
    folder
        .run(&format!("check known-bug:HADOOP-13270 --file {}", shared("public/apache-impala/data-pbzip2.bz2")))
        .is(1, &["duplicated"]);
}

#[test]
fn a_refusal_gives_the_readers_own_words() {
    let line = format!("check '{}' --corpus text/lf", *READER);
    Folder::new().with_faults("needs-a-schema", &line).is(2, &["refused", "no schema for input.txt"]);
}

#[test]
fn a_lost_record_is_told_at_the_cut_that_loses_it() {
    let folder = Folder::new();
    folder.write("a.txt", "first record\n");
    let ran = folder
        .with_faults("drops-short-ranges", &format!("check '{}' --file a.txt --split-size 1 --keep-data", *READER));
    ran.is(1, &["comes from neither [0,1) nor [1,2)"]);
}
