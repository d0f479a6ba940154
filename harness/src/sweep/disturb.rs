//! Runs plans that passed again, under conditions that real jobs bring.

use super::coverage::Kind;
use super::{Effort, LARGE_BYTES, Sweeper, plans};
use crate::judge::Failed;
use crate::{Anomaly, Error, Plan};
use splitcheck_oracles::Injection;
use std::collections::HashSet;

impl Sweeper<'_> {
    /// Runs plans that passed again: backwards, with short reads and with small buffers.
    pub(super) fn disturb(&mut self) -> Result<(), Error> {
        let (trial, effort) = (self.trial, Effort::for_origin(self.trial, self.origin));
        let sample = self.sample_of_passed(effort);
        let repeated = &sample[..sample.len().min(4)];
        let readings = trial.runner.read_plans(repeated, Injection::default(), true)?;
        let unsteady = trial.judge(repeated, &readings, Injection::default())?.into_iter().flatten();
        self.failed.extend(unsteady.map(|each| Failed { symptom: Anomaly::Unstable, exception: None, ..each }));
        if !trial.subject().injectable || trial.survey.facts.decoded_bytes > LARGE_BYTES {
            return Ok(());
        }
        let (short, buffer) = (
            |most| Injection { short_reads: Some(most), buffer: None },
            |size| Injection { short_reads: None, buffer: Some(size) },
        );
        let injections = match trial.survey.facts.decoded_bytes {
            0..=4096 => vec![short(1), short(3), buffer(4)],
            4097..=262_144 => vec![short(61), buffer(509)],
            _ => vec![short(4093)],
        };
        for injection in injections {
            let unsplit = trial.runner.read_plans(&[Plan::Unsplit], injection, false)?;
            // A reader may insist on a larger buffer.
            if injection.buffer.is_some()
                && unsplit[0].digest.count == 0
                && unsplit[0].failure.as_ref().is_some_and(|failure| failure.anomaly == Anomaly::Error)
            {
                continue;
            }
            self.swept.coverage.add(if injection.buffer.is_some() { Kind::SmallBuffers } else { Kind::ShortReads });
            let failures = self.failed.len();
            self.account(vec![Plan::Unsplit], &unsplit, injection)?;
            if self.failed.len() == failures {
                self.account(sample.clone(), &trial.runner.read_plans(&sample, injection, false)?, injection)?;
            }
        }
        Ok(())
    }

    /// Single cuts, likeliest first, or sizes where there are none.
    fn sample_of_passed(&self, effort: Effort) -> Vec<Plan> {
        let passed: HashSet<_> = self.passed.iter().collect();
        let most = (effort.reads as usize / 12).min(200);
        let spots = plans::spots(self.trial).take(4 * most).filter_map(|spot| self.trial.probe(&[spot.cut]));
        let singles: Vec<_> = spots.filter(|plan| passed.contains(plan)).take(most).collect();
        if !singles.is_empty() || effort.pass > effort.reads / 8 {
            return singles;
        }
        let sizes: Vec<_> = self.passed.iter().filter(|plan| matches!(plan, Plan::Size(_))).collect();
        sizes.iter().rev().step_by(sizes.len() / 8 + 1).map(|plan| (*plan).clone()).collect()
    }
}
