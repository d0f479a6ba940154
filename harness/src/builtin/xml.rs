//! The reference reader of XML. A range owns each record whose start tag begins in it.

use crate::error::ReadError;
use crate::subject::{Sink, Source};
use splitcheck_corpora::formats::xml::{Kind, Name, Tokens};
use splitcheck_oracles::Range;
use std::io::{self, BufRead, Read, Seek, SeekFrom};

pub(super) fn read(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let name = Name::of(file.options())?;
    if file.job().0.staged.needs_context()? {
        return Ok(read_from_the_top(file, name, range, sink)?);
    }
    let mut from = range.start;
    while let Some(start) = next_start_tag(file, name, Range::new(from, range.end.max(from)))? {
        sink.push(&element_at(file, name, start)?);
        from = file.position();
    }
    Ok(())
}

/// From a cut, a nested or commented-out element looks just like a record. Only all that comes before tells them apart.
fn read_from_the_top(file: &mut Source, name: Name, range: Range, sink: &mut Sink) -> io::Result<()> {
    file.rewind()?;
    while let start = file.position()
        && start < range.end
        && let Some(is_record) = Tokens::new(&mut *file, start).token()?.map(|token| token.name() == name.0)
    {
        if is_record {
            let element = element_at(file, name, start)?;
            if range.contains(start) {
                sink.push(&element);
            }
        }
    }
    Ok(())
}

/// The first start tag of this name whose `<` lies `within` these bytes.
pub(super) fn next_start_tag(file: &mut Source, name: Name, within: Range) -> io::Result<Option<u64>> {
    let (mut from, mut after_bracket) = (within.start, Vec::new());
    while from < within.end.min(file.length()) {
        file.seek(SeekFrom::Start(from))?;
        let available = file.fill_buf()?;
        let Some(skipped) = available.iter().take((within.end - from) as usize).position(|byte| *byte == b'<') else {
            from += available.len() as u64;
            continue;
        };
        file.consume(skipped + 1);
        from = file.position();
        after_bracket.clear();
        file.take(name.0.len() as u64 + 1).read_to_end(&mut after_bracket)?;
        if name.begins(&after_bracket) {
            return Ok(Some(from - 1));
        }
    }
    Ok(None)
}

/// The element whose start tag is at `start`. The file is left at its end.
pub(super) fn element_at(file: &mut Source, name: Name, start: u64) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(start))?;
    let (mut tokens, mut element, mut depth) = (Tokens::new(file, start), Vec::new(), 0);
    while let Some(token) = tokens.token()? {
        element.extend_from_slice(token.bytes);
        match token.kind {
            Kind::Start if token.name() == name.0 => depth += 1,
            Kind::End if token.name() == name.0 => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Ok(element);
        }
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}
