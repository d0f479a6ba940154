//! Chooses the plans for one input, and notes what they cover.

use super::coverage::Coverage;
use super::{Effort, Origin, Sweep, aimed, plans};
use crate::budgets::{
    MAX_EVERY_RANGE_BYTES, MAX_EVERY_SIZE_BYTES, MAX_HANDOVER_BYTES, MAX_NAMED_SWEEP_BYTES, MIN_CUTS,
    NAMED_SWEEP_SCALE, READS_PER_CUT, SIZES_DIVISOR_WITH_SPLITTER, SIZES_DIVISOR_WITHOUT_SPLITTER, UNSPLITTABLE_READS,
};
use crate::error::Error;
use crate::judge::{Decoded, FairCuts, Judge};
use crate::subject::{Cuts, SizeUnit, Subject};
use crate::sweep::Request;
use splitcheck_oracles::{Plan, SweepKind};
use std::collections::HashSet;

/// The note to give if the request leaves this input out. A user's own file is never left out in silence.
pub(crate) fn left_out(judge: &Judge, request: &Request, origin: Origin) -> Result<Option<String>, Error> {
    let (decoded, length, file) = (judge.decoded(), judge.input().bytes(), &judge.input().files[0].name);
    let (name, limit) = match request.sweep {
        _ if judge.input().is_aimed() && decoded.digest.count > judge.subject().pace().budget().max_aimed_records => {
            return Ok(Some("Above 64 KiB, a reader this slow meets only buffers of round or declared sizes.".into()));
        }
        _ if !request.sizes.is_empty() => {
            let counts_lines = judge.subject().declaration.size_unit == Some(SizeUnit::Lines);
            let is_too_short = counts_lines && request.sizes.iter().all(|size| *size >= decoded.digest.count);
            return Ok(is_too_short
                .then(|| "Where the size counts lines, inputs with no more than that were left out.".into()));
        }
        Sweep::Auto | Sweep::Landmarks => return Ok(None),
        Sweep::EveryRange => ("every-range", MAX_EVERY_RANGE_BYTES),
        Sweep::EverySize => ("every-size", MAX_EVERY_SIZE_BYTES),
    };
    match origin {
        Origin::User if length > limit => Err(Error::Setup(format!(
            "{file} has {length} bytes and --sweep {name} takes at most {limit}; use --sweep landmarks or --split-size"
        ))),
        Origin::Case(_) if length > limit || decoded.facts.decoded_bytes > MAX_NAMED_SWEEP_BYTES => {
            Ok(Some(format!("Inputs too large for --sweep {name} were left out.")))
        }
        _ => Ok(None),
    }
}

/// The plans that the request itself names, if it does. These need no answer to where the subject can be cut.
pub(crate) fn given_plans(judge: &Judge, request: &Request, coverage: &mut Coverage) -> Option<Vec<Plan>> {
    let plans = match &request.sizes[..] {
        [] if request.sweep == Sweep::Auto && request.fixed_plans_only => judge.input().plans.clone(),
        [] => return None,
        sizes => sizes.iter().copied().map(Plan::Size).collect(),
    };
    coverage.add(SweepKind::GivenSizes);
    Some(plans)
}

pub(crate) struct Planner<'a> {
    pub judge: &'a Judge<'a>,
    pub origin: Origin,
    /// Where the plans may cut. For two subjects at once, that is where both allow.
    pub fair: FairCuts,
    pub hands_over: bool,
    pub coverage: &'a mut Coverage,
}

impl<'a> Planner<'a> {
    pub fn plans(&mut self, sweep: Sweep) -> Vec<Plan> {
        let effort = Effort::of(self.judge, self.fair, self.origin);
        let thorough = Effort { reads: effort.reads * NAMED_SWEEP_SCALE, ..effort };
        let mut plans = match (sweep, self.fair.cuts) {
            (Sweep::Auto, _) if self.judge.input().is_aimed() => return self.own_plans(),
            (Sweep::Auto, _) => return self.automatic(effort),
            (Sweep::EveryRange, Cuts::Anywhere) => self.every_range(),
            (Sweep::Landmarks, Cuts::Anywhere) => self.landmarks(thorough.reads),
            (Sweep::Landmarks, _) => self.sizes(thorough),
            _ => {
                self.coverage.add(SweepKind::EverySize);
                plans::every_size(self.subject(), self.length())
            }
        };
        // Hand-made ranges never ask the splitter, nor read the input whole.
        if self.judge.expected.is_written && matches!(plans.first(), None | Some(Plan::Bounds(_))) {
            plans.push(Plan::Size(self.length().max(1)));
        }
        plans
    }

