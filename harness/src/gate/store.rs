//! The snapshot folder: file names, insta's envelope, and pending files.

use crate::error::Error;
use crate::leftovers::write_atomically;
use crate::run::Target;
use splitcheck_oracles::Digest;
use splitcheck_oracles::text::slug;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(super) const ACCEPTED: &str = ".snap";
pub(super) const PENDING: &str = ".snap.new";
const MAX_SNAPSHOT_BYTES: u64 = 512 << 20;
/// With its suffix, a file's name stays within the 255 bytes that file systems allow.
const MAX_PREFIX: usize = 84;
const MAX_NAME: usize = 160;
/// `cargo insta test --unreferenced=delete` deletes each file that no test refers to and whose header
/// starts with `source`. `description` is a key that insta keeps when it accepts a file.
const HEADER: &str = "---\ndescription: written by splitcheck\n---\n";
/// How the files of splitcheck 0.1.0 start, as written and as Git may check them out on Windows.
const OLD_HEADERS: [&str; 2] = ["---\nsource: splitcheck\n---\n", "---\r\nsource: splitcheck\r\n---\r\n"];

/// How the names of one subject's files start.
pub(super) fn prefix(target: &Target) -> String {
    let subject = &format!("{}-{}", target.name(), target.qualifier);
    let plain = slug(subject);
    // A command can be long, and two can differ only in what a file name cannot hold.
    if plain.len() > MAX_PREFIX || subject.contains(|c: char| !c.is_ascii_alphanumeric() && !".:-".contains(c)) {
        format!("{}-{:08x}__", &plain[..plain.len().min(40)], Digest::of_bytes(subject.as_bytes()) as u32)
    } else {
        format!("{plain}__")
    }
}

pub(super) fn accepted_path(folder: &Path, target: &Target, name: &str) -> PathBuf {
    folder.join(format!("{}{}{ACCEPTED}", prefix(target), &name[..name.len().min(MAX_NAME)]))
}

pub(super) fn pending_path(accepted: &Path) -> PathBuf {
    accepted.with_extension(&PENDING[1..])
}

/// The accepted snapshots and pins in `folder`, sorted.
pub fn accepted_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    list(folder, "", ACCEPTED)
}

/// The pending ones.
pub fn pending_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    list(folder, "", PENDING)
}

/// The files whose names start with `prefix` and end with `suffix`, sorted.
pub(super) fn list(folder: &Path, prefix: &str, suffix: &str) -> Result<Vec<PathBuf>, Error> {
    let entries = match std::fs::read_dir(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(Error::at(folder))?,
    };
    let wanted = |name: &str| name.starts_with(prefix) && name.ends_with(suffix);
    let mut paths: Vec<_> = entries
        .iter()
        .filter(|entry| entry.file_name().to_str().is_some_and(wanted))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    Ok(paths)
}

/// The text below insta's header. The header's lines stay, blank, so that errors name the right line.
pub(super) fn read_body(path: &Path) -> Result<String, Error> {
    let read = || {
        let file = std::fs::File::open(path)?;
        if file.metadata()?.len() > MAX_SNAPSHOT_BYTES {
            return Err(io::Error::other("too large to be a snapshot"));
        }
        let text = io::read_to_string(file.take(MAX_SNAPSHOT_BYTES))?;
        let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
        let is_rule = |line: &&str| line.trim_end() == "---";
        match lines.iter().skip(1).position(is_rule).filter(|_| is_rule(&lines[0])) {
            Some(inside) => Ok("\n".repeat(inside + 2) + &lines[inside + 2..].join("\n")),
            None => Err(io::Error::other("not a snapshot: it lacks the header between two --- lines")),
        }
    };
    read().map_err(Error::at(path))
}

/// Writes a snapshot so that no reader ever sees part of it.
pub(super) fn write(path: &Path, body: &str) -> Result<(), Error> {
    write_atomically(path, format!("{HEADER}{}\n", body.trim_end()).as_bytes())
}

/// The accepted files in `folder` that `cargo insta` would delete as unreferenced.
pub fn with_old_header(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_old = |path: &PathBuf| {
        let mut start = Vec::new();
        // Whoever loads the file reports that it cannot be read.
        let _ = std::fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
        OLD_HEADERS.iter().any(|header| start.starts_with(header.as_bytes()))
    };
    Ok(accepted_in(folder)?.into_iter().filter(is_old).collect())
}

/// Gives those files today's header, changes nothing else in them, and returns their paths.
pub fn renew_headers(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let key = |header: &'static str| header.lines().nth(1).expect("a header has three lines");
    let paths = with_old_header(folder)?;
    for path in &paths {
        let text = std::fs::read_to_string(path).map_err(Error::at(path))?;
        write_atomically(path, text.replacen(key(OLD_HEADERS[0]), key(HEADER), 1).as_bytes())?;
    }
    Ok(paths)
}

/// Makes every pending snapshot in `folder` an accepted one, and returns their paths. If any is
/// damaged, none is accepted.
pub fn accept(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let pending = pending_in(folder)?;
    for path in pending.iter().filter(|path| !super::pin::is_pin(path)) {
        super::Snapshot::load(path)?;
    }
    let promote = |pending: &PathBuf| {
        let accepted = pending.with_extension("");
        std::fs::rename(pending, &accepted).map(|()| accepted).map_err(Error::at(pending))
    };
    pending.iter().map(promote).collect()
}
