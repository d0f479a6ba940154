//! Two subjects on one input.

use crate::judge::{Cuts, Failed, Reading, Trial};
use crate::run::units::Loaded;
use crate::sweep::{Chooser, Coverage, check_sizes, left_out};
use crate::{Anomaly, Error, Input, Plan, Request, Staged, Subject, Target};
use splitcheck_corpora::formats::lines::BOM;
use splitcheck_corpora::{Format, options};
use splitcheck_oracles::{Counts, DifferenceKind, Injection, Rules};
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

/// Sound splitters differ on whether a file this small is worth cutting.
const TRIVIAL_BYTES: u64 = 64;

#[derive(Default)]
pub(super) struct Compared {
    pub counts: Counts,
    pub coverage: Coverage,
    pub note: Option<String>,
    /// Each difference and its summary, with the first plan that shows it and how many do.
    pub seen: BTreeMap<(DifferenceKind, String), (Plan, u64)>,
}

/// The input for each side. Both find it at one path, since a reader may put that in its records.
pub(super) fn stage(targets: &[Target; 2], input: &Input) -> [Staged; 2] {
    let shared = Staged::new(input.clone());
    targets.each_ref().map(|target| shared.with_options(&target.request.defines))
}

pub(super) fn compare_input(
    targets: &[Target; 2],
    readers: [&Subject; 2],
    input: &Input,
    loaded: &Loaded,
) -> Result<Compared, Error> {
    let request = &targets[0].request;
    check_sizes(input, &request.sizes)?;
    let staged = stage(targets, input);
    let trial = |side: usize| Trial::new(readers[side], &staged[side], targets[side].request.overrides);
    let trials = [trial(0)?, trial(1)?];
    let note = left_out(&trials[0], request, loaded.origin)?;
    if input.is_sparse() || note.is_some() {
        return Ok(Compared { note, ..Compared::default() });
    }
    let compared = Compared { counts: trials[0].one_input(), ..Compared::default() };
    let mut comparer = Comparer { trials: &trials, loaded, compared };
    if !comparer.either_refuses()? {
        comparer.run_plans(request)?;
    }
    comparer.compared.counts.reads = trials.iter().map(|trial| trial.runner.reads.load(Relaxed)).sum();
    Ok(comparer.compared)
}

struct Comparer<'a> {
    trials: &'a [Trial<'a>; 2],
    loaded: &'a Loaded,
    compared: Compared,
}

