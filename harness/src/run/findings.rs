//! Turns a target's failures into findings. The first are made while the sweep still runs.

use super::{Candidate, Event, NewFinding, SweptRow, Target};
use crate::error::Error;
use crate::interrupt;
use crate::judge::unstable;
use rayon::prelude::*;
use splitcheck_oracles::{Anomaly, FailureClass, Finding, Results, Signature, findings_of, joined};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Explainer<'a> {
    target: &'a Target,
    /// Failures that these cover need no finding.
    accepted: Vec<Signature>,
    keep_data: bool,
    tell: &'a (dyn Fn(Event) + Sync),
    /// The run's first rows that have failures to show, with none left out between them.
    early_rows: Vec<SweptRow>,
    /// What became of the first failure of each class. `None` if a fresh process did not repeat it.
    explained: BTreeMap<FailureClass, Option<NewFinding>>,
    announced: Vec<Finding>,
}

/// How far the run is, which decides how failures are explained.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Some failures cannot be told for what they are yet.
    Sweeping,
    Swept,
    /// There is no time to shrink.
    Interrupted,
}

impl<'a> Explainer<'a> {
    pub fn new(
        target: &'a Target,
        accepted: Vec<Signature>,
        keep_data: bool,
        tell: &'a (dyn Fn(Event) + Sync),
    ) -> Self {
        let (early_rows, explained, announced) = Default::default();
        Self { target, accepted, keep_data, tell, early_rows, explained, announced }
    }

    /// Takes the next rows in the order of the run, and announces any fault that they are the first to show.
    pub(super) fn add_early(&mut self, rows: Vec<SweptRow>) -> Result<(), Error> {
        if rows.is_empty() {
            return Ok(());
        }
        let mut all = std::mem::take(&mut self.early_rows);
        all.extend(rows);
        self.findings(&all, Stage::Sweeping)?;
        self.early_rows = all;
        Ok(())
    }

    /// The findings of the whole run. Failures that a fresh process does not repeat are reclassed in `rows` as unstable.
    ///
    /// If the run has been interrupted, `results` is told so, and what was seen is explained without shrinking.
    pub fn finish(mut self, rows: &mut [SweptRow], results: &mut Results) -> Result<Vec<NewFinding>, Error> {
        results.interrupted = interrupt::check().is_err();
        interrupt::resume();
        loop {
            let findings = self.findings(rows, if results.interrupted { Stage::Interrupted } else { Stage::Swept })?;
            let unconfirmed = self.explained.iter().filter(|(_, found)| found.is_none());
            let unconfirmed: BTreeSet<_> = unconfirmed.map(|(class, _)| class.clone()).collect();
            self.explained.retain(|_, found| found.is_some());
            if unconfirmed.is_empty() {
                // `merge` needs each witness of a shard to join them as a whole run would.
                let findings = if results.shard.is_none() { joined(findings) } else { findings };
                return Ok(findings.into_iter().map(|finding| self.with_witnesses(finding)).collect());
            }
            for SweptRow { row, candidates, .. } in rows.iter_mut() {
                let firsts = candidates.iter_mut().map(|candidate| &mut candidate.group.count);
                for count in row.failures.iter_mut().chain(firsts).filter(|count| unconfirmed.contains(&count.class)) {
                    (count.class, count.digest, count.plans_beside) = (unstable(), 0, 0);
                }
            }
        }
    }

    fn findings(&mut self, rows: &[SweptRow], stage: Stage) -> Result<Vec<Finding>, Error> {
        // Only the end tells if errors mean the wrong corpus, and which read was the first to be unstable.
        let must_wait = |class: &FailureClass| class.anomaly == Anomaly::Unstable || class.is_unreadable();
        let is_due = |class: &FailureClass| {
            let waits = stage == Stage::Sweeping && must_wait(class);
            !waits && !self.accepted.iter().any(|known| known.covers(class))
        };
        let failures = rows.iter().flat_map(|each| each.row.failures.iter().map(|count| (&each.row.case[..], count)));
        let failures: Vec<_> = failures.filter(|(_, count)| is_due(&count.class)).collect();
        findings_of(&failures, |open| {
            if !self.explained.contains_key(open[0]) {
                self.explain(open, rows, stage)?;
            }
            let finding = self.explained[open[0]].as_ref().map(|found| found.finding.clone());
            finding.iter().for_each(|finding| self.announce(finding));
            Ok(finding)
        })
    }

    /// Explains the first of `open`. Idle workers take on later ones that it is unlikely to account for.
    fn explain(&mut self, open: &[&FailureClass], rows: &[SweptRow], stage: Stage) -> Result<(), Error> {
        // The first finding of a run is not kept waiting for others.
        let (mut kinds, most) = (BTreeSet::new(), if self.announced.is_empty() { 1 } else { open.len() });
        let unexplained = open.iter().filter(|class| !self.explained.contains_key(class));
        let chosen = unexplained.filter(|class| kinds.insert((class.anomaly, &class.exception))).take(most);
        let first_of = |class: &&FailureClass| {
            let mut candidates = rows.iter().flat_map(|each| &each.candidates);
            candidates.find(|candidate| candidate.group.count.class == **class).expect("each class has a candidate")
        };
        let explain = |candidate: &Candidate| {
            (self.tell)(Event::Shrinking(&candidate.case));
            let found = candidate.explained(self.target, stage != Stage::Interrupted, self.keep_data)?;
            Ok((candidate.group.count.class.clone(), found))
        };
        let explained: Result<Vec<_>, Error> =
            Vec::from_iter(chosen.map(first_of)).into_par_iter().map(explain).collect();
        self.explained.extend(explained?);
        Ok(())
    }

    fn announce(&mut self, finding: &Finding) {
        let is_same = |told: &Finding| told.signature == finding.signature;
        if !self.announced.iter().any(is_same) {
            if !self.announced.iter().any(|told| finding.is_form_of(told)) {
                (self.tell)(Event::Found(finding));
            }
            self.announced.push(finding.clone());
        }
    }

    fn with_witnesses(&self, finding: Finding) -> NewFinding {
        let is_its_own = |found: &&NewFinding| {
            (&found.finding.signature, &found.finding.witness) == (&finding.signature, &finding.witness)
        };
        let found =
            self.explained.values().flatten().find(is_its_own).expect("each finding was explained here").clone();
        NewFinding { finding, ..found }
    }
}
