//! The same plans on two subjects: where their records differ, and where their ownership does.

mod input;

use crate::error::Error;
use crate::interrupt;
use crate::judge::{Judge, describe, observe};
use crate::run::units::{Loaded, Unit, units};
use crate::run::{Target, conclude};
use crate::subject::{Scope, Subject, corpus_of};
use crate::sweep::{Coverage, Origin, is_sampled, suits};
use input::{Compared, compare_input, stage};
use rayon::prelude::*;
use splitcheck_corpora::Input;
use splitcheck_oracles::text::counted;
use splitcheck_oracles::{Difference, DifferenceKind, Injection, InputOutcome, Plan, Results, Row, Verdict, Witness};

/// A difference on the smallest input that shows it, before it is put into words.
struct Sighting<'a> {
    kind: DifferenceKind,
    summary: String,
    case: String,
    readers: [&'a Subject; 2],
    input: Input,
    plan: Plan,
    plans: u64,
}

/// Compares two subjects on the inputs and plans that the first one's request names.
pub fn compare(targets: &[Target; 2]) -> Result<Results, Error> {
    let names = targets.each_ref().map(|target| target.name().to_string());
    let mut results = Results { compared: Some(names.clone()), ..Results::new(format!("compare {}", names.join(" "))) };
    let lead = common_ground(targets);
    let all: Vec<_> = units(&lead)?.0.collect();
    let compare = |(order, unit): (usize, &Unit)| {
        unit.load_and_check(&[&lead, &targets[1]], |loaded| compare_unit(targets, unit, loaded, order as u64))
    };
    let compared: Vec<_> = all.par_iter().enumerate().map(compare).collect();
    results.interrupted = interrupt::check().is_err();
    interrupt::resume();
    let mut sightings: Vec<Sighting> = Vec::new();
    for unit in compared.into_iter().filter(|unit| !matches!(unit, Err(Error::Interrupted))) {
        let (rows, seen) = unit?;
        results.results.extend(rows);
        for sighting in seen {
            match sightings.iter_mut().find(|kept| kept.summary == sighting.summary) {
                Some(kept) if sighting.input.bytes() < kept.input.bytes() => {
                    *kept = Sighting { plans: kept.plans + sighting.plans, ..sighting };
                }
                Some(kept) => kept.plans += sighting.plans,
                None => sightings.push(sighting),
            }
        }
    }
    if results.results.is_empty() && !results.interrupted {
        return Err(Error::Setup(format!("{} and {} read no input in common", names[0], names[1])));
    }
    sightings.sort_by_key(|sighting| sighting.kind);
    results.differences = sightings.iter().map(|sighting| sighting.explain(targets)).collect::<Result<_, _>>()?;
    conclude(&mut results);
    let differing = results.results.iter_mut().filter(|row| row.outcomes.of(InputOutcome::Failed) > 0);
    differing.for_each(|row| row.verdict = Verdict::Fail);
    Ok(results)
}

/// The first target, narrowed to the corpora that both read by default unless the user names inputs.
fn common_ground([first, second]: &[Target; 2]) -> Target {
    let mut lead = first.clone();
    let is_theirs =
        |selector: &&str| second.readers.iter().any(|reader| reader.declaration.names_corpus(corpus_of(selector)));
    for reader in lead.readers.iter_mut().filter(|_| first.request.corpora.is_empty() && first.request.files.is_empty())
    {
        reader.declaration.corpora =
            Some(reader.declaration.selectors().into_iter().filter(is_theirs).map(String::from).collect());
    }
    lead
}

/// Pairs of readers for a unit: namesakes if there are any, else each reader that sees whole records
/// with the other subject's first.
fn pairs<'a>(targets: &'a [Target; 2], unit: &Unit, corpus: &str) -> Vec<[&'a Subject; 2]> {
    let [ours, theirs] = targets
        .each_ref()
        .map(|target| target.readers.iter().filter(|reader| unit.is_for(reader, corpus)).collect::<Vec<_>>());
    let all = || ours.iter().flat_map(|a| theirs.iter().map(move |b| [*a, *b]));
    let namesakes: Vec<_> = all().filter(|[a, b]| a.reader_name == b.reader_name).collect();
    let general = |reader: &Subject| reader.scope() != Scope::Generated;
    if namesakes.is_empty() { all().filter(|[a, b]| general(a) && general(b)).collect() } else { namesakes }
}

