//! Subjects made from `adapter/`. `words` are a reader of `adapter/readers.rs`, then traits of `adapter/cutter.rs`.

use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

/// Cargo does not build an example for one test alone.
static ADAPTER: LazyLock<String> = LazyLock::new(|| {
    let binary = format!("{}/verdicts_adapter", env!("CARGO_TARGET_TMPDIR"));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/verdicts/adapter/main.rs");
    let mut rustc = Command::new("rustc");
    assert!(rustc.args(["--edition=2024", "-Copt-level=1", "-o", &binary]).arg(source).status().unwrap().success());
    binary
});

/// The subject that runs this command.
pub fn adapter<'a>(command: impl IntoIterator<Item = &'a str>) -> String {
    format!("adapter:{}", shlex::try_join(command).unwrap())
}

pub fn declaring(declaration: Value, words: &str) -> String {
    adapter([ADAPTER.as_str(), &declaration.to_string()].into_iter().chain(words.split(' ')))
}

pub fn ranges(words: &str) -> String {
    declaring(json!({}), words)
}

pub fn splits(words: &str) -> String {
    declaring(json!({"reads": "splits"}), words)
}

pub fn jobs(words: &str) -> String {
    declaring(json!({"reads": "jobs"}), words)
}

/// A `splitcheck.toml` that calls the subject `mine`. `rest` goes on in its table.
pub fn config(subject: &str, rest: &str) -> String {
    format!("[subjects.mine]\nsubject = {}\n{rest}\n", toml::Value::from(subject))
}
