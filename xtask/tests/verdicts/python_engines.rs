//! Real engines that run only whole jobs, through `fixtures/jobs.py`.

use super::subjects::adapter;
use crate::support::folder::{Folder, check};
use crate::support::installs::{fixture, python};
use crate::support::ran::{Ran, needs};
use serde_json::{Value, json};

const CURRENT: &[&str] = &["pyarrow==26.0.1", "duckdb==2.0.1", "dask==2026.11.0", "datafusion==51.0.0"];

fn engine(requirements: &[&str], job: &str, mut declaration: Value) -> String {
    declaration["reads"] = "jobs".into();
    declaration["reads-whole"] = true.into();
    adapter([&python(requirements), &fixture("jobs.py"), &declaration.to_string(), job])
}

fn check_rows(subject: &str) -> Ran {
    let rows: String = (0..12).map(|row| format!("{row},name{}\n", row * 37)).collect();
    Folder::with("rows.csv", rows).check(subject, "--file rows.csv")
}

#[test]
#[ignore = "needs Python and pip, to fetch Dask"]
fn dask_is_not_taken_to_hang_on_a_large_file() {
    let ran = check(&engine(CURRENT, "dask_text", json!({})), "--corpus text/large-file");
    ran.exits(0).counts(&[("checked", 1)]);
}

#[test]
#[ignore = "needs Python and pip, to fetch pyarrow"]
fn pyarrow_declines_a_block_that_is_shorter_than_a_row() {
    let ran = check_rows(&engine(CURRENT, "pyarrow_csv", json!({"declines-short-sizes": true}))).exits(0);
    assert!(ran.total("declined_plans") > 0, "{}", ran.said);
}

/// With a buffer of 1 or 2 bytes it returns no rows and no error, which is a real fault.
#[test]
#[ignore = "needs Python and pip, to fetch DuckDB"]
fn duckdb_declines_a_buffer_that_is_shorter_than_a_row_except_where_it_loses_rows() {
    let declaration = json!({"declines-short-sizes": true, "vouches-for-size": true});
    let ran = check_rows(&engine(CURRENT, "duckdb_csv", declaration));
    assert!(needs(ran.finds("lost"), "short-size") && ran.findings().len() == 1, "{}", ran.said);
    assert!(ran.total("declined_plans") > 0, "{}", ran.said);
}

/// pyarrow drops the LF of a quoted CRLF that lies across the edge of a block. DuckDB starts a row
/// elsewhere when a buffer ends inside CR CR LF.
#[test]
#[ignore = "needs Python and pip, to fetch pyarrow and DuckDB"]
fn the_default_csv_run_finds_terminators_that_pyarrow_and_duckdb_tear() {
    let python = python(&["pyarrow==26.0.1", "duckdb==1.5.5"]);
    for (engine, damaged) in [("pyarrow", r#"\r7,x"] instead of"#), ("duckdb", r#"instead of ["\n"#)] {
        let ran = check(&adapter([&python, &fixture("csv_rows.py"), engine]), "--corpus csv").exits(1);
        let shows_it = |finding: &Value| finding["witness"]["record"].as_str().unwrap().contains(damaged);
        assert!(
            ran.findings().iter().any(|finding| shows_it(finding) && !needs(finding, "short-size")),
            "{}",
            ran.said
        );
    }
}
