//! The adapter protocol's bytes: requests out, replies in.

use crate::process::{Break, Process};
use memchr::memmem;
use splitcheck::{Anomaly, Error, Extent, Failure, Input, Key, Range, Sink, Split};
use splitcheck_oracles::text::{escape, printable};
use std::path::Path;

const GREETING: &[u8] = b"splitcheck-adapter ";
const VERSION: &[u8] = b"1\n";
/// The length that stands for a null field.
const NULL: u32 = u32::MAX;
/// A child may print this much before its greeting.
const MAX_PREAMBLE: usize = 1 << 20;
/// The longest token, declaration or message. A key may exceed its sink's room by this much.
const MAX_FIELD: u64 = 16 << 20;
/// A splitter that makes this many more extents than twice the input's bytes will never stop.
const SPARE_EXTENTS: u64 = 1 << 16;

/// Requests on their way to a child.
#[derive(Default)]
pub(super) struct Requests(pub Vec<u8>);

impl Requests {
    pub fn tag(&mut self, tag: u8) -> &mut Self {
        self.0.push(tag);
        self
    }

    pub fn number(&mut self, number: u64) -> &mut Self {
        self.0.extend(number.to_be_bytes());
        self
    }

    pub fn range(&mut self, range: Range) -> &mut Self {
        self.number(range.start).number(range.end)
    }

    pub fn path(&mut self, path: &Path) -> &mut Self {
        self.bytes(path.as_os_str().as_encoded_bytes())
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.extend((bytes.as_ref().len() as u32).to_be_bytes());
        self.0.extend(bytes.as_ref());
        self
    }
}

/// Passes over whatever precedes the greeting, and returns the declaration's JSON.
pub(super) fn greeting(child: &mut Process) -> Result<Vec<u8>, Break> {
    let start = loop {
        match memmem::find(child.unread(), GREETING) {
            Some(start) => break start,
            None if child.unread().len() > MAX_PREAMBLE => return Err(garbled("it prints on and on")),
            None => child.read_more()?,
        }
    };
    child.take(start + GREETING.len())?;
    if child.take(VERSION.len())? != VERSION {
        return Err(garbled("it speaks a version of the protocol other than 1"));
    }
    match tag(child)? {
        b'A' => Ok(field(child)?.to_vec()),
        other => ending(child, other).and(Err(garbled("its greeting is not followed by a declaration"))),
    }
}

/// Reads one reply's records into `sink`. Returns the range that the reader gave up, if any.
pub(super) fn records(child: &mut Process, sink: &mut Sink) -> Result<Option<Range>, Break> {
    let (mut key_bytes, mut given_up) = (Vec::new(), None);
    loop {
        let key = match tag(child)? {
            b'V' => Key::None,
            b'P' => Key::Position(number(child)? as i64),
            b'K' => {
                key_bytes.clear();
                key_bytes.extend_from_slice(bytes(child, sink.room().saturating_add(MAX_FIELD))?);
                Key::Bytes(&key_bytes)
            }
            b'F' => {
                let row = row(child, sink.room())?;
                sink.try_push_encoded_row(&row).then_some(()).ok_or_else(Break::endless)?;
                continue;
            }
            b'N' => {
                sink.set_pieces(number(child)?);
                continue;
            }
            b'G' => {
                given_up = Some(range(child)?);
                continue;
            }
            other => {
                if let Err(failure) = ending(child, other)? {
                    sink.fail(failure);
                }
                return Ok(given_up);
            }
        };
        let value = bytes(child, sink.room())?;
        if !sink.try_push(key, value) {
            return Err(Break::endless());
        }
    }
}

/// Reads a row's fields, and gives them their canonical encoding.
fn row(child: &mut Process, room: u64) -> Result<Vec<u8>, Break> {
    let mut row = Vec::new();
    for _ in 0..number(child)? {
        let length = length(child)?;
        if row.len() as u64 + u64::from(if length == NULL { 0 } else { length }) > room {
            return Err(Break::endless());
        }
        let field = if length == NULL { None } else { Some(child.take(length as usize)?) };
        splitcheck_corpora::row::encode([field], &mut row);
    }
    Ok(row)
}

