//! What a long run is doing, and each finding as it is confirmed. All of it goes to standard error, so that
//! standard output is the same in every run.

use crate::output::style;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use splitcheck::driver::Event;
use splitcheck::oracles::text::printable;
use splitcheck::reports::text::{self, Style};
use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// A run that is over sooner than this shows nothing but its results.
const QUIET_START: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
/// Where there is no terminal to redraw, as in a CI log, a line comes this often.
const LINE_PERIOD: Duration = Duration::from_secs(10);

static PROGRESS: LazyLock<Mutex<Progress>> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("the template is valid");
    let (lines, sweeping, stage, is_over) = Default::default();
    let bar = ProgressBar::hidden().with_style(style);
    Mutex::new(Progress { bar, lines, sweeping, stage, last_line: Instant::now(), is_over })
});

struct Progress {
    bar: ProgressBar,
    /// What is yet to be printed.
    lines: String,
    /// How far the sweep has come.
    sweeping: String,
    /// What else goes on.
    stage: String,
    last_line: Instant,
    is_over: bool,
}

fn progress() -> MutexGuard<'static, Progress> {
    PROGRESS.lock().expect("no holder panics")
}

/// Shows progress from now until [`finish`].
pub fn start() {
    progress().stage = "working".into();
    if log::set_logger(&Installs).is_ok() {
        log::set_max_level(log::LevelFilter::Info);
    }
    std::thread::spawn(|| {
        std::thread::sleep(QUIET_START);
        while progress().show() {
            std::thread::sleep(TICK);
        }
    });
}

pub fn finish() {
    let mut progress = progress();
    progress.is_over = true;
    progress.bar.finish_and_clear();
}

pub fn watch(event: Event) {
    let mut progress = progress();
    match event {
        Event::Swept { done, total, .. } => {
            progress.sweeping = format!("{done} of {total} cases swept");
            progress.stage.clear();
        }
        Event::Shrinking(case) => progress.stage = format!("shrinking a failure in {}", printable(case)),
        Event::Found(finding) => {
            let style = Style { colour: false, width: style().width.saturating_sub("found: ".len()), ..style() };
            progress.lines += &format!("found: {}", text::brief(finding, style));
            progress.stage.clear();
        }
    }
}

impl Progress {
    /// Returns whether there may be more to show.
    fn show(&mut self) -> bool {
        if self.is_over {
            return false;
        }
        let parts = [&self.sweeping[..], &self.stage].into_iter().filter(|part| !part.is_empty());
        let message = Vec::from_iter(parts).join(", ");
        if io::stderr().is_terminal() {
            if self.bar.is_hidden() {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.set_message(message);
            self.bar.tick();
        } else if self.last_line.elapsed() > LINE_PERIOD {
            self.lines += &format!("splitcheck: {message}\n");
        }
        if !self.lines.is_empty() {
            // Progress is no result, so the run goes on if it cannot be shown.
            let _ = self.bar.suspend(|| io::stderr().write_all(self.lines.as_bytes()));
            (self.lines, self.last_line) = (String::new(), Instant::now());
        }
        true
    }
}

/// The engines log what they install, which can take minutes.
struct Installs;

impl log::Log for Installs {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("splitcheck_engines")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let mut progress = progress();
            progress.stage = printable(&record.args().to_string());
            progress.lines += &format!("splitcheck: {}\n", printable(&record.args().to_string()));
        }
    }

    fn flush(&self) {}
}
