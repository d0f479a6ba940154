//! A child process that can never block us: its output is awaited for a limited time, and its
//! whole process group ends when it is dropped.

use crate::Settings;
use splitcheck::driver::{Leftover, Listed, check_interrupt, io_meter, listed};
use splitcheck::{Anomaly, Error, Failure};
use splitcheck_oracles::text::printable;
use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How often a wait looks up to see whether the run was interrupted.
pub(crate) const TICK: Duration = Duration::from_millis(20);
const CHUNK: usize = 64 * 1024;
const CHUNKS_IN_FLIGHT: usize = 32;
const STDERR_TAIL: usize = 4096;

/// Why a child can be asked nothing more.
#[derive(Debug)]
pub(crate) enum Break {
    /// It wrote nothing for as long as it was allowed.
    Silent,
    /// It closed its output.
    Ended,
    /// It did something that is held against the read in progress.
    Failed(Failure),
    /// The whole check is over.
    Fatal(Error),
}

impl Break {
    pub fn endless() -> Self {
        Self::Failed(Failure::new(Anomaly::Hang, "", "it never stops returning records"))
    }
}

impl From<Error> for Break {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

pub(crate) struct Process {
    child: Listed<Child>,
    status: Option<ExitStatus>,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    buffer: Vec<u8>,
    consumed: usize,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_pump: JoinHandle<()>,
    /// How long it may stay silent.
    pub limit: Duration,
    /// The longest silence that it has ended by writing.
    pub longest_silence: Duration,
    /// What [`Self::bytes_read`] said before the requests that it is now answering.
    pub bytes_read_before: Option<u64>,
}

/// Splits a user's command into words as a shell would, without running one.
pub(crate) fn words(command: &str) -> Result<Vec<String>, Error> {
    match shlex::split(command) {
        Some(words) if !words.is_empty() => Ok(words),
        Some(_) => Err(Error::Setup("the command is empty; write it after the colon".into())),
        None => Err(Error::Setup(format!("a quote is left open in the command `{}`", printable(command)))),
    }
}

/// A command that runs in the settings' folder.
pub(crate) fn command(program: impl AsRef<OsStr>, settings: &Settings) -> Command {
    let mut command = Command::new(program);
    if let Some(folder) = settings.folder.as_ref().filter(|folder| !folder.as_os_str().is_empty()) {
        command.current_dir(folder);
    }
    command
}

/// Runs a tool to its end. Returns whether it succeeded, and its output followed by the tail of
/// its errors if not. `remedy` says what to do if the tool is missing.
pub fn run(command: &mut Command, remedy: &str) -> Result<Result<String, String>, Error> {
    let mut process = Process::start(command, Duration::MAX, remedy)?;
    process.close_input();
    let status = loop {
        match process.read_more() {
            Ok(()) => {}
            Err(Break::Fatal(error)) => return Err(error),
            Err(_) => break process.exit_status(),
        }
    };
    check_interrupt()?;
    let output = String::from_utf8_lossy(process.unread()).into_owned();
    Ok(if status.is_ok_and(|status| status.success()) { Ok(output) } else { Err(output + &process.stderr()) })
}

impl Process {
    /// `remedy` says what to do if the command cannot start.
    pub fn start(command: &mut Command, limit: Duration, remedy: &str) -> Result<Self, Error> {
        // In a process group of its own, all that it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let spawned = listed(|| command.spawn(), |child| Leftover::Running(child.id(), end_group));
        let mut child = spawned.map_err(|cause| {
            let program = printable(&command.get_program().to_string_lossy());
            Error::Setup(format!("cannot run `{program}`: {cause}; {remedy}"))
        })?;
        let (Some(mut stdin), Some(stdout), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three were piped")
        };

        let (input, requests) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || requests.iter().try_for_each(|bytes| stdin.write_all(&bytes)));
        let (chunks, output) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
        thread::spawn(move || pump(stdout, |chunk| chunks.send(chunk.to_vec()).is_ok()));
        let stderr = Arc::new(Mutex::new(Vec::new()));
        let tail = Arc::clone(&stderr);
        let stderr_pump = thread::spawn(move || {
            pump(errors, |chunk| {
                let mut tail = tail.lock().expect("no holder panics");
                tail.extend_from_slice(chunk);
                let excess = tail.len().saturating_sub(STDERR_TAIL);
                tail.drain(..excess);
                true
            })
        });
        Ok(Self {
            child,
            status: None,
            input: Some(input),
            output,
            buffer: Vec::new(),
            consumed: 0,
            stderr,
            stderr_pump,
            limit,
            longest_silence: Duration::ZERO,
            bytes_read_before: None,
        })
    }

