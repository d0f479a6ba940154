//! Sorts one input's failing plans into classes: which cuts are to blame, and for what.

use super::fairness::plain_bounds;
use super::group::{FailureGroup, note_neighbours};
use super::{Judge, WrongPlan, observe};
use crate::budgets::MAX_TRACED;
use crate::error::Error;
use crate::subject::{Cuts, Staged};
use splitcheck_corpora::{Feature, Format, options};
use splitcheck_oracles::{
    Anomaly, FAR_OFFSET, FailureClass, FailureCount, Injection, Landmark, LandmarkKind, Options, Place, Plan, ROWS,
    SHORT_READS, SHORT_SIZE, SMALL_BUFFER, Site, UNTRACED, sites,
};
use std::collections::{BTreeMap, BTreeSet};

/// The one class of every failure that does not come again when its plan is run again.
pub(crate) fn unstable() -> FailureClass {
    FailureClass {
        anomaly: Anomaly::Unstable,
        cuts: 1,
        family: LandmarkKind::Record,
        sites: BTreeSet::new(),
        at_first_landmark: false,
        needs: BTreeSet::new(),
        exception: None,
    }
}

/// `defines` are the user's options, which are part of the subject and so of no signature.
pub(crate) fn classify(
    judge: &Judge,
    mut failed: Vec<WrongPlan>,
    defines: &Options,
) -> Result<Vec<FailureGroup>, Error> {
    if failed.is_empty() {
        return Ok(Vec::new());
    }
    // Fewest cuts first, so that each later plan can be explained by an earlier one.
    failed.sort_by_key(|each| match each.plan {
        Plan::Unsplit => (each.injection, 0, 0),
        Plan::Bounds(_) => (each.injection, 1, each.plan.cuts().len() as u64),
        Plan::Size(size) => (each.injection, 2, u64::MAX - size),
        Plan::Handover { .. } => (each.injection, 3, 0),
    });
    // A job's cuts cannot be seen, so it is what the input holds that tells its faults apart.
    let mut features = if judge.subject().runs_whole_jobs() { judge.input().features()? } else { BTreeSet::new() };
    // Shrinking cannot add a column, so this one would stay whether it is needed or not.
    features.remove(&Feature::OneColumn);
    let (groups, by_symptoms, blamed, traced) = Default::default();
    let mut sorter = Sorter { judge, defines, features, groups, by_symptoms, blamed, traced };
    for group in failed.chunk_by(|a, b| a.injection == b.injection) {
        sorter.blamed.clear();
        let (simple, rest) = group.split_at(group.partition_point(|each| {
            each.plan == Plan::Unsplit || matches!(each.plan, Plan::Bounds(_) if each.plan.cuts().len() <= 2)
        }));
        sorter.sort_simple(simple)?;
        rest.iter().try_for_each(|each| sorter.sort_complex(each))?;
    }
    note_neighbours(&mut sorter.groups);
    Ok(sorter.groups)
}

/// What digests tell of a failure. Of the plans that share these, one is read again to learn the exact anomaly.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Symptoms {
    injection: Injection,
    class: FailureClass,
}

struct Sorter<'a> {
    judge: &'a Judge<'a>,
    defines: &'a Options,
    /// Those of the input's features that are part of a class.
    features: BTreeSet<Feature>,
    groups: Vec<FailureGroup>,
    by_symptoms: BTreeMap<Symptoms, usize>,
    /// Cuts, alone or in pairs, that are known to fail, and the index of their group.
    blamed: BTreeMap<Vec<u64>, usize>,
    traced: usize,
}

