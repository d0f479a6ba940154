//! A slice of each query engine, of Flink and of Beam's Java SDK: one case in which it has a known fault.

use crate::support::folder::{Folder, check};
use crate::support::installs::python;
use crate::support::ran::needs;
use std::process::Command;

#[test]
#[ignore = "needs Python and pip, to fetch the engines"]
fn each_python_engine_shows_a_fault() {
    for (engine, case, anomaly) in [
        ("duckdb:2.0.1", "csv/plain", "lost"),
        ("polars:2.2.0", "csv/crossed", "error"),
        ("datafusion:55.0.0", "csv/blank-lines", "invented"),
        ("dask:2026.11.0", "delimited/one-byte", "duplicated"),
    ] {
        check(engine, &format!("--corpus {case}")).finds(anomaly);
    }
}

/// Release 42 looks for LF when it aligns a cut, whatever the terminator, and fails alike on a last line that has
/// none. Only what their inputs hold tells the two apart.
#[test]
#[ignore = "needs Python and pip, to fetch DataFusion"]
fn two_faults_of_datafusion_with_one_exception_stay_apart() {
    let ran = check("datafusion:42.0.0", "--corpus delimited/one-byte --corpus jsonl/one-line").exits(1);
    let needing = |need| ran.findings().iter().filter(|finding| needs(finding, need)).count();
    assert_eq!((ran.findings().len(), needing("unterminated")), (2, 1), "{}", ran.said);
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch the engines"]
fn each_jvm_engine_shows_a_fault() {
    check("flink:2.3.0", "--corpus delimited/multi-byte").finds("lost");
    check("beam-java:2.76.0", "--corpus text/bom").finds("lost");
}

#[test]
#[ignore = "needs Python and pip, to fetch pyarrow"]
fn a_fault_of_pyarrow_happens_at_its_default_size_and_in_the_emitted_script() {
    let folder = Folder::with("a.csv", "k,v\r\nx,a\r\n\"a\r\nb\",b\r\nc,c\r\n");
    let ran = folder.check("pyarrow:26.0.1", "--file a.csv -D csv.multiline=true --keep-data");
    let finding = ran.finds("altered");
    assert!(finding["at_defaults"].as_str().unwrap().starts_with("Yes"), "{}", ran.said);
    folder.run(&["replay", finding["snapshot"].as_str().unwrap()], "--emit-script repro").exits(1);
    let script = folder.path("repro").read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(!std::fs::read_to_string(&script).unwrap().contains("splitcheck"));
    let output = Command::new(python(&["pyarrow==26.0.1"])).arg(script).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("AssertionError"), "{output:?}");
}