/// Reads one reply's splits, and sets `is_unsplittable` if the splitter says so.
pub(super) fn splits(
    child: &mut Process,
    input: &Input,
    is_unsplittable: &mut bool,
) -> Result<Result<Vec<Split>, Failure>, Break> {
    let mut splits = Vec::new();
    let mut room = input.bytes().saturating_mul(2).saturating_add(SPARE_EXTENTS);
    loop {
        match tag(child)? {
            b'S' => {}
            b'U' if !std::mem::replace(is_unsplittable, true) => continue,
            other => return Ok(ending(child, other)?.map(|()| splits)),
        }
        let token = Some(field(child)?).filter(|token| !token.is_empty()).map(<[u8]>::to_vec);
        let count = number(child)?;
        let endless = || Break::Failed(Failure::new(Anomaly::Hang, "", "it never stops making splits"));
        room = room.checked_sub(count.max(1)).ok_or_else(endless)?;
        if token.is_none() && count == 0 {
            return Err(garbled("it made a split with neither a token nor an extent"));
        }
        let extent = |_| match (number(child)?, range(child)?) {
            (file, range) if file < input.files.len() as u64 => Ok(Extent { file: file as usize, range }),
            (file, _) => Err(garbled(format!("it made a split of file {file}, and there is no such file"))),
        };
        let split = Split::combined((0..count).map(extent).collect::<Result<Vec<_>, _>>()?);
        splits.push(token.into_iter().fold(split, Split::with_token));
    }
}

/// Reads the message with which any reply may end.
fn ending(child: &mut Process, tag: u8) -> Result<Result<(), Failure>, Break> {
    let mut failure = |anomaly| Ok::<_, Break>(Failure::new(anomaly, text(child)?, text(child)?));
    match tag {
        b'D' => Ok(Ok(())),
        b'E' => Ok(Err(failure(Anomaly::Error)?)),
        b'Q' => Ok(Err(Failure::declined(text(child)?))),
        b'L' => Err(Break::Failed(failure(Anomaly::Hang)?)),
        b'C' => Err(Break::Failed(failure(Anomaly::Crash)?)),
        b'X' => Err(Error::Setup(printable(&text(child)?)).into()),
        _ => {
            let stray = [&[tag], &child.unread()[..child.unread().len().min(40)]].concat();
            Err(garbled(format!("it wrote \"{}\" where a message should start", escape(&stray))))
        }
    }
}

fn garbled(message: impl Into<String>) -> Break {
    Break::Failed(Failure::new(Anomaly::Crash, "protocol", message))
}

#[inline]
fn tag(child: &mut Process) -> Result<u8, Break> {
    Ok(child.take(1)?[0])
}

#[inline]
fn number(child: &mut Process) -> Result<u64, Break> {
    Ok(u64::from_be_bytes(child.take(8)?.try_into().expect("eight were taken")))
}

fn range(child: &mut Process) -> Result<Range, Break> {
    Ok(Range::new(number(child)?, number(child)?))
}

#[inline]
fn length(child: &mut Process) -> Result<u32, Break> {
    Ok(u32::from_be_bytes(child.take(4)?.try_into().expect("four were taken")))
}

#[inline]
fn bytes(child: &mut Process, most: u64) -> Result<&[u8], Break> {
    let length = length(child)?;
    if u64::from(length) > most { Err(Break::endless()) } else { child.take(length as usize) }
}

fn field(child: &mut Process) -> Result<&[u8], Break> {
    bytes(child, MAX_FIELD)
}

fn text(child: &mut Process) -> Result<String, Break> {
    Ok(String::from_utf8_lossy(field(child)?).into_owned())
}