impl Sorter<'_> {
    fn sort_simple(&mut self, failed: &[WrongPlan]) -> Result<(), Error> {
        let landmarks = self.judge.decoded().landmarks_at(failed.iter().flat_map(|each| each.plan.cuts()).copied())?;
        let sites_of =
            |each: &WrongPlan| each.plan.cuts().iter().flat_map(|cut| sites(&landmarks, *cut)).collect::<BTreeSet<_>>();
        let (mut singles, others): (Vec<_>, Vec<_>) = failed.iter().partition(|each| each.plan.cuts().len() == 1);
        for whole in others.iter().filter(|each| each.plan.cuts().is_empty()) {
            let group = self.group_for(whole, 0, BTreeSet::new())?;
            self.count(group, whole, &[]);
        }
        // Neighbouring cuts that fail alike are one group, classed by the cut that touches the fewest landmarks.
        singles.sort_by_key(|each| each.plan.cuts()[0]);
        for run in singles.chunk_by(|a, b| {
            b.plan.cuts()[0] - a.plan.cuts()[0] <= 1 && (a.symptom, &a.exception) == (b.symptom, &b.exception)
        }) {
            let plainest = run
                .iter()
                .min_by_key(|each| sites_of(each).first().map_or(Place::Away, |site| site.place))
                .expect("a run is not empty");
            let group = self.group_for(plainest, 1, sites_of(plainest))?;
            run.iter().for_each(|each| self.count(group, each, each.plan.cuts()));
        }
        let mut unexplained = Vec::new();
        for pair in others.into_iter().filter(|each| each.plan.cuts().len() == 2) {
            match self.explanation(pair.plan.cuts()) {
                Some(group) => self.count(group, pair, &[]),
                None => unexplained.push(pair),
            }
        }
        for (pair, sites) in unexplained.iter().zip(sites_that_matter(&unexplained, &landmarks)) {
            let group = self.group_for(pair, 2, sites)?;
            self.count(group, pair, pair.plan.cuts());
        }
        Ok(())
    }

    fn explanation(&self, cuts: &[u64]) -> Option<usize> {
        cuts.windows(1).chain(cuts.windows(2)).find_map(|some| self.blamed.get(some).copied())
    }

    /// A plan of many cuts is put down to one or two of them, where the subject allows that.
    fn sort_complex(&mut self, failed: &WrongPlan) -> Result<(), Error> {
        let bounds = match &failed.plan {
            Plan::Bounds(bounds) => Some(bounds.clone()),
            Plan::Size(size) if self.judge.fair()?.cuts == Cuts::Anywhere && !is_costly(failed.symptom) => {
                let splits = self.judge.runner.splits_of(&Plan::Size(*size))?.ok();
                splits.and_then(|splits| plain_bounds(&splits, self.judge.decoded().whole().end))
            }
            _ => None,
        };
        let mut group = bounds.as_ref().and_then(|bounds| self.explanation(bounds));
        if let (None, Some(bounds)) = (group, &bounds) {
            if self.traced < MAX_TRACED {
                self.traced += 1;
                let traced = self.trace(bounds, failed.injection)?;
                self.sort_simple(&traced)?;
                let explained: Vec<_> = traced.iter().filter_map(|probe| self.explanation(probe.plan.cuts())).collect();
                // These plans are no part of the sweep.
                explained.iter().for_each(|index| self.groups[*index].count.plans -= 1);
                group = explained.first().copied();
            } else {
                group = self
                    .by_symptoms
                    .iter()
                    .find(|(seen, _)| (seen.injection, seen.class.anomaly) == (failed.injection, failed.symptom))
                    .map(|(_, group)| *group);
            }
        }
        let group = group.map_or_else(|| self.group_for(failed, UNTRACED, BTreeSet::new()), Ok)?;
        self.count(group, failed, &[]);
        Ok(())
    }

    /// Halves a failing plan while one half, read in pieces, differs from that half read whole.
    /// Then tries the cuts that are left, alone and in pairs.
    fn trace(&self, mut bounds: &[u64], injection: Injection) -> Result<Vec<WrongPlan>, Error> {
        let fails = |bounds: &[u64]| {
            Ok::<_, Error>(!self.judge.run(vec![Plan::Bounds(bounds.to_vec())], injection)?.wrong().is_empty())
        };
        while bounds.len() > 3 {
            let middle = bounds.len() / 2;
            bounds = match (&bounds[..=middle], &bounds[middle..]) {
                (left, _) if fails(left)? => left,
                (_, right) if fails(right)? => right,
                _ => break,
            };
        }
        let left = [bounds[0], bounds[bounds.len() / 2], bounds[bounds.len() - 1]];
        let (fair, decoded) = (self.judge.fair()?, self.judge.decoded());
        let probes = left.windows(1).chain(left.windows(2)).filter_map(|cuts| fair.plan(decoded, cuts));
        Ok(self.judge.run(probes.collect(), injection)?.wrong())
    }

    fn count(&mut self, index: usize, failed: &WrongPlan, blamed: &[u64]) {
        let group = &mut self.groups[index];
        group.count.plans += 1;
        // Which plans an unstable reader spoils is luck.
        if group.count.class.anomaly != Anomaly::Unstable {
            group.count.digest = group.count.digest.wrapping_add(failed.output);
        }
        if let Plan::Size(size) = failed.plan {
            group.sizes.push(size);
        }
        if !blamed.is_empty() {
            group.cuts.extend(blamed);
            self.blamed.insert(blamed.to_vec(), index);
        }
    }

    fn group_for(&mut self, failed: &WrongPlan, cuts: u8, sites: BTreeSet<Site>) -> Result<usize, Error> {
        // Which ranges throw or hang says little about where the cause lies.
        let (cuts, sites) = if is_costly(failed.symptom) || failed.symptom == Anomaly::Error {
            (cuts.min(1), BTreeSet::new())
        } else {
            (cuts, sites)
        };
        let family = self.judge.input().family();
        let first = self.judge.decoded().landmarks.iter().find(|landmark| landmark.kind == family);
        let on_first = |cut: &u64| first.is_some_and(|first| first.place_of(*cut) != Place::Away);
        let at_first_landmark = cuts == 1 && !sites.is_empty() && failed.plan.cuts().iter().all(on_first);
        let (needs, exception) = (self.needs(failed)?, failed.exception.clone());
        let class = FailureClass { anomaly: failed.symptom, cuts, family, sites, at_first_landmark, needs, exception };
        let symptoms = Symptoms { injection: failed.injection, class };
        if let Some(index) = self.by_symptoms.get(&symptoms) {
            return Ok(*index);
        }
        let exact = match &failed.padded {
            _ if is_costly(failed.symptom) => Some(failed.symptom),
            Some((input, plan)) => {
                let staged = Staged::new(input.clone());
                observe(
                    &Judge::new(self.judge.subject(), &staged, self.judge.expected.overrides)?,
                    plan,
                    failed.injection,
                )?
                .anomaly
            }
            None => observe(self.judge, &failed.plan, failed.injection)?.anomaly,
        };
        let class = match exact {
            None | Some(Anomaly::Unstable) => unstable(),
            Some(anomaly) => FailureClass { anomaly, ..symptoms.class.clone() },
        };
        let index = self.groups.iter().position(|group| group.count.class == class).unwrap_or_else(|| {
            let count = FailureCount::new(class, 0);
            let (padded, plan) = failed.padded.clone().unzip();
            self.groups.push(FailureGroup {
                count,
                padded,
                plan: plan.unwrap_or_else(|| failed.plan.clone()),
                injection: failed.injection,
                cuts: Vec::new(),
                sizes: Vec::new(),
            });
            self.groups.len() - 1
        });
        self.by_symptoms.insert(symptoms, index);
        Ok(index)
    }

    fn needs(&self, failed: &WrongPlan) -> Result<BTreeSet<String>, Error> {
        let set = &self.judge.input().options;
        let conditions = [
            (SHORT_READS, failed.injection.short_reads.is_some()),
            (SMALL_BUFFER, failed.injection.buffer.is_some()),
            (SHORT_SIZE, self.judge.subject().runs_whole_jobs() && self.judge.expected.is_short_size(&failed.plan)?),
            (FAR_OFFSET, self.judge.input().is_sparse()),
            (ROWS, matches!(self.judge.input().format, Format::Csv | Format::Jsonl)),
            ("handover", matches!(failed.plan, Plan::Handover { .. })),
            (
                "self-overlap",
                set.get(options::DELIMITER).is_some_and(|delimiter| options::overlaps_itself(delimiter.as_bytes())),
            ),
        ];
        let conditions = conditions.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name.to_string());
        let keys = set.keys().filter(|key| !self.defines.contains_key(*key)).cloned();
        Ok(keys.chain(conditions).chain(self.features.iter().map(Feature::to_string)).collect())
    }
}

