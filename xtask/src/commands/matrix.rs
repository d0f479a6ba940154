//! `cargo xtask matrix`: checks each engine in `conformance/faults.toml`, and writes `docs/results.md`.

use super::merge::merged;
use crate::flags::Common;
use crate::inputs::Inputs;
use crate::output::{Progress, Reports};
use anyhow::{Context, Result, bail};
use clap::Args;
use serde::Deserialize;
use splitcheck::corpora::CORPORA;
use splitcheck::driver::{self, Gate, Run, write_atomically};
use splitcheck::oracles::text::grouped;
use splitcheck::oracles::{Finding, Outcome, Results, Verdict};
use splitcheck::reports::text::{self, Style};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const LIST: &str = "conformance/faults.toml";
const SNAPSHOTS: &str = "conformance/snapshots";
const PAGE: &str = "docs/results.md";

/// In a clone of splitcheck, check every engine and write docs/results.md
#[derive(Args, Debug)]
pub struct Matrix {
    /// Write the page from the JSON report of an earlier run, and check nothing
    #[arg(long, value_name = "REPORT.json")]
    from: Option<PathBuf>,
    /// Also keep the results as .json, .xml, .md or .html; repeats
    #[arg(long, value_name = "PATH")]
    report: Vec<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    subjects: Vec<String>,
    introduction: String,
    faults: Vec<Fault>,
}

/// A fault that has been seen without splitcheck.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fault {
    title: String,
    about: String,
    ticket: Option<String>,
    /// The arguments with which `conformance/plain/run` shows it.
    confirmed_by: String,
    /// The findings that it explains: a signature, and then the subjects in which it means this fault.
    findings: Vec<String>,
}

impl Fault {
    fn explains(&self, finding: &Finding) -> bool {
        self.findings.iter().map(|entry| entry.split(' ')).any(|mut words| {
            words.next() == Some(&finding.signature.to_string()) && words.any(|subject| subject == finding.subject)
        })
    }
}

impl Matrix {
    pub fn run(self) -> Result<Outcome> {
        let list = fs::read_to_string(LIST).with_context(|| format!("run this at the top of a clone: {LIST}"))?;
        let list: List = toml::from_str(&list).context(LIST)?;
        let inputs = Inputs::default().and_files([LIST]).and_files(&self.from);
        inputs.check_replacement(Path::new(PAGE), |_| false)?;
        let reports = Reports::new(&self.report, &inputs)?;
        let results = self.from.map_or_else(|| check(&list.subjects), |path| merged(&[path]))?;
        reports.deliver_as(&results, "")?;
        write_atomically(Path::new(PAGE), list.page(&results)?.as_bytes())?;
        Ok(Outcome::Holds)
    }
}

/// Runs each subject's default check. Its findings replace the snapshots.
fn check(subjects: &[String]) -> Result<Results> {
    let common = Common { flags: Default::default(), report: Vec::new(), jobs: None, config: None };
    let config = common.start()?;
    let targets = subjects.iter().map(|name| common.target(name, &config)).collect::<Result<Vec<_>>>()?;
    if Path::new(SNAPSHOTS).exists() {
        fs::remove_dir_all(SNAPSHOTS).context(SNAPSHOTS)?;
    }
    let (gate, progress) = (Gate { folder: SNAPSHOTS.into(), keep_data: false, pin: false }, Progress::new());
    let show = |done, total| progress.show(done, total);
    let results = Run { gate: Some(gate), progress: Some(&show), ..Run::default() }.check(&targets)?;
    driver::accept(Path::new(SNAPSHOTS))?;
    Ok(results)
}

