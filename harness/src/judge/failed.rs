//! A plan that went wrong, and a hash of how.

use super::{Reading, Trial};
use crate::{Anomaly, Error, Plan};
use splitcheck_oracles::{Digest, Injection};

#[derive(Clone, Debug)]
pub(crate) struct Failed {
    pub plan: Plan,
    pub injection: Injection,
    /// The anomaly, as far as digests can tell.
    pub symptom: Anomaly,
    pub exception: Option<String>,
    /// A hash of the plan and what it returned.
    pub output: u64,
}

impl Trial<'_> {
    pub(super) fn failed(
        &self,
        plan: &Plan,
        injection: Injection,
        symptom: Anomaly,
        reading: &Reading,
    ) -> Result<Failed, Error> {
        let exception =
            reading.failure.as_ref().filter(|_| symptom == Anomaly::Error).map(|failure| failure.class.clone());
        let returned = match &exception {
            Some(class) => Digest::of_bytes(class.as_bytes()),
            None if symptom.is_hang_or_crash() => 0,
            None => self.to_store(&reading.digest, self.rules_for(reading))?,
        };
        let injected = [injection.short_reads, injection.buffer].map(|size| size.map_or(0, u64::from));
        let output = Digest::of_words([reading.layout, returned].into_iter().chain(injected));
        Ok(Failed {
            plan: plan.clone(),
            injection,
            symptom,
            exception: exception.filter(|class| !class.is_empty()),
            output,
        })
    }
}
