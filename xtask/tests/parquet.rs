//! The `parquet` corpus and users' Parquet files, through the binary.

use crate::support::folder::{Folder, check};
use crate::support::installs::{fixture, python};
use splitcheck::corpora::Case;

fn bytes_of(case: &str) -> Vec<u8> {
    case.parse::<Case>().unwrap().inputs()[0].files[0].content.slice(0, u64::MAX).unwrap()
}

#[test]
fn inspect_shows_who_owns_each_row_group() {
    let folder = Folder::with("a.parquet", bytes_of("parquet/late-offsets"));
    let ran = folder.run(&["inspect", "a.parquet"], "--split-size 2000").exits(0);
    assert!(ran.says("layout 3 row groups") && ran.says("owner by midpoint"), "{}", ran.said);
}

#[test]
fn a_witness_keeps_the_footers_quirk_and_none_of_the_values() {
    let bytes = bytes_of("parquet/late-offsets");
    let folder = Folder::with("a.parquet", &bytes);
    let ran = folder.check("known-bug:SPARK-36696", "--file a.parquet --snapshots kept");
    assert!(ran.finds("lost")["input_bytes"].as_u64() < Some(1024), "{}", ran.said);
    let snapshot = std::fs::read_dir(folder.path("kept")).unwrap().next().unwrap().unwrap().path();
    assert!(!std::fs::read_to_string(&snapshot).unwrap().contains(str::from_utf8(&bytes[100..112]).unwrap()));
    folder.run(&["replay", snapshot.to_str().unwrap()], "").exits(1);
}

#[test]
fn hostile_footers_are_refused_by_name() {
    let file = |footer: &[u8]| [b"PAR1\0", footer, &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat();
    // A list of 200 schema elements, each a group named `a` with one child.
    let nested = [&b"\x29\xfc\xc8\x01"[..], &b"\x48\x01a\x15\x02\0".repeat(200), b"\0"].concat();
    let whole = bytes_of("parquet/two-groups");
    for (bytes, cause) in [
        (file(&nested), "nests more deeply"),
        (b"PAR1\0\xff\xff\xff\x7fPAR1".into(), "footer is longer"),
        (whole[..whole.len() - 1].into(), "truncated"),
        ([b"PAR1\x15", &whole[60..]].concat(), "outside the file"),
    ] {
        let ran = Folder::with("a.parquet", bytes).check("reference", "--file a.parquet").exits(2);
        assert!(ran.says(cause), "{}", ran.said);
    }
}

#[test]
#[ignore = "needs Python, to fetch pyarrow"]
fn pyarrow_reads_the_rows_written_by_either_rule_and_may_filter_them_but_not_drop_a_group() {
    let subject = |rule| format!("adapter:{} {} {rule}", python(&["pyarrow==26.0.1"]), fixture("parquet_rows.py"));
    check(&subject("midpoint"), "--split-size 200").exits(0);
    let folder = Folder::with("a.parquet", bytes_of("parquet/uneven-groups"));
    folder.check(&subject("filters"), "--file a.parquet --split-size 200").exits(0);
    folder.check(&subject("drops-a-group"), "--file a.parquet --split-size 200").finds("lost");
    let ran = folder.run(&["compare", &subject("midpoint"), &subject("first-page")], "--corpus parquet/two-groups");
    assert!(ran.says("goes by a row group's midpoint") && ran.says("by its first page"), "{}", ran.said);
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch parquet-java"]
fn parquet_java_loses_a_row_group_to_a_late_offset_until_1_13() {
    let check = |release| {
        let class = "org.apache.parquet.hadoop.example.ExampleInputFormat";
        let packages = format!("org.apache.parquet:parquet-hadoop-bundle:{release}");
        check("hadoop:3.5.0", &format!("--corpus parquet/late-offsets --packages {packages} --input-format {class}"))
    };
    check("1.12.0").finds("lost");
    check("1.13.1").exits(0);
}