    fn subject(&self) -> &'a Subject {
        self.judge.subject()
    }

    fn decoded(&self) -> &'a Decoded<'a> {
        self.judge.decoded()
    }

    fn length(&self) -> u64 {
        self.judge.input().bytes()
    }

    fn automatic(&mut self, effort: Effort) -> Vec<Plan> {
        let (input, length, cuts) = (self.judge.input(), self.length(), self.fair.cuts);
        let every_range_reads = if self.fair.minimum > 1 { 2 * length } else { plans::every_range_reads(length) };
        let mut plans = match cuts {
            Cuts::Anywhere if every_range_reads <= effort.reads => self.every_range(),
            Cuts::Anywhere => self.landmarks(effort.reads),
            Cuts::OwnSplits | Cuts::Never => Vec::new(),
        };
        let reads = match cuts {
            Cuts::Anywhere if self.subject().splitter.is_none() => effort.reads / SIZES_DIVISOR_WITHOUT_SPLITTER,
            Cuts::Anywhere => effort.reads / SIZES_DIVISOR_WITH_SPLITTER,
            Cuts::OwnSplits => effort.reads,
            Cuts::Never => effort.reads.min(UNSPLITTABLE_READS),
        };
        plans.extend(self.sizes(Effort { reads, ..effort }));
        let fixed = input.plans.iter().filter(|plan| cuts == Cuts::Anywhere || matches!(plan, Plan::Size(_)));
        let fixed = fixed.filter(
            |plan| !matches!(plan, Plan::Size(size) if !plans::is_affordable_job(self.subject(), length, *size)),
        );
        plans.extend(plans::with_singles(self.decoded(), self.fair, fixed.cloned().collect()));
        plans.extend(aimed::plans(self.judge, self.fair, self.origin));
        if self.hands_over && cuts == Cuts::Anywhere && input.is_plain_lines() && length <= MAX_HANDOVER_BYTES {
            self.coverage.add(SweepKind::DynamicSplits);
            plans.extend(plans::handovers(self.subject(), self.decoded(), effort));
        }
        plans.sort();
        plans.dedup();
        plans
    }

    /// The ranges that the input names, or sizes where the subject cannot be given those.
    fn own_plans(&mut self) -> Vec<Plan> {
        let (fair, length) = (self.fair, self.length());
        let (ranges, sizes): (Vec<_>, Vec<_>) =
            self.judge.input().plans.iter().partition(|plan| matches!(plan, Plan::Bounds(_)));
        let mut plans: Vec<_> =
            ranges.into_iter().filter(|plan| fair.minimum == 1 && fair.allows(plan)).cloned().collect();
        if plans.is_empty() {
            let named =
                sizes.into_iter().filter_map(|plan| if let Plan::Size(size) = plan { Some(*size) } else { None });
            // The whole input is the only range that starts at a known place.
            let in_units =
                |size: u64| Plan::Size(plans::distinct_size(self.subject(), length, size).div_ceil(fair.unit));
            plans.extend(named.chain([length / 3 * 2, length]).map(in_units));
        }
        plans.extend(aimed::plans(self.judge, fair, self.origin));
        self.coverage.add(SweepKind::LargeSizes);
        plans.sort();
        plans.dedup();
        plans
    }

    /// Behind a minimum split size, a range between two cuts would be unfair.
    fn every_range(&mut self) -> Vec<Plan> {
        if self.fair.minimum > 1 {
            self.coverage.add(SweepKind::EveryCut);
            return plans::every_cut(self.length()).collect();
        }
        self.coverage.add(SweepKind::EveryRange);
        plans::every_range(self.length())
    }

    fn landmarks(&mut self, reads: u64) -> Vec<Plan> {
        let (decoded, mut all_spots) = (self.decoded(), plans::spots(self.decoded()));
        let spots: Vec<_> = all_spots.by_ref().take((reads / READS_PER_CUT).max(MIN_CUTS) as usize).collect();
        let tried: HashSet<_> = spots.iter().filter_map(|spot| spot.landmark).collect();
        let exhausted = all_spots.next().is_none() && !decoded.is_thinned();
        let all = decoded.total_landmarks + decoded.edges.len() as u64;
        self.coverage.add(SweepKind::Landmarks);
        self.coverage.add_landmarks(if exhausted { all } else { tried.len() as u64 }, all);
        plans::round(decoded, self.fair, &spots)
    }

    fn sizes(&mut self, effort: Effort) -> Vec<Plan> {
        let (plans, all) = plans::affordable_sizes(self.subject(), self.decoded(), effort, self.fair);
        self.coverage.add(if all { SweepKind::EverySize } else { SweepKind::SomeSizes });
        plans
    }
}
