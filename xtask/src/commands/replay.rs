//! `splitcheck replay`.

use crate::config::Config;
use crate::flags::{Common, is_self_contained};
use crate::output::{Reports, style};
use anyhow::{Result, bail};
use clap::Args;
use splitcheck::corpora::Case;
use splitcheck::driver::{self, Run, Snapshot, Target};
use splitcheck::oracles::{Outcome, Results};
use splitcheck::reports::text;
use splitcheck_engines::{Settings, resources_beside};
use std::path::{Path, PathBuf};

/// Show a snapshot's witness range by range, or sweep one case. Exits 1 while it fails
#[derive(Args, Debug)]
#[command(after_help = "Examples:
  splitcheck replay splitcheck-snapshots/hadoop-3.3.4__duplicated-between-markers.snap
  splitcheck replay report.snap hadoop:3.5.0
  splitcheck replay report.snap --emit-junit src/test/java
  splitcheck replay report.snap --split-size 128M
  splitcheck replay bzip2/hadoop-13270@1313094493 known-bug:HADOOP-13270")]
pub struct Replay {
    /// A .snap or .snap.new file, or a case id
    #[arg(value_name = "SNAPSHOT|CASE")]
    what: String,
    /// Who reads it [default: the snapshot's subject if that is built in or an engine's release; for a case, reference]
    subject: Option<String>,
    /// Write the witness into DIR as a JUnit test that needs only Hadoop
    #[arg(long, value_name = "DIR")]
    emit_junit: Option<PathBuf>,
    /// Write the witness into DIR as a Python script that imports only the engine
    #[arg(long, value_name = "DIR")]
    emit_script: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

impl Replay {
    pub fn run(self) -> Result<Outcome> {
        let config = self.common.start()?;
        let path = Path::new(&self.what);
        let inputs = self.common.inputs(&self.subject, &config).and_files([path]);
        let reports = Reports::new(&self.common.report, &inputs, self.common.verbose)?;
        if let Some(folder) = &self.emit_junit {
            inputs.check_output_folder(folder, &["Test.java"])?;
            inputs.check_output_folder(&resources_beside(folder), &[".witness"])?;
        }
        self.emit_script.iter().try_for_each(|folder| inputs.check_output_folder(folder, &[".py"]))?;
        if path.exists() || self.what.contains(".snap") {
            return self.replay_snapshot(path, &config, &reports);
        }
        if self.emit_junit.is_some() || self.emit_script.is_some() {
            bail!(
                "--emit-junit and --emit-script need a snapshot; `splitcheck check SUBJECT --corpus CASE` writes one for each finding"
            );
        }
        let case: Case = self
            .what
            .parse()
            .map_err(|cause| anyhow::anyhow!("{:?} is neither a file nor a case: {cause}", self.what))?;
        let mut target = self.common.target(self.subject.as_deref().unwrap_or("reference"), &config)?;
        let request = &mut target.request;
        (request.corpora, request.files) = (vec![self.what.clone()], Vec::new());
        request.fixed_plans_only =
            case.inputs().iter().all(|input| input.plans.iter().any(|plan| matches!(plan, splitcheck::Plan::Size(_))));
        let results = Run { watcher: Some(&crate::progress::watch), ..Run::default() }.check(&[target])?;
        let witnesses = results.findings.iter().map(|finding| format!("\n{}", text::reads(&finding.witness, style())));
        reports.deliver_as(&results, &(text::report(&results, reports.style) + &witnesses.collect::<String>()))
    }

    fn replay_snapshot(&self, path: &Path, config: &Config, reports: &Reports) -> Result<Outcome> {
        let snapshot = Snapshot::load(path)?;
        let name = self.subject.as_ref().unwrap_or(&snapshot.subject);
        let named_by_snapshot = self.subject.is_none() && !config.subjects.contains_key(name);
        if named_by_snapshot && !is_self_contained(name) {
            bail!(
                "{} was made with {name:?}. A snapshot never runs what it names, so give the subject after the path",
                path.display()
            );
        }
        let base = Settings { named_by_snapshot, ..Settings::default() };
        let (target, templates) = self.common.open(name, config, base.clone())?;
        let flags = &self.common.flags;
        if self.subject.is_none() && !target.has_reader(snapshot.reader()) {
            bail!(
                "{} was made with the class {:?}. A snapshot never loads what it names, so give --input-format and --classpath",
                path.display(),
                snapshot.reader()
            );
        }
        let replay = driver::Replay {
            defines: target.request.defines.clone(),
            files: target.request.files.clone(),
            split_size: flags.split_size.first().copied(),
        };
        let mut replayed = replay.run(path, &snapshot, &target.readers)?;
        let own =
            |target: Target| target.readers.into_iter().find(|reader| reader.reader_name() == replayed.finding.reader);
        let reader = own(target.clone()).expect("one of them replayed it");
        if let Some(folder) = &self.emit_script {
            eprintln!("wrote {}", templates.emit_script((&snapshot, &replayed), &reader, folder)?.display());
        }
        if let Some(folder) = &self.emit_junit {
            let reopen = |flags: &[String]| {
                own(self.common.open(name, config, Settings { jvm_flags: Some(flags.into()), ..base.clone() }).ok()?.0)
            };
            for path in templates.emit_junit((&snapshot, &replayed), &reader, reopen, folder)? {
                eprintln!("wrote {}", path.display());
            }
        }
        replayed.finding.snapshot = Some(self.what.clone());
        let (name, notes) = (splitcheck::oracles::text::printable(target.name()), replayed.finding.notes.join(" "));
        let (outcome, fails) = (replayed.outcome, replayed.fails());
        let verdict = match outcome {
            Outcome::Fails => text::finding(&replayed.finding, style()),
            Outcome::Holds => format!("pass: {name} does not fail on this witness. {notes}\n"),
            Outcome::Unchecked => format!("inconclusive: this witness tells nothing about {name}. {notes}\n"),
        };
        let shown = format!("{}\n\n{}", verdict.trim_end(), text::reads(&replayed.finding.witness, style()));
        let results = Results {
            findings: Vec::from_iter(fails.then_some(replayed.finding)),
            ..Results::new(format!("replay {}", self.what))
        };
        reports.deliver_as(&results, &shown)?;
        Ok(outcome)
    }
}