impl Comparer<'_> {
    fn name(&self, side: usize) -> &str {
        &self.trials[side].subject().name
    }

    fn sight(&mut self, kind: DifferenceKind, summary: String, plan: &Plan) {
        self.compared.seen.entry((kind, summary)).or_insert((plan.clone(), 0)).1 += 1;
    }

    fn either_refuses(&mut self) -> Result<bool, Error> {
        let refusals = [self.trials[0].refuses()?, self.trials[1].refuses()?];
        let Some(side) = refusals.iter().position(|refuses| *refuses) else { return Ok(false) };
        let (trial, name) = (&self.trials[side], self.name(side));
        let alone = refusals[0] != refusals[1];
        if alone && trial.survey.facts.refusable && trial.input().format != Format::Unknown {
            self.compared.note = Some(format!("Only {name} refuses some input, as any reader may."));
        } else if alone {
            let summary = format!("only {name} refuses some {} input", self.loaded.corpus);
            self.sight(DifferenceKind::Content, summary, &Plan::Unsplit);
        }
        self.compared.counts.refused_inputs = 1;
        Ok(true)
    }

    fn run_plans(&mut self, request: &Request) -> Result<(), Error> {
        let ([first, second], corpus) = (self.trials, self.loaded.corpus);
        let (input, unsplit) = (first.input(), [first.unsplit()?, second.unsplit()?]);
        let same_content = same_values(unsplit[0], unsplit[1]);
        if !same_content {
            let summary = format!("records differ {}", content_cause(input, corpus));
            self.sight(DifferenceKind::Content, summary, &Plan::Unsplit);
        }
        let each_cuts = [first.cuts()?, second.cuts()?];
        let cuts = if each_cuts[0] == each_cuts[1] { each_cuts[0] } else { Cuts::Own };
        if let Some(whole) = each_cuts.iter().position(|cuts| *cuts == Cuts::Never)
            && cuts != Cuts::Never
            && input.bytes() > TRIVIAL_BYTES
        {
            let summary = format!("only {} cuts some {corpus} input", self.name(1 - whole));
            self.sight(DifferenceKind::Ownership, summary, &Plan::Size(input.bytes().div_ceil(2)));
        }
        let slower = if second.subject().pace > first.subject().pace { second } else { first };
        let (origin, coverage) = (self.loaded.origin, &mut self.compared.coverage);
        let plans = Chooser { trial: slower, origin, cuts, hands_over: false, coverage }.plans(request)?;
        let read = |trial: &Trial| {
            let readings = trial.runner.read_plans(&plans, Injection::default(), false)?;
            Ok::<_, Error>(trial.judge(&plans, &readings, Injection::default())?.into_iter().zip(readings))
        };
        for (plan, ((wrong_a, a), (wrong_b, b))) in plans.iter().zip(read(first)?.zip(read(second)?)) {
            if a.incomplete || b.incomplete {
                continue;
            }
            self.compared.counts.plans += 1;
            self.compared.counts.cut_inputs |= u64::from(first.is_cut_by(plan, &a) || second.is_cut_by(plan, &b));
            if let Some((kind, summary)) = self.difference([&a, &b], [wrong_a, wrong_b], same_content) {
                self.sight(kind, summary, plan);
            }
        }
        let counts = &mut self.compared.counts;
        counts.records = unsplit[0].digest.count.max(unsplit[1].digest.count);
        counts.unsplittable_inputs = u64::from(counts.cut_inputs == 0 && cuts == Cuts::Never);
        Ok(())
    }

    fn difference(
        &self,
        [a, b]: [&Reading; 2],
        wrong: [Option<Failed>; 2],
        same_content: bool,
    ) -> Option<(DifferenceKind, String)> {
        let (corpus, family) = (self.loaded.corpus, self.trials[0].input().family());
        let only = |side, failed: &Failed| {
            let summary = format!("only {} {} on {corpus}", self.name(side), symptom_in_words(failed.symptom));
            Some((DifferenceKind::Wrong, summary))
        };
        match &wrong {
            [None, None] => (same_content && a.layout == b.layout && a.ownership != b.ownership).then(|| {
                let summary = format!("both read each record once, but from different ranges at a cut near a {family}");
                (DifferenceKind::Ownership, summary)
            }),
            [Some(_), Some(_)] => (same_content && !same_values(a, b))
                .then(|| (DifferenceKind::Wrong, format!("both fail on {corpus}, in different ways"))),
            [Some(failed), None] => only(0, failed),
            [None, Some(failed)] => only(1, failed),
        }
    }
}

fn symptom_in_words(symptom: Anomaly) -> &'static str {
    match symptom {
        Anomaly::Lost => "returns too few records",
        Anomaly::Duplicated => "returns too many records",
        Anomaly::Gap | Anomaly::Overlap => "makes splits that do not tile the file",
        Anomaly::Error => "gives an error",
        Anomaly::Hang => "hangs",
        Anomaly::Crash => "crashes",
        _ => "returns other records than it should",
    }
}

/// Two subjects need not agree on what a key is.
fn same_values(a: &Reading, b: &Reading) -> bool {
    let rules = Rules { order: !a.opaque && !b.opaque, byte_keys: false, positions: false };
    a.failure.is_some() == b.failure.is_some() && a.digest.against(&b.digest, rules).is_none()
}

/// What is unusual about an input that two subjects read differently.
fn content_cause(input: &Input, corpus: &str) -> String {
    let bytes = input.files[0].content.slice(0, if input.is_plain_lines() { 1 << 20 } else { 0 }).unwrap_or_default();
    match input.options.keys().next() {
        _ if bytes.starts_with(BOM) => "where a file starts with a byte order mark (BOM)".into(),
        Some(key) if key == options::DELIMITER => "with a custom delimiter".into(),
        Some(key) => format!("with {key} set"),
        None if bytes.ends_with(b"\r") || bytes.windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n') => {
            "at a lone CR".into()
        }
        None if bytes.contains(&b'\r') => "at CRLF".into(),
        None if str::from_utf8(&bytes).is_err() => "where bytes are not UTF-8".into(),
        None => format!("in {corpus}"),
    }
}
