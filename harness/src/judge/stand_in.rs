//! A splitter with a minimum size leaves a small input whole, so short ranges stand in for its splits.
//! They prove a reader right, but not wrong: it may count on its header lying in the first split, or
//! turn down a short range. So a stand-in that fails is tried again with real splits, in a padded copy.

use super::{Judge, JudgedPlan, Judgement, PlanVerdict, Unjudged, WrongPlan};
use crate::budgets::{MAX_REAL_RANGE, PADDING_STEP};
use crate::error::Error;
use crate::execute::Order;
use crate::subject::Staged;
use splitcheck_corpora::Input;
use splitcheck_corpora::padding::{self, Padded};
use splitcheck_oracles::{Anomaly, Injection, Plan};
use std::io;

/// Puts so many bytes before an input's own, and so many after.
type Pad = fn(&Input, u64, u64) -> io::Result<Option<Padded>>;

/// Filler is the quicker to read, and copies suit a reader that parses its records.
const PADS: [Pad; 2] = [padding::with_filler, padding::with_copies];

/// Replaces the verdict on each wrong stand-in with that on real splits.
pub(super) fn try_with_real_splits(
    judge: &Judge,
    judgement: &mut Judgement,
    injection: Injection,
) -> Result<(), Error> {
    let is_doubtful = |judged: &&mut JudgedPlan| judged.symptom().is_some() && !judged.plan.cuts().is_empty();
    let mut doubtful: Vec<_> = judgement.plans.iter_mut().filter(is_doubtful).collect();
    if doubtful.is_empty() || !judge.fair()?.is_stand_in() {
        return Ok(());
    }
    let margin = judge.fair()?.real_length().next_multiple_of(PADDING_STEP);
    let mut is_cleared = vec![false; doubtful.len()];
    let (mut is_wrong, mut is_undecided) = (is_cleared.clone(), is_cleared.clone());
    // A fault may need the end of the file to be near, and a splitter may not cut so near to it.
    for after in [margin, 0] {
        let open: Vec<_> = (0..doubtful.len()).filter(|index| !is_wrong[*index]).collect();
        let plans: Vec<_> = open.iter().map(|index| doubtful[*index].plan.clone()).collect();
        let Some((input, real)) = run_padded(judge, &plans, [margin, after], injection)? else { break };
        judgement.halted |= real.halted;
        for (index, JudgedPlan { plan, reading, verdict }) in open.into_iter().zip(real.plans) {
            match (verdict, &mut doubtful[index].verdict) {
                // The padded ranges are still below so large a minimum, so the reader may be right to reject them.
                (PlanVerdict::Wrong(real), _)
                    if real.symptom == Anomaly::Error && judge.fair()?.minimum > MAX_REAL_RANGE =>
                {
                    is_undecided[index] = true
                }
                (PlanVerdict::Wrong(real), PlanVerdict::Wrong(stand_in)) => {
                    is_wrong[index] = true;
                    if (real.symptom, &real.exception) != (stand_in.symptom, &stand_in.exception) {
                        **stand_in =
                            WrongPlan { plan: stand_in.plan.clone(), padded: Some((input.clone(), plan)), ..*real };
                    }
                }
                (PlanVerdict::Right, _) => is_cleared[index] |= reading.splits > 1,
                _ => {}
            }
        }
    }
    for (index, judged) in doubtful.into_iter().enumerate().filter(|(index, _)| !is_wrong[*index]) {
        judged.verdict = if is_cleared[index] && !is_undecided[index] {
            PlanVerdict::RightWithRealSplits
        } else {
            PlanVerdict::Unjudged(Unjudged::Undecided)
        };
    }
    Ok(())
}

/// Makes the cuts of `plans` in the first padded copy from which the subject reads records.
fn run_padded(
    judge: &Judge,
    plans: &[Plan],
    [before, after]: [u64; 2],
    injection: Injection,
) -> Result<Option<(Input, Judgement)>, Error> {
    for pad in PADS.iter().filter(|_| !plans.is_empty()) {
        let padded = pad(judge.input(), before, after).map_err(Error::at(judge.input().files[0].name.as_ref()))?;
        let Some(Padded { input, shift }) = padded else { continue };
        let staged = Staged::new(input);
        let real = Judge::new(judge.subject(), &staged, judge.expected.overrides)?;
        if real.expected.unsplit()?.failure.is_some() || real.expected.records()? == 0 {
            continue;
        }
        let is_affordable = judge.fair()?.minimum <= MAX_REAL_RANGE;
        let moved = |plan: &Plan| match plan.cuts() {
            // The splitter itself then says whether it cuts there.
            [cut] if is_affordable => Plan::Size(shift + cut),
            cuts => Plan::Bounds(
                [0].into_iter().chain(cuts.iter().map(|cut| shift + cut)).chain([staged.input().bytes()]).collect(),
            ),
        };
        let plans: Vec<_> = plans.iter().map(moved).collect();
        let readings = real.runner.read_plans(&Vec::from_iter(&plans), injection, Order::Forwards)?;
        let judgement = real.judge(plans.into_iter().zip(readings.into_iter().map(Some)).collect(), injection)?;
        return Ok(Some((staged.input().clone(), judgement)));
    }
    Ok(None)
}
