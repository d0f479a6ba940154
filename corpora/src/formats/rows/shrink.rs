//! Shrinks rows line by line. Headers, comments and blank lines are units too, each with its terminator.
//! What is left then loses its features: marks, long terminators, and all but a letter of each field.

use super::{Scanner, Syntax, fields};
use crate::Format;
use crate::draft::{Gather, Level};
use crate::formats::prelude::*;

/// Lines are made plainer one by one only in a draft of no more than this, since each try costs reads.
const MAX_LINES_ONE_BY_ONE: usize = 12;

pub const SHRINKING: Shrinking = Shrinking {
    take_apart,
    write: FileDraft::concatenated,
    simpler,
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

fn simpler(draft: &Draft) -> Vec<Draft> {
    let Ok(syntax) = Syntax::of(&draft.options, &Dialect::HADOOP) else { return Vec::new() };
    // `change` gets a line's number, text and terminator, and gives what is to stand in their place.
    let with_lines = |change: &dyn Fn(usize, &str, &str) -> Option<String>| {
        draft.with_each_file(|file| {
            for (number, Record { value, .. }) in file.records().enumerate() {
                let Ok(line) = String::from_utf8(syntax.encoding.to_utf8(value).into()) else { continue };
                let (text, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
                if let Some(changed) = change(number, text, end) {
                    *value = syntax.encoding.encode(&changed);
                }
            }
        })
    };
    let plainer = |text: &str, end: &str| {
        let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        Some(format!("{mark}{}{end}", plain_row(draft.format(), &syntax, text, 0)?))
    };
    // A row that only keeps the others in their places can lose its features if it keeps its length.
    let as_long = |text: &str, end: &str| {
        let new_end = if end.is_empty() { "" } else { "\n" };
        Some(plain_row(draft.format(), &syntax, text, text.len() + end.len() - new_end.len())? + new_end)
    };
    let has_crlf = draft.block_contents().any(|line| line.ends_with(&syntax.encoding.encode("\r\n")));
    let mut drafts = vec![
        draft.in_one_stream(),
        with_lines(&|_, text, end| Some(text.strip_prefix('\u{feff}')?.to_string() + end)),
        with_lines(&|_, text, end| end.contains('\r').then(|| format!("{text}\n"))),
        with_lines(&|_, text, end| end.is_empty().then(|| format!("{text}{}", if has_crlf { "\r\n" } else { "\n" }))),
        with_lines(&|_, text, end| Some([text, end].concat().replace("\r\r\n", "\r\n"))),
        with_lines(&|_, text, end| plainer(text, end)),
    ];
    let lines = Some(draft.count(Level::Units)).filter(|lines| *lines <= MAX_LINES_ONE_BY_ONE).unwrap_or(0);
    for change in [&plainer as &dyn Fn(&str, &str) -> Option<String>, &as_long] {
        let one_line = |line| with_lines(&|number, text, end| change(text, end).filter(|_| number == line));
        drafts.extend((0..lines).map(one_line));
    }
    drafts
}

/// The row with one letter or digit for each field, of which the last is repeated to make it `length` bytes long.
/// `None` for a line that is no row.
fn plain_row(format: Format, syntax: &Syntax, text: &str, length: usize) -> Option<String> {
    let row = text.trim_start_matches('\u{feff}');
    if row.is_empty() || syntax.comment.as_ref().is_some_and(|comment| row.starts_with(comment)) {
        return None;
    }
    let plain = |field: fields::Field| {
        let letter = field.value.into_iter().flatten().find(u8::is_ascii_alphanumeric).map_or('1', char::from);
        match format {
            Format::Csv => letter.to_string(),
            _ => format!("{}:\"{letter}\"", serde_json::Value::from(field.name)),
        }
    };
    let fields = Vec::from_iter(fields::parse(format, row.as_bytes())?.into_iter().map(plain)).join(",");
    let mut row = if format == Format::Csv { fields } else { format!("{{{fields}}}") };
    let last = row.rfind(|letter: char| letter.is_ascii_alphanumeric())?;
    row.insert_str(last, &row[last..=last].repeat(length.saturating_sub(row.len())));
    Some(row)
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
