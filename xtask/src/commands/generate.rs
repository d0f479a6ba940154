//! `splitcheck generate`.

use crate::config::Config;
use crate::inputs::Inputs;
use crate::output::{complain, print};
use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use serde_json::{Value, json};
use splitcheck::corpora::{Case, Content, Visitor, user_file};
use splitcheck::driver::{IfExists, write_whole};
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
        let mut planned = Vec::new();
        let cases = cases.map_err(|cause| anyhow!(cause))?;
        // The large ones come to hundreds of megabytes, so they are written only if their case is named.
        for case in cases.iter().filter(|case| cases.len() == 1 || !case.generator.is_large) {
            let inputs = case.inputs();
            let count = inputs.len();
            ensure!((1..=count).contains(&self.input), "{case} has {}", counted(count as u64, "input"));
            for (number, input) in (1..).zip(&inputs).filter(|(number, _)| self.all || *number == self.input) {
                let path = if self.all { self.output.join(format!("{case}/{number}")) } else { self.output.clone() };
                let (files, mut description) = self.plan(input, path)?;
                (description["case"], description["input"]) = (json!(case.to_string()), json!(number));
                description["inputs"] = json!(count);
                planned.push((files, description));
            }
        }
        // Adding samples to a folder that is checked is what this command is for, and so is writing them again.
        let inputs = Inputs::of(&Config::nearby());
        for (path, content) in planned.iter().flat_map(|(files, _)| files) {
            inputs.check_replacement(path, |present| holds(present, content).unwrap_or(false))?;
        }
        for (files, description) in planned {
            for (path, content) in files {
                save(&content, &path).with_context(|| path.display().to_string())?;
            }
            print(&format!("{description}\n"))?;
        }
        Ok(Outcome::Holds)
    }

    /// The files to write for one input, and its description.
    fn plan(&self, input: &Input, path: PathBuf) -> Result<(Vec<(PathBuf, Content)>, Value)> {
        let in_folder = self.all || input.files.len() > 1 || path.is_dir() || path.to_string_lossy().ends_with('/');
        let paths: Vec<_> =
            input.files.iter().map(|file| if in_folder { path.join(&file.name) } else { path.clone() }).collect();
        let mut files = Vec::new();
        for (file, path) in input.files.iter().zip(&paths) {
            let compression = |name: &str| input.format.compression(name);
            if compression(&file.name) != compression(&path.to_string_lossy()) {
                complain(&anyhow!("readers pick a codec by the name, so end {} as {} does", path.display(), file.name));
            }
            files.push((path.clone(), file.content.clone()));
        }
        let mut description = json!({"format": input.format, "options": input.options});
        description["files"] = paths.iter().map(|path| path.to_string_lossy()).collect();
        // The holes of a sparse file are lines of gigabytes.
        if !input.is_sparse() {
            let mut listing = Listing(String::new());
            input.decode(&Dialect::HADOOP, &mut listing)?;
            (description["refusable"], description["features"]) =
                (json!(input.is_refusable()?), json!(input.features()?));
            if self.records {
                let beside = if self.all || paths.len() > 1 { path.components().as_path() } else { &paths[0] };
                let mut listed = beside.as_os_str().to_owned();
                listed.push(".records");
                description["records"] = json!(listed.to_string_lossy());
                files.push((listed.into(), Content::Memory(listing.0.into_bytes().into())));
            }
        }
        Ok((files, description))
    }
}

fn save(content: &Content, path: &Path) -> std::io::Result<()> {
    // A link or a device, such as /dev/stdout, is written through. Renaming a file onto it would destroy it.
    if path.symlink_metadata().is_ok_and(|present| !present.is_file()) {
        return content.save(path);
    }
    std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    write_whole(path, IfExists::Replace, |_, partial| content.save(partial))
}

/// Whether the file has exactly this content. It goes piece by piece, since a sparse one has gigabytes.
fn holds(path: &Path, content: &Content) -> std::io::Result<bool> {
    const PIECE: u64 = 1 << 20;
    let present = user_file(path)?.content;
    for start in (0..=content.len()).step_by(PIECE as usize) {
        if present.slice(start, PIECE)? != content.slice(start, PIECE)? {
            return Ok(false);
        }
    }
    Ok(true)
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
