//! Two subjects on one input.

use crate::error::Error;
use crate::execute::Reading;
use crate::judge::{Judge, JudgedPlan};
use crate::run::Target;
use crate::run::units::Loaded;
use crate::subject::{Cuts, Staged, Subject};
use crate::sweep::{
    Coverage, Planner, Request, check_sizes, given_plans, has_cut, is_said_to_be_unsplittable, left_out,
};
use splitcheck_corpora::formats::lines::BOM;
use splitcheck_corpora::{Format, Input, options};
use splitcheck_oracles::{Anomaly, Counts, DifferenceKind, Injection, InputOutcome, Plan, Range, Rules};
use std::collections::BTreeMap;

/// Sound splitters differ on whether a file this small is worth cutting.
const TRIVIAL_BYTES: u64 = 64;

#[derive(Default)]
pub(super) struct Compared {
    /// `None` if the input was left out.
    pub outcome: Option<InputOutcome>,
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
    let judge = |side: usize| Judge::new(readers[side], &staged[side], targets[side].request.overrides);
    let judges = [judge(0)?, judge(1)?];
    let note = left_out(&judges[0], request, loaded.origin)?;
    if input.is_sparse() || note.is_some() {
        return Ok(Compared { note, ..Compared::default() });
    }
    let counts = Counts { inputs: 1, empty_inputs: judges[0].decoded().is_empty().into(), ..Counts::default() };
    let compared = Compared { counts, ..Compared::default() };
    let mut comparer = Comparer { judges: &judges, loaded, compared, by_which_offsets: None };
    let outcome = if comparer.either_refuses()? { InputOutcome::Refused } else { comparer.run_plans(request)? };
    comparer.compared.outcome = Some(if comparer.compared.seen.is_empty() { outcome } else { InputOutcome::Failed });
    comparer.compared.counts.reads = judges.iter().map(|judge| judge.runner.reads()).sum();
    Ok(comparer.compared)
}

struct Comparer<'a> {
    judges: &'a [Judge<'a>; 2],
    loaded: &'a Loaded,
    compared: Compared,
    /// For Parquet, a clause that says how each side claims a row group.
    by_which_offsets: Option<String>,
}

