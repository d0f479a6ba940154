//! Line readers, each named `NAME` or `NAME@N`. In a sound one, a line belongs to the piece that holds its first byte.

use crate::Stop;
use crate::wire::Opened;
use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::sync::Mutex;

const THROWN: Stop = Stop::Failed("OutOfBounds");

/// By path. In a real job each task has a process of its own, so only the first would find anything here.
static HEADERS: Mutex<BTreeMap<String, Vec<u8>>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy)]
pub struct Piece {
    pub file: usize,
    pub start: u64,
    pub end: u64,
}

pub struct Reader<'a> {
    name: &'a str,
    n: u64,
}

impl<'a> Reader<'a> {
    pub fn named(name: &'a str) -> Self {
        let (name, n) = name.split_once('@').unwrap_or((name, "0"));
        Self { name, n: n.parse().unwrap() }
    }

    pub fn read(&self, input: &Opened, piece: Piece, emit: &mut dyn FnMut(&[u8])) -> Result<(), Stop> {
        let (Piece { start, end, .. }, (path, length), n) = (piece, &input.files[piece.file], self.n);
        let (is_first, is_last, is_long) = (start == 0, end >= *length, end - start > n);
        let index = format!("{path}.index");
        let mut read = |start, end| lines(path, start, end).for_each(|(_, line)| emit(&line));
        match self.name {
            "sound" => read(start, end),
            "amplifies" => lines(path, start, end).for_each(|(_, line)| (0..n).for_each(|_| emit(&line))),
            "prefixes-offsets" => {
                lines(path, start, end).for_each(|(at, line)| emit(&[&at.to_be_bytes(), &line[..]].concat()))
            }
            "keeps-odd-offsets" => {
                lines(path, start, end).filter(|(at, _)| at % 2 == 1).for_each(|(_, line)| emit(&line))
            }

            "duplicates" => read(start, end + 1),
            "duplicates-over" => read(start, end + u64::from(*length > n)),
            "duplicates-up-to" => read(start, end + u64::from(*length <= n)),
            "loses" => read(start + u64::from(!is_first), end),
            "loses-after-crlf" => read(start + u64::from(follows_crlf(path, start)), end),
            "loses-once" => read(start + u64::from(starts_a_line(path, piece) && is_first_time()), end),
            "loses-at-random" => read(start + u64::from(!is_first && is_one_in(n)), end),
            "loses-at-odd-lengths" => read(start, end - u64::from(!is_last) * ((end - start) % 2)),
            "loses-in-short-pieces" if !is_long && !is_last => {}
            "overruns-long-ranges" if is_long => {
                let next = lines(path, end, u64::MAX).next();
                read(start, next.map_or(end, |(offset, _)| offset + 1));
            }
            "loses-with-an-index" => read(start + u64::from(!is_first && File::open(&index).is_ok()), end),
            "rebuilds-its-index" => {
                File::options().append(true).open(index).map_err(|_| THROWN)?.set_len(0).unwrap();
                read(start, end);
            }
            "shares-its-header" => share_header(path, piece, emit),

            "tears-characters" => {
                lines(path, start, end).for_each(|(at, line)| emit(&decode_by_buffer(at - start, &line, n)))
            }
            "splits-crlf" => lines(path, start, end).for_each(|(at, line)| {
                emit(&line);
                if parts_crlf((at - start, line), n) {
                    emit(b"");
                }
            }),
            "reads-one-buffer-on" => {
                lines(path, start, end).for_each(|(at, line)| emit(&line[..line.len().min((end + n - at) as usize)]))
            }
            "skips-after-batch" => (0..)
                .zip(lines(path, start, end))
                .filter(|(index, _)| *index != n)
                .for_each(|(_, (_, line))| emit(&line)),
            "skips-at-offset" => lines(path, start, end).filter(|(at, _)| *at != n).for_each(|(_, line)| emit(&line)),
            "drops-a-tail-at-the-edge" => lines(path, start, end)
                .filter(|(at, line)| at + line.len() as u64 != *length || !length.is_multiple_of(n))
                .for_each(|(_, line)| emit(&line)),
            "trims-its-last-line" => lines(path, start, end).for_each(|(at, line)| {
                emit(if at + line.len() as u64 == *length { line.trim_ascii_end() } else { &line });
            }),
            "narrows-its-length" => read(start, start.saturating_add_signed(((end - start) as i32).into())),

            "silent-over" if *length > n => {}
            "throws-over" if *length > n => return Err(THROWN),
            "throws-on-crlf" if lines(path, 0, *length).any(|(_, line)| line.ends_with(b"\r")) => return Err(THROWN),
            "throws-on-options" if !input.options.is_empty() => return Err(THROWN),
            "throws-on-short-ranges" if end - start < n && !is_last => return Err(THROWN),
            "throws-on-long-inner-ranges" if is_long && !is_first && !is_last => return Err(THROWN),
            // It looks at its whole batch before it returns a record.
            "throws-at-buffer-edge" if lines(path, start, end).any(|line| parts_crlf(line, n)) => return Err(THROWN),
            "throws-after-crlf" if follows_crlf(path, start) => return Err(Stop::Failed("Invalid")),

            "hangs-at" if start == n => hang(),
            "hangs-after-the-first" if !is_first => hang(),

            // Where its condition does not hold, each of those is sound.
            name if is_conditional(name) => read(start, end),
            name => panic!("no reader is named {name}"),
        }
        Ok(())
    }
}

