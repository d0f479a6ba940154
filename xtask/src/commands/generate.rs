//! `splitcheck generate`.

use crate::output::{complain, print};
use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use serde_json::{Value, json};
use splitcheck::corpora::{Case, Visitor};
use splitcheck::driver::write_atomically;
use splitcheck::oracles::Outcome;
use splitcheck::oracles::text::counted;
use splitcheck::{Dialect, Input, Key};
use std::path::{Path, PathBuf};

/// Write a case's files, and on request their records, for any other test suite to use
///
/// Each input that is written is described by a line of JSON on standard output.
#[derive(Args, Debug)]
#[command(after_help = "Examples:
  splitcheck generate sequencefile/near-misses@7 -o sample.seq --records
  splitcheck generate csv --all -o fixtures --records > fixtures.jsonl")]
pub struct Generate {
    /// CORPUS/CASE[@SEED]; with --all, a whole corpus too
    case: String,
    /// The file to write. For a folder, or an input of several files, they go inside it
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Which of the case's inputs, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "all")]
    input: usize,
    /// Every input, each in a folder PATH/CORPUS/CASE@SEED/N
    #[arg(long)]
    all: bool,
    /// Also write a .records file: a line for each record, in hex, as VALUE or KEY<tab>VALUE
    #[arg(long)]
    records: bool,
}

impl Generate {
    pub fn run(self) -> Result<Outcome> {
        let cases = if self.all {
            Case::select(&self.case).map(|selected| selected.0)
        } else {
            self.case.parse().map(|case| vec![case])
        };
        for case in cases.map_err(|cause| anyhow!(cause))? {
            let inputs = case.inputs();
            let count = inputs.len();
            ensure!((1..=count).contains(&self.input), "{case} has {}", counted(count as u64, "input"));
            for (number, input) in (1..).zip(&inputs).filter(|(number, _)| self.all || *number == self.input) {
                let path = if self.all { self.output.join(format!("{case}/{number}")) } else { self.output.clone() };
                let mut description = self.write(input, path)?;
                (description["case"], description["input"]) = (json!(case.to_string()), json!(number));
                description["inputs"] = json!(count);
                print(&format!("{description}\n"))?;
            }
        }
        Ok(Outcome::Holds)
    }

    fn write(&self, input: &Input, path: PathBuf) -> Result<Value> {
        let in_folder = self.all || input.files.len() > 1 || path.is_dir() || path.to_string_lossy().ends_with('/');
        let paths: Vec<_> =
            input.files.iter().map(|file| if in_folder { path.join(&file.name) } else { path.clone() }).collect();
        for (file, path) in input.files.iter().zip(&paths) {
            let compression = |name: &str| input.format.compression(name);
            if compression(&file.name) != compression(&path.to_string_lossy()) {
                complain(&anyhow!("readers pick a codec by the name, so end {} as {} does", path.display(), file.name));
            }
            let save =
                std::fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).and_then(|()| file.content.save(path));
            save.with_context(|| path.display().to_string())?;
        }
        let mut description = json!({"format": input.format, "options": input.options});
        description["files"] = paths.iter().map(|path| path.to_string_lossy()).collect();
        // The holes of a sparse file are lines of gigabytes.
        if !input.is_sparse() {
            let mut listing = Listing(String::new());
            description["refusable"] = json!(input.decode(&Dialect::HADOOP, &mut listing)?.refusable);
            if self.records {
                let beside = if self.all || paths.len() > 1 { path.components().as_path() } else { &paths[0] };
                let mut listed = beside.as_os_str().to_owned();
                listed.push(".records");
                write_atomically(listed.as_ref(), listing.0.as_bytes())?;
                description["records"] = json!(listed.to_string_lossy());
            }
        }
        Ok(description)
    }
}

struct Listing(String);

impl Visitor for Listing {
    fn record(&mut self, key: Key, value: &[u8], _at: u64) {
        if let Key::Bytes(key) = key {
            self.0.extend([&hex::encode(key), "\t"]);
        }
        self.0.extend([&hex::encode(value), "\n"]);
    }
}
