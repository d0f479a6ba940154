//! The long-lived children of one adapter. Each serves one batch at a time, so there are as many
//! as there are busy workers.

use super::wire;
use crate::Settings;
use crate::process::{Break, Process};
use crate::timeouts::Timeouts;
use splitcheck::driver::{Listed, temporary_folder};
use splitcheck::{Error, FreshProcess, Pace};
use splitcheck_oracles::Injection;
use splitcheck_oracles::text::printable;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

/// The input, reader and injection that a child has open.
pub(super) type Opened = (u64, u64, Injection);

pub(super) struct Child {
    pub process: Process,
    pub opened: Option<Opened>,
    declaration: Vec<u8>,
    /// The fresh process that it is, if it is not for any input.
    kept_for: Option<Weak<()>>,
    /// Its temporary folder. It follows `process`, so that it is removed after that has ended.
    _scratch: Listed<tempfile::TempDir>,
}

pub(super) struct Pool {
    name: String,
    command: Box<dyn Fn() -> Result<Command, Error> + Send + Sync>,
    pub timeouts: Timeouts,
    /// Whether a read has been seen to end its child. Pipelining would then cost a second start for each death.
    pub dies: AtomicBool,
    idle: Mutex<Vec<Child>>,
}

impl Pool {
    /// Starts nothing yet. `command` is called for each child, so it may install what it needs.
    pub fn new(
        name: &str,
        settings: &Settings,
        pace: Pace,
        command: impl Fn() -> Result<Command, Error> + Send + Sync + 'static,
    ) -> Arc<Self> {
        let timeouts = Timeouts::new(settings.timeout, pace);
        Arc::new(Self {
            name: name.into(),
            command: Box::new(command),
            timeouts,
            dies: false.into(),
            idle: Mutex::default(),
        })
    }

    /// The JSON of the adapter's greeting. `with_spare` starts a second worker's child meanwhile, to be
    /// ready as soon as the first.
    pub fn greeting(&self, with_spare: bool) -> Result<Vec<u8>, Error> {
        let wants_spare = with_spare && rayon::current_num_threads() > 1;
        let (child, spare) = rayon::join(|| self.take(None, None), || wants_spare.then(|| self.start(None)));
        spare.into_iter().flatten().for_each(|spare| self.give_back(spare));
        let child = child?;
        let declaration = child.declaration.clone();
        self.give_back(child);
        Ok(declaration)
    }

    /// An idle child that is kept for `process`, for choice one that has `wanted` open, or else a new one.
    pub fn take(&self, wanted: Option<Opened>, process: Option<&FreshProcess>) -> Result<Child, Error> {
        let mut idle = self.idle();
        idle.retain(|child| child.kept_for.as_ref().is_none_or(|process| process.strong_count() > 0));
        let fit = (0..idle.len())
            .filter(|index| idle[*index].kept_for.as_ref().map(Weak::as_ptr) == process.map(Arc::as_ptr));
        match fit.max_by_key(|index| idle[*index].opened == wanted) {
            Some(index) => Ok(idle.remove(index)),
            None => {
                drop(idle);
                self.start(process)
            }
        }
    }

    pub fn give_back(&self, child: Child) {
        self.idle().push(child);
    }

    pub fn start(&self, kept_for: Option<&FreshProcess>) -> Result<Child, Error> {
        // A child is killed, never asked to leave, so it cannot remove its own temporary files.
        let scratch = temporary_folder().map_err(Error::at(&std::env::temp_dir()))?;
        let mut command = (self.command)()?;
        command.env("TMPDIR", scratch.path());
        let mut process = Process::start(&mut command, self.timeouts.start_limit(), "check the command")?;
        let declaration = wire::greeting(&mut process).map_err(|cause| match cause {
            Break::Fatal(error) => error,
            Break::Failed(failure) => self.unusable(&failure.message),
            Break::Silent => self.unusable(&process.last_words("it sent no greeting in time")),
            Break::Ended => self.unusable(&process.last_words("it ended before its greeting")),
        })?;
        process.longest_silence = Duration::ZERO;
        Ok(Child { process, opened: None, declaration, kept_for: kept_for.map(Arc::downgrade), _scratch: scratch })
    }

    fn unusable(&self, cause: &str) -> Error {
        Error::Setup(printable(&format!("cannot start {}: {cause}", self.name)))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Child>> {
        self.idle.lock().expect("no holder panics")
    }
}
