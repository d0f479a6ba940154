//! `cargo matrix`: checks each engine in `conformance/faults.toml`, and writes `docs/results/hadoop-spark-beam.md`.

use anyhow::{Context, Result, bail};
use clap::Parser;
use serde::Deserialize;
use splitcheck::corpora::CORPORA;
use splitcheck::driver::{self, Gate, Run, Target, write_atomically};
use splitcheck::oracles::text::grouped;
use splitcheck::oracles::{Finding, Results, Verdict};
use splitcheck::reports::json;
use splitcheck::reports::text::{self, Style};
use splitcheck_engines::Settings;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const LIST: &str = "conformance/faults.toml";
const SNAPSHOTS: &str = "conformance/snapshots";
const PAGE: &str = "docs/results/hadoop-spark-beam.md";

/// In a clone of splitcheck, check every engine and write docs/results/hadoop-spark-beam.md
#[derive(Parser)]
struct Matrix {
    /// Write the page from the JSON report of an earlier run, and check nothing
    #[arg(long, value_name = "REPORT.json")]
    from: Option<PathBuf>,
    /// Also keep the results, for a later --from
    #[arg(long, value_name = "REPORT.json", conflicts_with = "from")]
    report: Option<PathBuf>,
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

fn main() -> Result<()> {
    let Matrix { from, report } = Matrix::parse();
    let list = fs::read_to_string(LIST).with_context(|| format!("run this at the top of a clone: {LIST}"))?;
    let list: List = toml::from_str(&list).context(LIST)?;
    let results = match from {
        Some(path) => json::read(&fs::read_to_string(path)?).map_err(anyhow::Error::msg)?,
        None => check(&list.subjects)?,
    };
    if let Some(path) = report {
        write_atomically(&path, splitcheck::reports::Format::Json.render(&results).as_bytes())?;
    }
    Ok(write_atomically(Path::new(PAGE), list.page(&results)?.as_bytes())?)
}

/// Runs each subject's default check. Its findings replace the snapshots.
fn check(subjects: &[String]) -> Result<Results> {
    rayon::ThreadPoolBuilder::new().stack_size(64 << 20).build_global()?;
    let (mut all, scratch) = (Results::new("matrix"), driver::temporary_folder()?);
    let gate = Gate { folder: scratch.path().into(), keep_data: false, pin: false };
    for name in subjects {
        eprintln!("checking {name}");
        let readers = splitcheck_engines::open(name, &Settings::default())?.readers;
        let results = gate.check(&Run::default(), &[Target::new(readers, &Default::default(), Default::default())?])?;
        all.results.extend(results.results);
        all.findings.extend(results.findings);
    }
    driver::conclude(&mut all);
    for stale in driver::accepted_in(Path::new(SNAPSHOTS))? {
        fs::remove_file(stale)?;
    }
    for path in driver::accept(&gate.folder)? {
        write_atomically(&Path::new(SNAPSHOTS).join(path.file_name().unwrap_or_default()), &fs::read(&path)?)?;
    }
    Ok(all)
}

impl List {
    fn page(&self, results: &Results) -> Result<String> {
        let unlisted =
            results.findings.iter().filter(|finding| !self.faults.iter().any(|fault| fault.explains(finding)));
        let unlisted: Vec<_> = unlisted.map(|finding| format!("{} {}", finding.signature, finding.subject)).collect();
        if !unlisted.is_empty() {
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
        let snapshot =
            shown.snapshot.as_deref().and_then(|path| Path::new(path).file_stem()).unwrap_or_default().display();
        let commands = vec![("replay".into(), format!("splitcheck replay {SNAPSHOTS}/{snapshot}"))];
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
