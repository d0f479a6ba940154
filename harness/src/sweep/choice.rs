//! Chooses the plans for one input, and notes what they cover.

use super::coverage::{Coverage, Kind};
use super::{Effort, Origin, Sweep, plans};
use crate::judge::{Cuts, Trial};
use crate::{Error, Plan, Request};
use std::collections::HashSet;

const MAX_EVERY_RANGE: u64 = 1024;
const MAX_EVERY_SIZE: u64 = 1 << 20;
/// A named sweep leaves out generated inputs that decode to more than this, which are there for their buffers.
const MAX_GENERATED: u64 = 32 * 1024;
const MAX_HANDOVER_BYTES: u64 = 4096;
/// `--sweep landmarks` may do this many times the default sweep's work.
const NAMED_SCALE: u64 = 16;

/// The note to give if the named sweep leaves this input out. A user's own file is never left out in silence.
pub(crate) fn left_out(trial: &Trial, request: &Request, origin: Origin) -> Result<Option<String>, Error> {
    let (length, file) = (trial.whole().end, &trial.input().files[0].name);
    let (name, limit) = match request.sweep {
        _ if !request.sizes.is_empty() => return Ok(None),
        Sweep::Auto | Sweep::Landmarks => return Ok(None),
        Sweep::EveryRange => ("every-range", MAX_EVERY_RANGE),
        Sweep::EverySize => ("every-size", MAX_EVERY_SIZE),
    };
    match origin {
        Origin::User if length > limit => Err(Error::Setup(format!(
            "{file} has {length} bytes and --sweep {name} takes at most {limit}; use --sweep landmarks or --split-size"
        ))),
        Origin::Case(_) if length > limit || trial.survey.facts.decoded_bytes > MAX_GENERATED => {
            Ok(Some(format!("Inputs too large for --sweep {name} were left out.")))
        }
        _ => Ok(None),
    }
}

pub(crate) struct Chooser<'a> {
    pub trial: &'a Trial<'a>,
    pub origin: Origin,
    /// Where the plans may cut. For two subjects at once, that is where both allow.
    pub cuts: Cuts,
    pub hands_over: bool,
    pub coverage: &'a mut Coverage,
}

impl Chooser<'_> {
    pub fn plans(&mut self, request: &Request) -> Result<Vec<Plan>, Error> {
        let (length, effort) = (self.trial.whole().end, Effort::for_origin(self.trial, self.origin));
        let thorough = Effort { reads: effort.reads * NAMED_SCALE, ..effort };
        let mut plans = match (request.sweep, self.cuts) {
            _ if !request.sizes.is_empty() => {
                return Ok(self.given(request.sizes.iter().copied().map(Plan::Size).collect()));
            }
            (Sweep::Auto, _) if request.fixed_plans_only => return Ok(self.given(self.trial.input().plans.clone())),
            (Sweep::Auto, _) => return self.automatic(effort),
            (Sweep::EveryRange, Cuts::Anywhere) => self.every_range(),
            (Sweep::Landmarks, Cuts::Anywhere) => self.landmarks(thorough.reads),
            (Sweep::Landmarks, _) => self.sizes(thorough)?,
            _ => {
                self.coverage.add(Kind::EverySize);
                plans::every_size(length)
            }
        };
        // Hand-made ranges never ask the splitter, nor read the input whole.
        if self.trial.has_written_truth && matches!(plans.first(), None | Some(Plan::Bounds(_))) {
            plans.push(Plan::Size(length.max(1)));
        }
        Ok(plans)
    }

    fn automatic(&mut self, effort: Effort) -> Result<Vec<Plan>, Error> {
        let (trial, cuts) = (self.trial, self.cuts);
        let (input, length) = (trial.input(), trial.whole().end);
        let mut plans = match cuts {
            Cuts::Anywhere if plans::every_range_reads(length) <= effort.reads => self.every_range(),
            Cuts::Anywhere => self.landmarks(effort.reads),
            Cuts::Own | Cuts::Never => Vec::new(),
        };
        // Beside hand-made ranges, sizes mostly test the splitter, if there is one.
        let reads = match cuts {
            Cuts::Anywhere if trial.subject().splitter.is_none() => effort.reads / 8,
            Cuts::Anywhere => effort.reads / 2,
            Cuts::Own => effort.reads,
            Cuts::Never => effort.reads.min(16),
        };
        plans.extend(self.sizes(Effort { reads, ..effort })?);
        let fixed = input.plans.iter().filter(|plan| cuts == Cuts::Anywhere || matches!(plan, Plan::Size(_)));
        plans.extend(plans::with_singles(trial, fixed.cloned().collect()));
        if self.hands_over && cuts == Cuts::Anywhere && input.is_plain_lines() && length <= MAX_HANDOVER_BYTES {
            self.coverage.add(Kind::DynamicSplits);
            plans.extend(plans::handovers(trial, effort));
        }
        plans.sort();
        plans.dedup();
        Ok(plans)
    }

    fn given(&mut self, plans: Vec<Plan>) -> Vec<Plan> {
        self.coverage.add(Kind::GivenSizes);
        plans
    }

    fn every_range(&mut self) -> Vec<Plan> {
        self.coverage.add(Kind::EveryRange);
        plans::every_range(self.trial.whole().end)
    }

    fn landmarks(&mut self, reads: u64) -> Vec<Plan> {
        let spots = plans::affordable_spots(self.trial, reads);
        let tried: HashSet<_> = spots.iter().filter_map(|spot| spot.landmark).collect();
        let exhausted = plans::spots(self.trial).nth(spots.len()).is_none() && !self.trial.survey.is_thinned();
        let all = self.trial.survey.total_landmarks + self.trial.edges.len() as u64;
        self.coverage.add(Kind::Landmarks);
        self.coverage.add_landmarks(if exhausted { all } else { tried.len() as u64 }, all);
        plans::round(self.trial, &spots)
    }

    fn sizes(&mut self, effort: Effort) -> Result<Vec<Plan>, Error> {
        let (plans, all) = plans::affordable_sizes(self.trial, effort, self.trial.size_unit()?);
        self.coverage.add(if all { Kind::EverySize } else { Kind::SomeSizes });
        Ok(plans)
    }
}
