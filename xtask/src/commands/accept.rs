//! `splitcheck accept`.

use crate::config::Config;
use crate::inputs::Inputs;
use crate::output::print;
use anyhow::Result;
use clap::Args;
use splitcheck::oracles::Outcome;
use splitcheck::oracles::text::printable;
use std::path::PathBuf;

/// Make pending findings known ones, so that the gate passes while they fail in the same way
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  splitcheck accept && git add splitcheck-snapshots")]
pub struct Accept {
    /// The folder of snapshots [default: splitcheck-snapshots]
    #[arg(long, value_name = "DIR")]
    snapshots: Option<PathBuf>,
    /// The file that names that folder [default: splitcheck.toml, if there is one]
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
}

impl Accept {
    pub fn run(self) -> Result<Outcome> {
        let config = Config::load(self.config.as_deref())?;
        let folder = config.snapshots(self.snapshots.as_deref());
        Inputs::of(&config).check_snapshots(&folder)?;
        let accepted = splitcheck::driver::accept(&folder)?;
        let mut lines: Vec<_> = accepted.iter().map(|path| format!("accepted {}", path.display())).collect();
        lines.extend(lines.is_empty().then(|| format!("nothing is pending in {}", folder.display())));
        let renewed = splitcheck::driver::renew_headers(&folder)?;
        lines.extend(renewed.iter().map(|path| format!("renewed the header of {}", path.display())));
        print(&lines.iter().map(|line| printable(line) + "\n").collect::<String>())?;
        Ok(Outcome::Holds)
    }
}