/// For each failing pair of cuts, the landmarks that it touches and cannot do without. If one of
/// its cuts fails alike with another partner, what only the first partner touched is not to blame.
fn sites_that_matter(pairs: &[&WrongPlan], landmarks: &[Landmark]) -> Vec<BTreeSet<Site>> {
    let mut of_every_partner = BTreeMap::<_, BTreeSet<Site>>::new();
    let with_cut = |pair: &WrongPlan, side: usize| (pair.symptom, side, pair.plan.cuts()[side]);
    for (pair, side) in pairs.iter().flat_map(|pair| [(pair, 0), (pair, 1)]) {
        let touched: BTreeSet<_> = sites(landmarks, pair.plan.cuts()[1 - side]).collect();
        let common = of_every_partner.entry(with_cut(pair, side)).or_insert_with(|| touched.clone());
        common.retain(|site| touched.contains(site));
    }
    let needed = |pair: &&WrongPlan| {
        let needed = &of_every_partner[&with_cut(pair, 0)] | &of_every_partner[&with_cut(pair, 1)];
        let touched = pair.plan.cuts().iter().flat_map(|cut| sites(landmarks, *cut));
        if needed.is_empty() { touched.collect() } else { needed }
    };
    pairs.iter().map(needed).collect()
}

/// Whether seeing the anomaly again takes seconds, or luck.
fn is_costly(anomaly: Anomaly) -> bool {
    anomaly.is_hang_or_crash() || anomaly == Anomaly::Unstable
}