fn compare_unit<'a>(
    targets: &'a [Target; 2],
    unit: &Unit,
    loaded: &Loaded,
    order: u64,
) -> Result<(Vec<Row>, Vec<Sighting<'a>>), Error> {
    let (mut rows, mut sightings) = (Vec::new(), Vec::new());
    for (index, readers) in pairs(targets, unit, loaded.corpus).into_iter().enumerate() {
        let pace = readers[0].pace().max(readers[1].pace());
        let compare = |(index, input)| {
            let left_out = |outcome| Ok(Compared { outcome: Some(outcome), ..Compared::default() });
            if !readers[0].takes(input)? || !readers[1].takes(input)? {
                left_out(InputOutcome::NotTaken)
            } else if !is_sampled(pace, index, &loaded.inputs) || !suits(input, &targets[0].request) {
                left_out(InputOutcome::NotSampled)
            } else {
                compare_input(targets, readers, input, loaded)
            }
        };
        let compared: Result<Vec<_>, _> = loaded.inputs.par_iter().enumerate().map(compare).collect();
        let (subject, names) =
            (format!("{} and {}", readers[0].name, readers[1].name), readers.map(|reader| &reader.reader_name[..]));
        let reader = if names[0] == names[1] { names[0].into() } else { names.join(" ") };
        let mut row = Row::new(&subject, reader.trim(), loaded.corpus, &loaded.case, order << 8 | index as u64);
        (row.is_file, row.is_job) =
            (loaded.origin == Origin::User, readers.iter().any(|reader| reader.runs_whole_jobs()));
        row.notes.extend(loaded.note.clone());
        let mut coverage = Coverage::default();
        for (input, compared) in loaded.inputs.iter().zip(compared?) {
            row.counts += compared.counts;
            row.outcomes.add(compared.outcome.unwrap_or(InputOutcome::NotSampled), 1);
            coverage.merge(&compared.coverage);
            row.notes.extend(compared.note.filter(|note| !row.notes.contains(note)));
            for ((kind, summary), (plan, plans)) in compared.seen {
                let (case, input) = (loaded.case.clone(), input.clone());
                sightings.push(Sighting { kind, summary, case, readers, input, plan, plans });
            }
        }
        rows.push(Row { covered: coverage.of_row(loaded.origin), ..row });
    }
    Ok((rows, sightings))
}

impl Sighting<'_> {
    fn explain(&self, targets: &[Target; 2]) -> Result<Difference, Error> {
        let staged = stage(targets, &self.input);
        let side = |side: usize| {
            let judge = Judge::new(self.readers[side], &staged[side], targets[side].request.overrides)?;
            let seen = observe(&judge, &self.plan, Injection::default())?;
            Ok::<_, Error>((
                self.readers[side].name.clone(),
                describe(&judge, &seen, self.plan.cuts().last().copied())?,
            ))
        };
        let sides = vec![side(0)?, side(1)?];
        let total = |witness: &Witness| witness.reads.iter().map(|read| read.count).sum();
        let mut details: Vec<_> = match self.kind {
            DifferenceKind::Content => sides
                .iter()
                .map(|(name, witness)| format!("{name} reads {} unsplit.", counted(total(witness), "record")))
                .collect(),
            _ => sides
                .iter()
                .filter(|(_, witness)| !witness.record.is_empty())
                .map(|(name, witness)| format!("{name}: {}", witness.record))
                .collect(),
        };
        if self.kind == DifferenceKind::Ownership {
            details.push(
                "Mixing the two readers on the splits of one file would lose or repeat records at such cuts.".into(),
            );
        }
        Ok(Difference {
            kind: self.kind,
            case: self.case.clone(),
            summary: self.summary.clone(),
            details,
            plans: self.plans,
            sides,
        })
    }
}
