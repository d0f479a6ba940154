//! `splitcheck loadtb`.

use crate::signals;
use anyhow::{Context, Result, bail};
use clap::Args;
use splitcheck::Error;
use splitcheck::corpora::Random;
use splitcheck::corpora::formats::streaming;
use splitcheck::driver::{IfExists, write_whole};
use splitcheck::oracles::Outcome;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter};
use std::path::PathBuf;

/// Copy typed bytes from standard input into a new SequenceFile, as Hadoop streaming's loadtb does
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  splitcheck loadtb records.seq < records.tb")]
pub struct Loadtb {
    /// The file to create; it must not exist
    path: PathBuf,
    /// The sync marker, as 32 hex digits, for output that can be repeated [default: random]
    #[arg(long, value_name = "HEX", value_parser = |text: &str| <[u8; 16] as hex::FromHex>::from_hex(text))]
    marker: Option<[u8; 16]>,
}

impl Loadtb {
    pub fn run(self) -> Result<Outcome> {
        let name = self.path.display();
        if self.path.symlink_metadata().is_ok() {
            bail!("{name} already exists");
        }
        let marker = self.marker.unwrap_or_else(|| Random::new("loadtb", RandomState::new().hash_one(())).array());
        write_whole(&self.path, IfExists::Fail, |file, _| {
            streaming::load(io::stdin().lock(), marker, BufWriter::new(file))?;
            // Ctrl-C also ends the command that feeds this one, which looks like the end of the input.
            if signals::received() { Err(io::Error::other(Error::Interrupted)) } else { Ok(()) }
        })
        .with_context(|| format!("cannot load standard input into {name}"))?;
        Ok(Outcome::Holds)
    }
}
