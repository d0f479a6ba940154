//! `splitcheck check`.

use crate::cluster::{self, Cluster};
use crate::flags::Common;
use crate::output::{Reports, complain};
use crate::{progress, signals, values};
use anyhow::{Result, anyhow, bail};
use clap::Args;
use splitcheck::driver::{self, Event, Gate, Run};
use splitcheck::oracles::{Outcome, Results, Row, Shard};
use splitcheck_engines::Engine;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Prove that each record is read exactly once, however the input is cut
#[derive(Args, Debug)]
#[command(after_help = "Examples:
  splitcheck check hadoop:3.3.4 --corpus bzip2
  splitcheck check hadoop:3.5.0 --input-format com.acme.LogFormat --classpath target/classes --corpus text
  splitcheck check 'exec:./myreader {file} {start} {end}' --corpus text
  splitcheck check hadoop:3.3.4 --file events.bz2 --split-size 128M")]
pub struct Check {
    #[arg(value_name = "SUBJECT", help = subjects_help())]
    subjects: Vec<String>,
    #[command(flatten)]
    common: Common,
    /// Start no case after this long, such as 10m
    #[arg(long, value_name = "TIME", value_parser = values::duration, help_heading = "The run")]
    budget: Option<Duration>,
    /// Only part K of N, counted from 1; `merge` joins the JSON reports
    #[arg(long, value_name = "K/N", value_parser = values::shard, help_heading = "The run")]
    shard: Option<Shard>,
    #[command(flatten)]
    cluster: Cluster,
    /// The folder of known failures and pins [default: splitcheck-snapshots]
    #[arg(long, value_name = "DIR", help_heading = "Snapshots")]
    snapshots: Option<PathBuf>,
    /// Let a snapshot hold bytes of your own file
    #[arg(long, help_heading = "Snapshots")]
    keep_data: bool,
    /// Snapshot what each passing case returns, so that any later change fails
    #[arg(long, help_heading = "Snapshots")]
    pin: bool,
}

impl Check {
    pub fn run(self) -> Result<Outcome> {
        let config = self.common.start()?;
        let (inputs, snapshots) =
            (self.common.inputs(&self.subjects, &config), config.snapshots(self.snapshots.as_deref()));
        let reports = Reports::new(
            if self.common.report.is_empty() { &config.report } else { &self.common.report },
            &inputs,
            self.common.verbose,
        )?;
        inputs.check_snapshots(&snapshots)?;
        warn_of_old_headers(&snapshots)?;
        let config_path = self.common.config.as_deref().unwrap_or(crate::config::DEFAULT_PATH.as_ref());
        if let Some(results) = self.cluster.run(config_path, &snapshots)? {
            return reports.deliver(&results);
        }
        let reports = self
            .cluster
            .spark_task
            .map_or(Ok(reports), |_| Reports::new(&[cluster::TASK_REPORT.into()], &inputs, false))?;
        let mut names =
            if self.subjects.is_empty() { config.subjects.keys().cloned().collect() } else { self.subjects };
        if let (true, Some(path)) = (names.is_empty(), &config.path) {
            // Passing the reference instead would turn an emptied file into a green gate.
            bail!("{} names no subject; add a [subjects.NAME] table, or give a subject", path.display());
        }
        names.extend(names.is_empty().then(|| "reference".into()));
        let mut targets = names.iter().map(|name| self.common.target(name, &config)).collect::<Result<Vec<_>>>()?;
        let mut opened = std::collections::BTreeSet::new();
        targets.retain(|target| opened.insert(target.name().to_string()));
        let gate = Gate { folder: snapshots, keep_data: self.keep_data || config.keep_data, pin: self.pin };
        let (shard, swept) = (self.shard.or(self.cluster.spark_task), Arc::new(Mutex::new(Vec::new())));
        let watcher = |event: Event| {
            if let Event::Swept { rows, .. } = &event {
                swept.lock().expect("no holder panics").extend(rows.iter().copied().cloned());
            }
            progress::watch(event);
        };
        let run = Run { shard, budget: self.budget, watcher: Some(&watcher) };
        let report_swept = {
            let (swept, reports) = (Arc::clone(&swept), reports.clone());
            move || {
                let rows = std::mem::take(&mut *swept.lock().expect("no holder panics"));
                let _ = reports.deliver(&unfinished(rows, shard)).inspect_err(complain);
            }
        };
        let results = signals::with_fallback(report_swept, || gate.check(&run, &targets))?;
        reports.deliver(&results)
    }
}

fn subjects_help() -> String {
    let engines = Engine::all().unwrap_or_default().iter().map(|engine| format!("{}[:VERSION], ", engine.name));
    format!(
        "reference, known-bug:ID, {}exec:COMMAND, adapter:COMMAND or a name from splitcheck.toml [default: all those \
         names, else reference]",
        String::from_iter(engines)
    )
}

/// The results of a run that was stopped before it could turn its failures into findings.
fn unfinished(mut rows: Vec<Row>, shard: Option<Shard>) -> Results {
    rows.sort_by_key(|row| row.order);
    let note = "There was no time to explain the failures, or to match them with snapshots.";
    let notes = Vec::from_iter(rows.iter().any(|row| !row.failures.is_empty()).then(|| note.into()));
    let mut results = Results { results: rows, notes, shard, interrupted: true, ..Results::new("an unfinished check") };
    driver::conclude(&mut results);
    results
}

/// A check never edits committed files, so it only says what to run. Outside a Cargo package,
/// `cargo insta` cannot reach them, and nothing need be said.
fn warn_of_old_headers(snapshots: &Path) -> Result<()> {
    let place = snapshots.canonicalize().unwrap_or_default();
    if place.ancestors().any(|folder| folder.join("Cargo.toml").exists())
        && !driver::with_old_header(snapshots)?.is_empty()
    {
        complain(&anyhow!(
            "`cargo insta test --unreferenced=delete` would delete the snapshots that splitcheck 0.1.0 wrote in {}; \
             `splitcheck accept` renews their headers, which prevents that",
            snapshots.display()
        ));
    }
    Ok(())
}
