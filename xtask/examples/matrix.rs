//! `cargo matrix`: checks each engine in `conformance/faults.toml`, and writes the pages that are made from that.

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
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const LIST: &str = "conformance/faults.toml";
const SNAPSHOTS: &str = "conformance/snapshots";
const FOLDER: &str = "docs/results";
const MATRIX_PAGE: &str = "matrix.md";
const FAULTS_PAGE: &str = "hadoop-spark-beam.md";

/// In a clone of splitcheck, check every engine and write the matrix in docs/results
#[derive(Parser)]
struct Matrix {
    /// Write the pages from the JSON report of an earlier run, and check nothing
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
    matrix_introduction: String,
    introduction: String,
    /// Those of Hadoop, Spark and Beam, whose page is made from these.
    faults: Vec<Fault>,
    /// Those that a page of their own engine describes: the page with an anchor, and the findings that each explains.
    elsewhere: BTreeMap<String, Vec<String>>,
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

/// Whether one of `entries`, each a signature and then subjects, names this finding.
fn explains(entries: &[String], finding: &Finding) -> bool {
    entries.iter().map(|entry| entry.split(' ')).any(|mut words| {
        words.next() == Some(&finding.signature.to_string()) && words.any(|subject| subject == finding.subject)
    })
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
    for (name, page) in [(MATRIX_PAGE, list.matrix(&results)?), (FAULTS_PAGE, list.faults_page(&results)?)] {
        write_atomically(&Path::new(FOLDER).join(name), page.as_bytes())?;
    }
    Ok(())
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
    fn faults_page(&self, results: &Results) -> Result<String> {
        let sections = self.faults.iter().zip(1..).map(|(fault, number)| fault.section(number, results));
        Ok(self.introduction.clone() + &sections.collect::<Result<String>>()?)
    }

    /// Where the fault behind a finding is described.
    fn link(&self, finding: &Finding) -> Option<String> {
        let listed = self.faults.iter().position(|fault| explains(&fault.findings, finding));
        let elsewhere = || self.elsewhere.iter().find(|(_, entries)| explains(entries, finding));
        listed.map(|index| format!("{FAULTS_PAGE}#fault-{}", index + 1)).or_else(|| Some(elsewhere()?.0.clone()))
    }

    fn matrix(&self, results: &Results) -> Result<String> {
        let unlisted = results.findings.iter().filter(|finding| self.link(finding).is_none());
        let unlisted: Vec<_> = unlisted.map(|finding| format!("{} {}", finding.signature, finding.subject)).collect();
        if !unlisted.is_empty() {
            bail!("confirm these without splitcheck, and add them to {LIST}:\n{}", unlisted.join("\n"));
        }
        let header = "| Subject | Fails | Passes | Leaves whole | Reads |\n|---|---|---|---|--:|\n";
        let lines = self.subjects.iter().map(|subject| self.line(results, subject));
        Ok(format!("{}\n{header}{}", self.matrix_introduction, String::from_iter(lines)))
    }

    /// A subject's corpora by their verdicts. One that fails is followed by a link for each of its findings.
    fn line(&self, results: &Results, subject: &str) -> String {
        let rows = || results.results.iter().enumerate().filter(|(_, row)| row.subject == subject);
        let findings = || results.findings.iter().filter(|finding| finding.subject == subject).zip(1..);
        let with_verdict = |verdict: Verdict| {
            let named = CORPORA.iter().filter_map(|corpus| {
                let own = || rows().filter(|(_, row)| row.corpus == corpus.name);
                let shown = findings().filter(|(finding, _)| own().any(|(index, _)| finding.rows.contains(&index)));
                let links = shown.filter_map(|(finding, number)| Some(format!(" [{number}]({})", self.link(finding)?)));
                (own().map(|(_, row)| row.verdict).max()? == verdict)
                    .then(|| format!("`{}`{}", corpus.name, String::from_iter(links)))
            });
            Vec::from_iter(named).join(", ")
        };
        let verdicts = [Verdict::Fail, Verdict::Pass, Verdict::Unsplittable].map(with_verdict).join(" | ");
        format!("| `{subject}` | {verdicts} | {} |\n", grouped(rows().map(|(_, row)| row.counts.reads).sum()))
    }
}

impl Fault {
    fn section(&self, number: usize, results: &Results) -> Result<String> {
        let Self { title, about, ticket, confirmed_by, .. } = self;
        let findings: Vec<_> = results.findings.iter().filter(|finding| explains(&self.findings, finding)).collect();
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
