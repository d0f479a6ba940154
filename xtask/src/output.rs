//! Where results and errors go.

use crate::inputs::Inputs;
use crate::progress;
use anyhow::{Context, Result, anyhow};
use splitcheck::driver::write_atomically;
use splitcheck::oracles::text::printable;
use splitcheck::oracles::{Outcome, Results};
use splitcheck::reports::Format;
use splitcheck::reports::text::{self, Style};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// A report in any format has one of these in its first kilobyte.
const REPORT_MARKS: [&str; 4] =
    [",\n  \"request\": \"", "<testsuites name=\"splitcheck\"", "## splitcheck\n\n**", "<title>splitcheck: "];

pub fn style() -> Style {
    let width = terminal_size::terminal_size_of(io::stdout()).map_or(usize::MAX, |(width, _)| width.0.into());
    Style {
        width: width.min(Style::default().width),
        colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
        verbose: false,
    }
}

/// A reader that has closed the pipe has seen enough, and the exit code still counts.
pub fn print(text: &str) -> Result<()> {
    progress::finish();
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(cause).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

pub fn complain(error: &anyhow::Error) {
    let lines: Vec<_> = format!("{error:#}").lines().map(printable).collect();
    // There is nowhere left to report a failure to write this.
    let _ = writeln!(io::stderr(), "splitcheck: {}", lines.join("\n"));
}

/// The report files that were asked for. Their formats and places are checked before any work is done.
#[derive(Clone)]
pub struct Reports {
    files: Vec<(PathBuf, Format)>,
    pub style: Style,
}

impl Reports {
    pub fn new(paths: &[PathBuf], inputs: &Inputs, verbose: bool) -> Result<Self> {
        let checked = |path: &PathBuf| {
            let format = Format::of(path).map_err(|cause| anyhow!(cause))?;
            inputs.check_output(path, is_report).map(|()| (path.clone(), format))
        };
        Ok(Self { files: paths.iter().map(checked).collect::<Result<_>>()?, style: Style { verbose, ..style() } })
    }

    /// Prints the results and writes every report.
    pub fn deliver(&self, results: &Results) -> Result<Outcome> {
        self.deliver_as(results, &text::report(results, self.style))
    }

    pub fn deliver_as(&self, results: &Results, text: &str) -> Result<Outcome> {
        let printed = print(text);
        let written: Vec<_> =
            self.files.iter().map(|(path, format)| write_atomically(path, format.render(results).as_bytes())).collect();
        written.into_iter().collect::<Result<(), _>>()?;
        printed.map(|()| results.outcome())
    }
}

/// Whether the file is the report of an earlier run, which a new one is expected to replace.
fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && std::fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok()
        && REPORT_MARKS.iter().any(|mark| String::from_utf8_lossy(&start).contains(mark))
}
