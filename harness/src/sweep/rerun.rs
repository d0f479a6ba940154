//! Runs plans that passed again, under conditions that real jobs bring: backwards, with short reads
//! and with small buffers.

use super::{Effort, Sweeper, plans};
use crate::budgets::{
    BACKWARD_PLANS, INJECTIONS, MAX_RERUNS, RERUN_DIVISOR, RERUN_SIZES, SIZES_DIVISOR_WITHOUT_SPLITTER,
};
use crate::error::Error;
use crate::execute::Order;
use crate::judge::{PlanVerdict, WrongPlan};
use splitcheck_oracles::{Anomaly, Injection, Plan, SweepKind};
use std::collections::HashSet;

impl Sweeper<'_> {
    /// Returns whether a hang or a crash ended that early.
    pub(super) fn rerun(&mut self) -> Result<bool, Error> {
        let (judge, sample) = (self.judge, self.sample_of_passed()?);
        let backwards = judge.run_in(
            Order::Backwards,
            sample.iter().take(BACKWARD_PLANS).cloned().collect(),
            Injection::default(),
        )?;
        let mut halted = backwards.halted;
        let as_unstable = |wrong| WrongPlan { symptom: Anomaly::Unstable, exception: None, ..wrong };
        self.wrong.extend(backwards.wrong().into_iter().map(as_unstable));
        let fitting = INJECTIONS.iter().find(|(most, ..)| judge.decoded().facts.decoded_bytes <= *most);
        let Some((_, short_reads, buffers)) = fitting.filter(|_| judge.subject().is_injectable()) else {
            return Ok(halted);
        };
        let short_reads = short_reads
            .iter()
            .map(|most| (SweepKind::ShortReads, Injection { short_reads: Some(*most), buffer: None }));
        let buffers =
            buffers.iter().map(|size| (SweepKind::SmallBuffers, Injection { short_reads: None, buffer: Some(*size) }));
        for (kind, injection) in short_reads.chain(buffers) {
            if halted {
                break;
            }
            let unsplit = judge.run(vec![Plan::Unsplit], injection)?;
            let is_right = matches!(unsplit.plans[0].verdict, PlanVerdict::Right);
            if unsplit.plans[0].is_judged() {
                self.swept.coverage.add(kind);
            }
            halted = self.account(unsplit, injection) || (is_right && self.run(sample.clone(), injection)?);
        }
        Ok(halted)
    }

    /// Single cuts, likeliest first, or sizes where there are none.
    fn sample_of_passed(&self) -> Result<Vec<Plan>, Error> {
        let (decoded, fair) = (self.judge.decoded(), self.judge.fair()?);
        let (effort, passed) = (Effort::of(self.judge, fair, self.origin), HashSet::<_>::from_iter(&self.passed));
        let most = (effort.reads / RERUN_DIVISOR).min(MAX_RERUNS) as usize;
        let spots = plans::spots(decoded).take(4 * most).filter_map(|spot| fair.plan(decoded, &[spot.cut]));
        let singles: Vec<_> = spots.filter(|plan| passed.contains(plan)).take(most).collect();
        if !singles.is_empty() || effort.pass > effort.reads / SIZES_DIVISOR_WITHOUT_SPLITTER {
            return Ok(singles);
        }
        let sizes: Vec<_> = self.passed.iter().filter(|plan| matches!(plan, Plan::Size(_))).collect();
        Ok(sizes.iter().rev().step_by(sizes.len() / RERUN_SIZES + 1).map(|plan| (*plan).clone()).collect())
    }
}
