//! `exec:COMMAND`: a process for each read, whose output lines are the records.

use crate::Settings;
use crate::process::{self, Break, Process};
use crate::timeouts::{Timeouts, most_pieces, silence};
use splitcheck::driver::io_meter;
use splitcheck::{
    Anomaly, BatchReader, Declaration, Error, Failure, Input, Job, Key, Pace, Sink, Split, Subject, WholeJobs,
};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// A whole job says on standard error how many pieces it read, or that it declines its size.
const PIECES: &str = "splitcheck-pieces ";
const DECLINED: &str = "splitcheck-declined";
/// Runs a command and then prints what the system has counted for it, which is gone once it has exited.
const METERED: &str = r#""$@"; status=$?; cat /proc/$$/io >&2; exit $status"#;

struct Exec {
    words: Vec<String>,
    settings: Settings,
    timeouts: Timeouts,
    whole_jobs: bool,
}

pub(crate) fn open(spec: &str, command: &str, settings: &Settings) -> Result<Subject, Error> {
    let words = process::words(command)?;
    let has = |placeholder| words.iter().any(|word| word.contains(placeholder));
    let (start, end, whole_jobs) = (has("{start}"), has("{end}") || has("{length}"), has("{size}"));
    if !has("{file}") || (start, end) != (!whole_jobs, !whole_jobs) {
        let advice = "an exec command needs {file}, and either {start} with {end} or {length}, or else {size} alone";
        return Err(Error::Setup(advice.into()));
    }
    let exec = Exec {
        words,
        settings: settings.clone(),
        timeouts: Timeouts::new(settings.timeout, Pace::Process),
        whole_jobs,
    };
    let declaration = Declaration { pace: Some(Pace::Process), injectable: Some(false), ..Declaration::default() };
    let subject = Subject::new(spec, exec).with_declaration(declaration);
    Ok(if whole_jobs { subject.with_splitter(WholeJobs) } else { subject })
}

impl Exec {
    fn command(&self, job: Job, path: &Path, numbers: &[(&str, u64)]) -> Command {
        let words = self.words.iter().map(|word| {
            let word =
                numbers.iter().fold(word.clone(), |word, (name, number)| word.replace(name, &number.to_string()));
            // The path goes in last, so that braces in it stay as they are.
            word.split("{file}").map(OsString::from).collect::<Vec<_>>().join(path.as_os_str())
        });
        let shell = ["sh", "-c", METERED, "sh"]
            .map(OsString::from)
            .into_iter()
            .filter(|_| job.is_metered() && cfg!(target_os = "linux"));
        let mut words = shell.chain(words);
        let mut command = process::command(words.next().expect("a command is never empty"), &self.settings);
        command.args(words);
        command
    }

    fn commands(&self, job: Job, split: &Split) -> Result<Vec<Command>, Error> {
        if self.whole_jobs {
            return Ok(vec![self.command(job, &job.staged.path(0)?, &[("{size}", WholeJobs::size(split))])]);
        }
        let command = |extent: &splitcheck::Extent| {
            let range = extent.range;
            let numbers = [("{start}", range.start), ("{end}", range.end), ("{length}", range.len())];
            Ok(self.command(job, &job.staged.path(extent.file)?, &numbers))
        };
        split.extents().iter().map(command).collect()
    }

    /// Runs `command`, and again with more time if it stays silent. Returns its hang or crash.
    fn run(&self, job: Job, pieces: u64, command: &mut Command, sink: &mut Sink) -> Result<Option<Failure>, Error> {
        let before = sink.clone();
        let mut retry = false;
        loop {
            let mut child =
                Process::start(command, self.timeouts.limit(job.input(), pieces, retry), "check the command")?;
            child.close_input();
            match lines(&mut child, sink) {
                Err(Break::Fatal(error)) => return Err(error),
                Err(Break::Failed(failure)) => {
                    sink.took(Some(0), job.is_metered().then(|| child.bytes_read()).flatten());
                    return Ok(Some(failure));
                }
                Err(_) if retry || self.timeouts.is_one_proof(job) => {
                    self.timeouts.hung();
                    return Ok(Some(silence()));
                }
                Err(_) => (*sink, retry) = (before.clone(), true),
                Ok(()) => {
                    self.timeouts.answered_after(child.longest_silence);
                    return Ok(None);
                }
            }
        }
    }
}

fn lines(child: &mut Process, sink: &mut Sink) -> Result<(), Break> {
    let push = |sink: &mut Sink, line: &[u8]| sink.try_push(Key::None, line).then_some(()).ok_or_else(Break::endless);
    let mut searched = 0;
    loop {
        if let Some(end) = memchr::memchr(b'\n', &child.unread()[searched..]) {
            let length = std::mem::take(&mut searched) + end;
            push(sink, &child.take(length + 1)?[..length])?;
            continue;
        }
        searched = child.unread().len();
        if searched as u64 > sink.room() {
            return Err(Break::endless());
        }
        match child.read_more() {
            Err(Break::Ended) => break,
            other => other?,
        }
    }
    if searched > 0 {
        push(sink, child.unread())?;
    }
    let status = child.exit_status()?;
    let stderr = child.stderr();
    let pieces = stderr.lines().rev().find_map(|line| line.strip_prefix(PIECES)?.trim().parse().ok());
    sink.set_pieces(pieces.unwrap_or(0));
    sink.took(Some(0), io_meter::parse(&stderr));
    if let Some(message) = stderr.lines().find_map(|line| line.strip_prefix(DECLINED)) {
        sink.fail(Failure::declined(message.trim()));
    } else if !status.success() {
        let anomaly = if status.code().is_some() { Anomaly::Error } else { Anomaly::Crash };
        sink.fail(Failure::new(anomaly, status.to_string(), child.last_words("the command failed")));
    }
    Ok(())
}

impl BatchReader for Exec {
    /// A command has one `{file}`.
    fn takes(&self, input: &Input) -> bool {
        !self.whole_jobs || input.files.len() == 1
    }

    fn read_batch(&self, job: Job, splits: &[Split], sinks: &mut [Sink]) -> Result<(), Error> {
        for (index, split) in splits.iter().enumerate() {
            let pieces = if self.whole_jobs { most_pieces(job.input(), split) } else { 1 };
            for mut command in self.commands(job, split)? {
                if let Some(failure) = self.run(job, pieces, &mut command, &mut sinks[index])? {
                    Sink::abandon(&mut sinks[index..], failure);
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
