//! `splitcheck merge`.

use crate::config::Config;
use crate::inputs::Inputs;
use crate::output::Reports;
use anyhow::{Context, Result, anyhow};
use clap::Args;
use splitcheck::oracles::{Outcome, Results};
use splitcheck::reports::json;
use std::path::{Path, PathBuf};

/// Join the JSON reports of a run's shards, or turn one JSON report into any other format
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  splitcheck merge shard-*.json --report whole.html")]
pub struct Merge {
    /// Every shard of one run, or one whole report
    #[arg(value_name = "REPORT.json", required = true)]
    parts: Vec<PathBuf>,
    /// Also write the results as .json, .xml, .md or .html; repeats
    #[arg(long, value_name = "PATH")]
    report: Vec<PathBuf>,
    /// Also print the sweeps that ran, every note, and each finding in full
    #[arg(long, short)]
    verbose: bool,
}

impl Merge {
    pub fn run(self) -> Result<Outcome> {
        let reports = Reports::new(&self.report, &Inputs::of(&Config::nearby()).and_files(&self.parts), self.verbose)?;
        reports.deliver(&merged(&self.parts)?)
    }
}

fn merged(paths: &[PathBuf]) -> Result<Results> {
    let read = |path: &Path| json::read(&std::fs::read_to_string(path)?).map_err(|cause| anyhow!(cause));
    let named =
        |path: &PathBuf| Ok((path.display().to_string(), read(path).with_context(|| path.display().to_string())?));
    Ok(splitcheck::driver::merge(paths.iter().map(named).collect::<Result<_>>()?)?)
}