fn is_conditional(name: &str) -> bool {
    ["loses-in-", "overruns-", "silent-", "throws-", "hangs-"].iter().any(|prefix| name.starts_with(prefix))
}

/// The lines that start in `[start, end)`, each with its offset and without its LF.
fn lines(path: &str, start: u64, end: u64) -> impl Iterator<Item = (u64, Vec<u8>)> {
    let mut file = BufReader::new(File::open(path).unwrap());
    let mut offset = file.seek(SeekFrom::Start(start.saturating_sub(1))).unwrap();
    if start > 0 {
        offset += file.skip_until(b'\n').unwrap() as u64;
    }
    let mut rest = file.split(b'\n');
    std::iter::from_fn(move || {
        let (at, line) = (offset, (offset < end).then(|| rest.next())??.unwrap());
        offset += line.len() as u64 + 1;
        Some((at, line))
    })
}

fn share_header(path: &str, piece: Piece, emit: &mut dyn FnMut(&[u8])) {
    let mut headers = HEADERS.lock().unwrap();
    for (offset, line) in lines(path, piece.start, piece.end) {
        if offset == 0 {
            headers.insert(path.into(), line.into_iter().take(20).collect());
        } else {
            emit(&[headers.get(path).map_or(&b"?"[..], Vec::as_slice), &line].concat());
        }
    }
}

fn follows_crlf(path: &str, offset: u64) -> bool {
    offset >= 2 && {
        let mut file = BufReader::new(File::open(path).unwrap());
        file.seek(SeekFrom::Start(offset - 2)).unwrap();
        file.fill_buf().unwrap().starts_with(b"\r\n")
    }
}

fn starts_a_line(path: &str, piece: Piece) -> bool {
    piece.start > 0 && lines(path, piece.start, piece.start + 1).next().is_some()
}

/// Whether the line's CR ends one buffer and its LF starts the next.
fn parts_crlf((offset, line): (u64, Vec<u8>), buffer: u64) -> bool {
    line.ends_with(b"\r") && (offset + line.len() as u64).is_multiple_of(buffer)
}

/// Decodes apart what is before and after the first edge of a buffer in the line, which starts at `offset`.
fn decode_by_buffer(offset: u64, line: &[u8], buffer: u64) -> Vec<u8> {
    let (before, after) = line.split_at(line.len().min((buffer - offset % buffer) as usize));
    [before, after].map(String::from_utf8_lossy).concat().into_bytes()
}

/// True once, among all the processes that run in this folder.
fn is_first_time() -> bool {
    File::create_new("it-happened").is_ok()
}

fn is_one_in(n: u64) -> bool {
    RandomState::new().hash_one(0).is_multiple_of(n)
}

fn hang() -> ! {
    loop {
        std::thread::park();
    }
}