impl Comparer<'_> {
    fn name(&self, side: usize) -> &str {
        &self.judges[side].subject().name
    }

    fn sight(&mut self, kind: DifferenceKind, summary: String, plan: &Plan) {
        self.compared.seen.entry((kind, summary)).or_insert((plan.clone(), 0)).1 += 1;
    }

    fn either_refuses(&mut self) -> Result<bool, Error> {
        let fails_unsplit = |judge: &Judge| {
            Ok::<_, Error>(
                judge.expected.unsplit()?.failure.as_ref().is_some_and(|failure| failure.anomaly == Anomaly::Error),
            )
        };
        let refusals = [fails_unsplit(&self.judges[0])?, fails_unsplit(&self.judges[1])?];
        let Some(side) = refusals.iter().position(|refuses| *refuses) else { return Ok(false) };
        let (judge, name) = (&self.judges[side], self.name(side));
        let alone = refusals[0] != refusals[1];
        if alone && judge.refusal()?.is_some() && judge.input().format != Format::Unknown {
            self.compared.note = Some(format!("Only {name} refuses some input, as any reader may."));
        } else if alone {
            let summary = format!("only {name} refuses some {} input", self.loaded.corpus);
            self.sight(DifferenceKind::Content, summary, &Plan::Unsplit);
        }
        self.compared.counts.refused_inputs = 1;
        Ok(true)
    }

    fn run_plans(&mut self, request: &Request) -> Result<InputOutcome, Error> {
        let ([first, second], corpus) = (self.judges, self.loaded.corpus);
        let (input, unsplit) = (first.input(), [first.expected.unsplit()?, second.expected.unsplit()?]);
        let same_content = same_values(unsplit[0], unsplit[1]);
        if !same_content {
            let summary = format!("records differ {}", content_cause(input, corpus));
            self.sight(DifferenceKind::Content, summary, &Plan::Unsplit);
        }
        let (each_cuts, fair) = ([first.fair()?.cuts, second.fair()?.cuts], first.fair()?.shared_with(second.fair()?));
        if let Some(whole) = each_cuts.iter().position(|cuts| *cuts == Cuts::Never)
            && fair.cuts != Cuts::Never
            && input.bytes() > TRIVIAL_BYTES
        {
            let summary = format!("only {} cuts some {corpus} input", self.name(1 - whole));
            self.sight(DifferenceKind::Ownership, summary, &Plan::Size(input.bytes().div_ceil(2)));
        }
        if fair.cuts == Cuts::Anywhere
            && let Some((ours, theirs)) = claims_row_groups_by(first)?.zip(claims_row_groups_by(second)?)
        {
            self.by_which_offsets =
                Some(format!(": {} goes by a row group's {ours}, and {} by its {theirs}", self.name(0), self.name(1)));
        }
        let slower = if second.subject().pace() > first.subject().pace() { second } else { first };
        let (origin, coverage) = (self.loaded.origin, &mut self.compared.coverage);
        let plans = given_plans(slower, request, coverage).unwrap_or_else(|| {
            Planner { judge: slower, origin, fair, hands_over: false, coverage }.plans(request.sweep)
        });
        let [ours, theirs] =
            [first.run(plans.clone(), Injection::default())?, second.run(plans, Injection::default())?];
        let mut is_cut = [false; 2];
        for (a, b) in ours.plans.iter().zip(&theirs.plans) {
            if !a.is_judged() || !b.is_judged() {
                self.compared.counts.unjudged_plans += 1;
                continue;
            }
            self.compared.counts.plans += 1;
            is_cut = [is_cut[0] || has_cut(first, a), is_cut[1] || has_cut(second, b)];
            if let Some((kind, summary)) = self.difference([a, b], same_content) {
                let shown = [a, b].into_iter().find_map(JudgedPlan::wrong_plan).unwrap_or(&a.plan);
                self.sight(kind, summary, shown);
            }
        }
        let counts = &mut self.compared.counts;
        counts.records = unsplit[0].digest.count.max(unsplit[1].digest.count);
        counts.cut_inputs = is_cut.contains(&true).into();
        let is_shown = |side: usize| Ok::<_, Error>(is_cut[side] || is_said_to_be_unsplittable(&self.judges[side])?);
        let outcome = match counts.records {
            0 if first.decoded().is_empty() => InputOutcome::Empty,
            0 => InputOutcome::NoRecords,
            _ if !is_shown(0)? || !is_shown(1)? => InputOutcome::NeverCut,
            _ if is_cut.contains(&true) => InputOutcome::Checked,
            _ => InputOutcome::Unsplittable,
        };
        counts.unsplittable_inputs = (outcome == InputOutcome::Unsplittable).into();
        Ok(outcome)
    }

    fn difference(&self, judged: [&JudgedPlan; 2], same_content: bool) -> Option<(DifferenceKind, String)> {
        let [a, b] = judged.map(|judged| &judged.reading);
        let (corpus, family) = (self.loaded.corpus, self.judges[0].input().family());
        let only = |side, symptom| {
            let summary = format!("only {} {} on {corpus}", self.name(side), symptom_in_words(symptom));
            Some((DifferenceKind::Wrong, summary))
        };
        match judged.map(JudgedPlan::symptom) {
            [None, None] => (same_content && a.layout == b.layout && a.ownership != b.ownership).then(|| {
                let place = self.by_which_offsets.clone().unwrap_or(format!(" at a cut near a {family}"));
                let summary = format!("both read each record once, but from different ranges{place}");
                (DifferenceKind::Ownership, summary)
            }),
            [Some(_), Some(_)] => (same_content && !same_values(a, b))
                .then(|| (DifferenceKind::Wrong, format!("both fail on {corpus}, in different ways"))),
            [Some(symptom), None] => only(0, symptom),
            [None, Some(symptom)] => only(1, symptom),
        }
    }
}

/// The byte of the first row group that a range must hold for the subject to read it, if that is one of the usual two.
fn claims_row_groups_by(judge: &Judge) -> Result<Option<&'static str>, Error> {
    let Some(group) = judge.decoded().facts.row_groups.iter().find(|group| group.rows > 0) else { return Ok(None) };
    let has_rows =
        |end| Ok::<_, Error>(judge.runner.read_range(Range::new(0, end), &judge.runner.sink(None))?.records() > 0);
    for (offset, name) in [(group.bytes.start, "first page"), (group.midpoint(), "midpoint")] {
        if !has_rows(offset)? && has_rows(offset + 1)? {
            return Ok(Some(name));
        }
    }
    Ok(None)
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
