//! Shrinks rows line by line. Headers, comments and blank lines are units too, each with its terminator.

use super::{Scanner, Syntax};
use crate::draft::Gather;
use crate::formats::prelude::*;

pub const SHRINKING: Shrinking = Shrinking {
    take_apart,
    write: FileDraft::concatenated,
    simpler: |draft| vec![draft.in_one_stream()],
    fill: |file, options, _| {
        let syntax = Syntax::of(options, &Dialect::HADOOP).expect("the file was taken apart under these options");
        file.records().for_each(|line| fill_row(&syntax, line));
    },
};

fn take_apart(input: &Input, file: &File, keep: Range) -> io::Result<Option<FileDraft>> {
    let (syntax, mut gather) = (Syntax::of(&input.options, &Dialect::HADOOP)?, Gather::new(keep, &[]));
    Compression::of(&file.name).decode(file, &mut gather, |data, gather| {
        let mut scanner = Scanner::new(data, 0, &syntax);
        while let Some(line) = scanner.line()? {
            gather.record(Key::None, &[line.text, line.terminator].concat(), line.start);
        }
        Ok(Facts::default())
    })?;
    Ok(gather.finish(input, file))
}

/// Keeps punctuation. The filler is a digit, so that JSON stays JSON.
fn fill_row(syntax: &Syntax, Record { value: line, .. }: &mut Record) {
    let encoding = syntax.encoding;
    let comment = encoding.encode(syntax.comment.as_deref().unwrap_or_default());
    let mut content = &mut line[..];
    for opening in [encoding.bom(), &comment] {
        let length = if content.starts_with(opening) { opening.len() } else { 0 };
        content = &mut content[length..];
    }
    let digit = encoding.encode("1");
    for unit in content.chunks_mut(encoding.width()) {
        if !b"\r\n\",:[]{} ".iter().any(|kept| encoding.unit(unit) == Some(u16::from(*kept))) {
            unit.copy_from_slice(&digit[..unit.len()]);
        }
    }
}