    /// Queues bytes for its standard input. If it has died, the next read says so.
    pub fn send(&self, bytes: Vec<u8>) {
        if let Some(input) = &self.input {
            let _ = input.send(bytes);
        }
    }

    /// The bytes that it and its own children have read, where the system counts them.
    pub fn bytes_read(&self) -> Option<u64> {
        let is_member = |process: &String| {
            let status = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
            // The command's name, in brackets, is followed by its state, its parent and its group.
            status.rsplit_once(") ").and_then(|(_, fields)| fields.split(' ').nth(2)?.parse().ok())
                == Some(self.child.id())
        };
        let names = std::fs::read_dir("/proc").ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let members = names.filter(|name| name.parse::<u32>().is_ok()).filter(is_member);
        members.filter_map(|name| io_meter::bytes_read(&name)).reduce(|a, b| a + b)
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// The output that has arrived and not been taken.
    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.consumed..]
    }

    /// The next `length` bytes of output.
    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&[u8], Break> {
        while self.unread().len() < length {
            self.read_more()?;
        }
        self.consumed += length;
        Ok(&self.buffer[self.consumed - length..self.consumed])
    }

    /// Waits for [`Self::unread`] to grow.
    pub fn read_more(&mut self) -> Result<(), Break> {
        let since = Instant::now();
        // Counting ticks, not the clock, keeps a suspended machine from looking like a hang.
        let mut waited = Duration::ZERO;
        let chunk = loop {
            check_interrupt()?;
            match self.output.recv_timeout(TICK) {
                Ok(chunk) => break chunk,
                Err(RecvTimeoutError::Disconnected) => return Err(Break::Ended),
                Err(RecvTimeoutError::Timeout) if waited >= self.limit => return Err(Break::Silent),
                Err(RecvTimeoutError::Timeout) => waited += TICK,
            }
            self.reap();
        };
        self.longest_silence = self.longest_silence.max(since.elapsed());
        self.buffer.drain(..std::mem::take(&mut self.consumed));
        self.buffer.extend_from_slice(&chunk);
        Ok(())
    }

    /// Waits, within the limit, for a process that has closed its output to exit.
    pub fn exit_status(&mut self) -> Result<ExitStatus, Break> {
        let since = Instant::now();
        loop {
            if let Some(status) = self.reap() {
                return Ok(status);
            }
            check_interrupt()?;
            if since.elapsed() > self.limit {
                return Err(Break::Silent);
            }
            thread::sleep((since.elapsed() / 4).clamp(Duration::from_micros(50), TICK));
        }
    }

    /// Ends it, and returns the last of what it wrote to standard error.
    pub fn stderr(&mut self) -> String {
        self.end();
        // A process that left the group may hold the pipe open for ever.
        let since = Instant::now();
        while !self.stderr_pump.is_finished() && since.elapsed() < 10 * TICK {
            thread::sleep(Duration::from_micros(200));
        }
        String::from_utf8_lossy(&self.stderr.lock().expect("no holder panics")).into_owned()
    }

    /// `cause`, followed by the last lines of its standard error. This ends it.
    pub fn last_words(&mut self, cause: impl ToString) -> String {
        let stderr = self.stderr();
        // Stack frames would crowd out the line that names the trouble.
        let said = stderr.lines().filter(|line| !line.is_empty() && !line.starts_with(char::is_whitespace));
        let mut lines: Vec<_> = said.rev().take(3).collect();
        lines.reverse();
        if lines.is_empty() { cause.to_string() } else { format!("{}: {}", cause.to_string(), lines.join(" | ")) }
    }

    /// Notices an exit, and then ends what the child left behind, which may hold its output open.
    fn reap(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            self.status = Some(self.child.try_wait().ok()??);
            kill_group(self.child.id());
        }
        self.status
    }

    fn end(&mut self) {
        if self.status.is_none() {
            kill_group(self.child.id());
            let _ = self.child.kill();
            self.status = self.child.wait().ok();
        }
    }
}

/// Without process groups, children share our console, and Ctrl-C reaches them directly.
fn kill_group(_leader: u32) {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(_leader as i32), nix::sys::signal::SIGKILL);
}

/// Ends a child in place of the thread that owns it.
fn end_group(leader: u32) {
    kill_group(leader);
    #[cfg(unix)]
    let _ = nix::sys::wait::waitpid(nix::unistd::Pid::from_raw(leader as i32), None);
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// Passes on what arrives, until the pipe closes or `deliver` declines.
fn pump(mut pipe: impl Read, mut deliver: impl FnMut(&[u8]) -> bool) {
    let mut chunk = vec![0; CHUNK];
    loop {
        match pipe.read(&mut chunk) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Ok(length @ 1..) if deliver(&chunk[..length]) => {}
            _ => return,
        }
    }
}