impl List {
    fn page(&self, results: &Results) -> Result<String> {
        let unlisted =
            results.findings.iter().filter(|finding| !self.faults.iter().any(|fault| fault.explains(finding)));
        let unlisted: Vec<_> = unlisted.map(|finding| format!("{} {}", finding.signature, finding.subject)).collect();
        if results.interrupted {
            bail!("interrupted, so {PAGE} is as it was");
        } else if !unlisted.is_empty() {
            bail!("confirm these without splitcheck, and add them to {LIST}:\n{}", unlisted.join("\n"));
        }
        let mut page = format!("{}\n{}", self.introduction, self.table(results));
        for (fault, number) in self.faults.iter().zip(1..) {
            page += &fault.section(number, results)?;
        }
        Ok(page)
    }

    fn table(&self, results: &Results) -> String {
        let line = |first: &str, cell: &dyn Fn(&str) -> String| {
            format!(
                "| {first} | {} |\n",
                self.subjects.iter().map(|subject| cell(subject)).collect::<Vec<_>>().join(" | ")
            )
        };
        let mut table = line("corpus", &|subject| subject.replace(':', " ")) + &line("---", &|_| "---".into());
        for corpus in CORPORA.iter().filter(|corpus| results.results.iter().any(|row| row.corpus == corpus.name)) {
            table += &line(&format!("`{}`", corpus.name), &|subject| self.cell(results, subject, corpus.name));
        }
        let rows_of = |subject: String| results.results.iter().filter(move |row| row.subject == subject);
        table + &line("reads", &|subject| grouped(rows_of(subject.into()).map(|row| row.counts.reads).sum()))
    }

    /// The faults that a subject shows on a corpus, or else its verdict.
    fn cell(&self, results: &Results, subject: &str, corpus: &str) -> String {
        let rows =
            || results.results.iter().enumerate().filter(|(_, row)| row.subject == subject && row.corpus == corpus);
        let here = |finding: &&Finding| rows().any(|(index, _)| finding.rows.contains(&index));
        let shows = |fault: &Fault| results.findings.iter().filter(here).any(|finding| fault.explains(finding));
        let shown = self.faults.iter().zip(1..).filter(|(fault, _)| shows(fault));
        let links: Vec<_> = shown.map(|(_, number)| format!("[{number}](#fault-{number})")).collect();
        match rows().map(|(_, row)| row.verdict).max() {
            Some(Verdict::Fail | Verdict::Known) => format!("**fail** {}", links.join(" ")),
            verdict => verdict.map(|verdict| verdict.to_string()).unwrap_or_default(),
        }
    }
}

impl Fault {
    fn section(&self, number: usize, results: &Results) -> Result<String> {
        let Self { title, about, ticket, confirmed_by, .. } = self;
        let findings: Vec<_> = results.findings.iter().filter(|finding| self.explains(finding)).collect();
        let first_listed = self.findings.first().and_then(|entry| entry.split(' ').next());
        let clearest =
            |finding: &&&Finding| (Some(&*finding.signature.to_string()) == first_listed, finding.split_size.is_some());
        let Some(shown) = findings.iter().max_by_key(clearest) else {
            bail!("nothing shows {title:?} any more; take it out of {LIST}");
        };
        let subjects: Vec<_> = findings
            .iter()
            .map(|finding| finding.subject.replace(':', " "))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let upstream = ticket.as_ref().map_or("no upstream report found".into(), |ticket| {
            format!("[{ticket}](https://issues.apache.org/jira/browse/{ticket})")
        });
        let snapshot = shown.snapshot.as_deref().unwrap_or_default().trim_end_matches(".new");
        let commands = vec![("replay".into(), format!("splitcheck replay {snapshot}"))];
        let witness =
            text::finding(&Finding { commands, ..(*shown).clone() }, Style { colour: false, ..Style::default() });
        Ok(format!(
            "\n## Fault {number}\n\n**{title}.** {}\n\n- Seen in: {}\n- Upstream: {upstream}\n\
             - Without splitcheck: `conformance/plain/run {confirmed_by}`\n\n```text\n{}\n```\n",
            about.trim(),
            subjects.join(", "),
            witness.trim_end()
        ))
    }
}
