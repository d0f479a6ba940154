//! `splitcheck compare`.

use crate::flags::Common;
use crate::output::Reports;
use anyhow::Result;
use clap::Args;
use splitcheck::driver;
use splitcheck::oracles::Outcome;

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
        let reports = Reports::new(&self.common.report, &self.common.inputs([&self.a, &self.b], &config))?;
        let in_hadoop = |name: &str| driver::is_hadoop(config.spec(name));
        let side = |name: &str, other: &str| {
            let mut common = self.common.clone();
            // Beside a subject of another kind, a class can only be meant for Hadoop.
            common.flags.input_format.take_if(|_| !in_hadoop(name) && in_hadoop(other));
            if !driver::takes_packages(config.spec(name)) && driver::takes_packages(config.spec(other)) {
                common.flags.packages.clear();
            }
            common.target(name, &config)
        };
        let targets = [side(&self.a, &self.b)?, side(&self.b, &self.a)?];
        reports.deliver(&driver::compare(&targets)?)
    }
}
