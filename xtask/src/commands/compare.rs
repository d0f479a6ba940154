//! `splitcheck compare`.

use crate::flags::Common;
use crate::output::Reports;
use anyhow::Result;
use clap::Args;
use splitcheck::driver;
use splitcheck::oracles::Outcome;
use splitcheck_engines::Engine;

/// Run the same plans on two subjects, and say where records or ownership differ
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  splitcheck compare hadoop:3.3.4 hadoop:3.5.0 --corpus bzip2")]
pub struct Compare {
    /// A subject, as for `check`
    a: String,
    /// Another
    b: String,
    #[command(flatten)]
    common: Common,
}

impl Compare {
    pub fn run(self) -> Result<Outcome> {
        let config = self.common.start()?;
        let reports =
            Reports::new(&self.common.report, &self.common.inputs([&self.a, &self.b], &config), self.common.verbose)?;
        let side = |name: &str, other: &str| {
            let (mut common, own, others) =
                (self.common.clone(), Engine::of(config.spec(name))?, Engine::of(config.spec(other))?);
            // A flag that only the other subject takes can only be meant for that.
            common
                .flags
                .input_format
                .take_if(|_| !own.is_some_and(Engine::takes_classes) && others.is_some_and(Engine::takes_classes));
            if own.is_none() && others.is_some() {
                common.flags.packages.clear();
            }
            common.target(name, &config)
        };
        let targets = [side(&self.a, &self.b)?, side(&self.b, &self.a)?];
        reports.deliver(&driver::compare(&targets)?)
    }
}
