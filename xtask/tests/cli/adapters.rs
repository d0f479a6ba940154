//! The documented adapter, and what its few lines can be changed into.

use super::Folder;

const EXAMPLE: &str = include_str!("../../../engines/tests/bare_adapter.py");
const RANGE_REQUEST: &str = "    path, start, end = files[number()][0], number(), number()\n";

/// Checks the example after `edits`.
#[track_caller]
fn check(edits: &[(&str, &str)], code: i32, phrase: &str) {
    let edit = |script: String, (old, new): &(&str, &str)| {
        assert!(script.contains(old), "{old}");
        script.replace(old, new)
    };
    let folder = Folder::new();
    folder.write("adapter.py", edits.iter().fold(EXAMPLE.into(), edit));
    folder.run("check 'adapter:python3 adapter.py' --corpus text/mixed --corpus text/bom").is(code, &[phrase]);
}

#[test]
#[ignore = "needs Python"]
fn the_example_passes_and_fails_once_it_is_broken() {
    check(&[], 0, "pass");
    check(&[("start - 1", "start")], 1, "lost");
}

#[test]
#[ignore = "needs Python"]
fn a_declared_dialect_is_held_to_what_was_written() {
    let dialect = |bom| {
        format!(
            r#""dialect": {{"terminators": "lf", "strips-bom": {bom}, "offset-keys": false, "projection": "whole"}}, "reads""#
        )
    };
    check(&[("\"reads\"", &dialect(false))], 0, "pass");
    check(&[("\"reads\"", &dialect(true))], 1, "even with no cut");
}

#[test]
#[ignore = "needs Python"]
fn an_adapter_may_run_only_whole_jobs() {
    let jobs = [
        ("\"ranges\"", "\"jobs\""),
        (RANGE_REQUEST, "    (path, length, _), size = files[0], number()\n"),
        (
            "in read_range(path, start, end):",
            "in (r for s in range(0, length, size) for r in read_range(path, s, s + size)):",
        ),
    ];
    check(&jobs, 2, "vouches-for-size");
    let pieces = "        replies.write(b'N' + (-(-length // size)).to_bytes(8, 'big'))\n        send(b\"D\")";
    check(&[&jobs[..], &[("        send(b\"D\")", pieces)]].concat(), 0, "pass");
    check(&[&jobs[..], &[("file.tell() < end", "file.tell() <= end")]].concat(), 1, "duplicated");
}
