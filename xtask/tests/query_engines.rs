//! A slice of each query engine, of Flink and of Beam's Java SDK: one case in which it has a known fault.

use crate::support::folder::{Folder, check};
use crate::support::installs::python;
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
