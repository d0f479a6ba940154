//! Puts a small input in the middle of a large one, so that a split size which a real job would use cuts it.

use crate::formats::lines::BOM;
use crate::formats::rows;
use crate::wire::Wire;
use crate::{Content, Cursor, DecodeError, Dialect, File, Format, Input, Visitor, options};
use splitcheck_oracles::{Key, Landmark, LandmarkKind, Options};
use std::io;

/// Long filler lines are quick for any reader, since its work goes by records more than by bytes.
const FILLER_LINE_BYTES: usize = 4000;

/// What a format lets us put before and after a file's records.
pub(crate) enum Padding {
    /// Nothing.
    Never,
    /// Copies of the file, back to back.
    Copies,
    /// Copies of what follows the header, which this function reads past.
    CopiesAfterHeader(fn(&mut Wire<Cursor>) -> io::Result<()>),
    /// Copies of the file, each ending in the terminator that this function gives.
    TerminatedCopies(fn(&Options) -> io::Result<Vec<u8>>),
    /// Copies or filler, since any bytes before [`options::terminator`] are a record.
    AnyLines,
}

/// A larger input that holds a small one.
pub struct Padded {
    pub input: Input,
    /// How much further into the file the small one's records now lie.
    pub shift: u64,
}

/// Uncompressed lines between filler lines: exactly `before` bytes of them, and at least `after`.
/// With none after, the file ends as the input does.
/// `None` for any other input, or if `before` is too short for a terminator.
pub fn with_filler(input: &Input, before: u64, after: u64) -> io::Result<Option<Padded>> {
    let terminator = options::terminator(&input.options);
    let takes_filler = matches!(input.format.profile().padding, Padding::AnyLines) && !input.is_compressed();
    if !takes_filler || input.files.len() > 1 || (1..terminator.len() as u64).contains(&before) {
        return Ok(None);
    }
    let filler = (b'0'..=u8::MAX).find(|byte| !terminator.contains(byte)).unwrap_or(b'0');
    let lines = |length: usize| {
        // The first line takes up the remainder.
        let line = [&[filler; FILLER_LINE_BYTES][..], terminator].concat();
        let mut bytes = line.repeat(length.div_ceil(line.len()));
        let excess = bytes.len() - length;
        bytes.drain(..excess);
        let torn = terminator.len().saturating_sub(line.len() - excess);
        bytes[..if torn > 0 { terminator.len() - torn } else { 0 }].fill(filler);
        bytes
    };
    let own = input.files[0].content.slice(0, u64::MAX)?;
    let tail = if after > 0 { [terminator, &lines(after as usize + terminator.len())].concat() } else { Vec::new() };
    let bytes = [lines(before as usize), own, tail].concat();
    Ok(Some(Padded { input: holding(input, bytes), shift: before }))
}

/// The input's header, at least `before` bytes of copies of its records, the records, and at least
/// `after` bytes of copies. `None` if there are none to copy, or if the format has no place for more.
pub fn with_copies(input: &Input, before: u64, after: u64) -> io::Result<Option<Padded>> {
    let [file] = &input.files[..] else { return Ok(None) };
    let mut wire = file.content.wire();
    let terminator = match input.format.profile().padding {
        Padding::Never => return Ok(None),
        Padding::Copies => Vec::new(),
        // Compressed streams can follow each other as they are.
        _ if input.is_compressed() || file.content.is_empty() => Vec::new(),
        Padding::CopiesAfterHeader(skip_header) => skip_header(&mut wire).map(|()| Vec::new())?,
        Padding::TerminatedCopies(terminator) => terminator(&input.options)?,
        Padding::AnyLines => options::terminator(&input.options).to_vec(),
    };
    let bytes = file.content.slice(0, u64::MAX)?;
    let (header, records) = bytes.split_at(wire.offset() as usize);
    if records.is_empty() {
        return Ok(None);
    }
    let copy = [records, if records.ends_with(&terminator) { &[] } else { &terminator }].concat();
    let copies = |bytes: u64| copy.repeat((bytes as usize).div_ceil(copy.len()));
    let (head, own) = (copies(before), if after > 0 { &copy } else { records });
    Ok(Some(Padded { input: holding(input, [header, &head, own, &copies(after)].concat()), shift: head.len() as u64 }))
}

fn holding(input: &Input, bytes: Vec<u8>) -> Input {
    Input { plans: Vec::new(), ..input.with_content(Content::Memory(bytes.into())) }
}

/// Uncompressed UTF-8 lines with exactly `before` bytes of filler rows ahead of both the first record and
/// `cut`. The rows have that record's shape and terminator. With `total`, more follow until the file is that long.
pub fn with_rows(input: &Input, cut: u64, before: u64, total: Option<u64>) -> Result<Option<Input>, DecodeError> {
    let is_lines = matches!(input.format, Format::Lines | Format::Csv | Format::Jsonl) && !input.is_compressed();
    let [File { content: Content::Memory(bytes), .. }] = &input.files[..] else { return Ok(None) };
    if !is_lines || input.options.contains_key(options::ENCODING) {
        return Ok(None);
    }
    let mut first = FirstRow::default();
    input.decode(&Dialect::HADOOP, &mut first)?;
    let Some((at, record)) = first.record else { return Ok(None) };
    // Blank lines and comments can follow the filler, but a header and a preamble must stay first.
    let has_opening = [options::CSV_HEADER, options::CSV_SKIP].iter().any(|key| input.options.contains_key(*key));
    let at = match at <= cut as usize {
        true => at,
        false if has_opening => return Ok(None),
        false => 0,
    };
    let at = if at == 0 && bytes.starts_with(BOM) { BOM.len() } else { at };
    let terminator = first.terminator.map_or(options::terminator(&input.options), |range| &bytes[range]);
    let (head, tail) = match input.format {
        Format::Csv => (b"x,".repeat(rows::width(&record).saturating_sub(1)), &b""[..]),
        Format::Jsonl => {
            ([record.split_inclusive(|byte| *byte == b':').next().unwrap_or_default(), b"\""].concat(), &b"\"}"[..])
        }
        _ => (Vec::new(), &b""[..]),
    };
    let filler = |length: u64| {
        let row = |width: usize| {
            let text = width.checked_sub(head.len() + tail.len() + terminator.len()).filter(|text| *text > 0)?;
            Some([&head[..], &vec![b'x'; text], tail, terminator].concat())
        };
        // The first row takes up the remainder.
        let count = (length as usize / FILLER_LINE_BYTES).saturating_sub(1);
        Some([row(length as usize - count * FILLER_LINE_BYTES)?, row(FILLER_LINE_BYTES)?.repeat(count)].concat())
    };
    let padded = || {
        let mut padded = [&bytes[..at], &filler(before)?, &bytes[at..]].concat();
        if let Some(total) = total {
            padded.extend(if padded.ends_with(terminator) { b"" } else { terminator });
            padded.extend(filler(total.checked_sub(padded.len() as u64)?)?);
        }
        Some(holding(input, padded))
    };
    Ok(padded())
}

#[derive(Default)]
struct FirstRow {
    record: Option<(usize, Vec<u8>)>,
    terminator: Option<std::ops::Range<usize>>,
}

impl Visitor for FirstRow {
    fn record(&mut self, _: Key, value: &[u8], at: u64) {
        self.record.get_or_insert_with(|| (at as usize, value.into()));
    }

    fn landmark(&mut self, Landmark { kind, bytes, .. }: Landmark) {
        if kind == LandmarkKind::Delimiter {
            self.terminator.get_or_insert(bytes.start as usize..bytes.end as usize);
        }
    }
}
