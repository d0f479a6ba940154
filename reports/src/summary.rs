//! A run has a row for each subject, reader and case, which can be many thousands. People get one
//! cell for each subject and corpus.

use crate::story::joined;
use splitcheck_oracles::SweepKind::{self, CountedLandmarks, Landmarks, SomeLandmarks};
use splitcheck_oracles::text::{counted, grouped, printable};
use splitcheck_oracles::{Counts, Covered, InputOutcome, Outcomes, Results, Verdict};
use std::collections::{BTreeMap, BTreeSet};

/// The rows of one subject on one corpus.
pub struct Cell<'a> {
    pub verdict: Verdict,
    pub counts: Counts,
    outcomes: Outcomes,
    pub cases: BTreeSet<&'a str>,
    sweeps: BTreeSet<SweepKind>,
}

pub struct Summary<'a> {
    /// In the order of the run.
    pub subjects: Vec<&'a str>,
    pub corpora: Vec<&'a str>,
    cells: BTreeMap<(&'a str, &'a str), Cell<'a>>,
}

/// Printable text, for any format to lay out.
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// Whether a column holds only numbers, which read best set to the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        let numeric = |cell: &String| cell.chars().all(|c| c.is_ascii_digit() || c == ',');
        self.rows.iter().filter_map(|row| row.get(column)).all(numeric)
            && self.rows.iter().filter_map(|row| row.get(column)).any(|cell| !cell.is_empty())
    }
}

fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}

impl Cell<'_> {
    /// Cases that each sampled their landmarks (`15 of 23 landmarks`) are told together.
    fn sweeps(&self) -> BTreeSet<SweepKind> {
        let is_sample = |sweep: &SweepKind| matches!(sweep, SomeLandmarks | CountedLandmarks { .. });
        let (mut sweeps, samples) = (self.sweeps.clone(), self.sweeps.iter().copied().filter(is_sample).count());
        if samples > 1 || (samples == 1 && self.cases.len() > 1) {
            sweeps.retain(|sweep| *sweep != Landmarks && !is_sample(sweep));
            sweeps.insert(SomeLandmarks);
        }
        sweeps
    }

    /// The sweeps that ran, and what was left unchecked for each reason.
    pub fn covered(&self) -> String {
        let is_told = |outcome: InputOutcome| match outcome {
            InputOutcome::Checked | InputOutcome::Failed | InputOutcome::Unreadable => false,
            InputOutcome::Unsplittable => self.verdict != Verdict::Unsplittable,
            _ => true,
        };
        let inputs = self.outcomes.iter().filter(|(outcome, _)| is_told(*outcome));
        let inputs = inputs.map(|(outcome, inputs)| format!("{} {}", counted(inputs, "input"), outcome.in_words()));
        let plans = [(self.counts.declined_plans, "declined"), (self.counts.unjudged_plans, "unjudged")];
        let plans = plans
            .into_iter()
            .filter(|(plans, _)| *plans > 0)
            .map(|(plans, fate)| format!("{} {fate}", counted(plans, "plan")));
        joined([&Covered(self.sweeps()).to_string(), &Vec::from_iter(inputs.chain(plans)).join(", ")], "; ")
    }
}

impl<'a> Summary<'a> {
    pub fn of(results: &'a Results) -> Self {
        let mut summary = Self { subjects: Vec::new(), corpora: Vec::new(), cells: BTreeMap::new() };
        for row in &results.results {
            let cell = summary.cells.entry((&row.subject, &row.corpus)).or_insert_with(|| {
                add_once(&mut summary.subjects, &row.subject);
                add_once(&mut summary.corpora, &row.corpus);
                Cell {
                    verdict: row.verdict,
                    counts: Counts::default(),
                    outcomes: Outcomes::default(),
                    cases: BTreeSet::new(),
                    sweeps: BTreeSet::new(),
                }
            });
            cell.verdict = cell.verdict.max(row.verdict);
            cell.counts += row.counts;
            cell.outcomes.merge(&row.outcomes);
            cell.cases.insert(&row.case);
            cell.sweeps.extend(&row.covered.0);
        }
        summary
    }

    pub fn cell(&self, subject: &'a str, corpus: &'a str) -> Option<&Cell<'a>> {
        self.cells.get(&(subject, corpus))
    }

    /// The work done for one subject, or a matrix of verdicts for several. `with_sweeps` adds what was covered.
    pub fn table(&self, with_sweeps: bool) -> Table {
        let mut table = match self.subjects[..] {
            [subject] => self.work(subject),
            _ => self.matrix(),
        };
        if !with_sweeps {
            table.rows.iter_mut().chain([&mut table.header]).for_each(|line| drop(line.pop()));
        }
        table
    }

    pub fn work(&self, subject: &'a str) -> Table {
        let line = |corpus: &&'a str| {
            let cell = self.cell(subject, corpus)?;
            let checked = cell.outcomes.count(|outcome| outcome.is_evidence() || outcome == InputOutcome::Empty);
            let unchecked = cell.outcomes.count(|outcome| outcome.is_due() && !outcome.is_evidence());
            let counts = [cell.cases.len() as u64, checked + unchecked, checked, cell.counts.reads].map(grouped);
            Some(
                [printable(corpus), cell.verdict.to_string()]
                    .into_iter()
                    .chain(counts)
                    .chain([cell.covered()])
                    .collect(),
            )
        };
        let header = ["corpus", "verdict", "cases", "inputs", "checked", "reads", "covered"];
        Table { header: header.map(String::from).into(), rows: self.corpora.iter().filter_map(line).collect() }
    }

    /// Corpora run down the side of a matrix, unless the subjects are too wide to go across.
    pub fn is_turned(&self) -> bool {
        let width = |names: &[&str]| names.iter().map(|name| name.len().max(8) + 2).sum::<usize>();
        width(&self.subjects) > width(&self.corpora).max(60)
    }

    /// The names down the side of the matrix, and those across its top.
    pub fn axes(&self) -> (&[&'a str], &[&'a str]) {
        if self.is_turned() { (&self.subjects, &self.corpora) } else { (&self.corpora, &self.subjects) }
    }

    fn matrix(&self) -> Table {
        let (turned, (down, across)) = (self.is_turned(), self.axes());
        let corner = if turned { "subject" } else { "corpus" };
        let line = |side: &&'a str| {
            let cell = |top: &&'a str| if turned { self.cell(side, top) } else { self.cell(top, side) };
            let cells: Vec<_> = across.iter().map(cell).collect();
            let verdicts = cells.iter().map(|cell| cell.map_or("-".to_string(), |cell| cell.verdict.to_string()));
            [printable(side)].into_iter().chain(verdicts).chain([shared_sweeps(&cells)]).collect()
        };
        Table {
            header: [corner].iter().chain(across).chain(&["covered in each"]).map(|name| printable(name)).collect(),
            rows: down.iter().map(line).collect(),
        }
    }
}

/// The sweeps common to the cells that were cut, so that the line claims too much for none.
fn shared_sweeps(cells: &[Option<&Cell>]) -> String {
    let cut: Vec<_> = cells.iter().flatten().filter(|cell| cell.verdict > Verdict::Unsplittable).collect();
    let has = |cell: &Cell, sweep: &SweepKind| {
        cell.sweeps().contains(sweep) || (*sweep == SomeLandmarks && cell.sweeps.contains(&Landmarks))
    };
    let shared = cut.iter().flat_map(|cell| cell.sweeps()).filter(|sweep| cut.iter().all(|cell| has(cell, sweep)));
    Covered(shared.collect()).to_string()
}
