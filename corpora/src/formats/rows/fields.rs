//! The fields of one row: by RFC 4180 for CSV, and an object's values for JSON Lines.

use crate::Format;
use serde_json::{Deserializer, Value};

/// What parsers that infer types take for a null, a boolean or a number, in any case of letters.
const SPECIAL_WORDS: [&str; 17] = [
    "na", "n/a", "#n/a", "#na", "<na>", "nan", "null", "none", "\\n", "inf", "infinity", "true", "false", "t", "f",
    "yes", "no",
];
/// An integer of more digits may not survive as a double.
const MAX_EXACT_DIGITS: usize = 15;

#[derive(Debug, Default)]
pub(super) struct Field {
    /// Its key, in JSON.
    pub name: String,
    /// `None` is a null.
    pub value: Option<Vec<u8>>,
    pub is_quoted: bool,
    pub is_escaped: bool,
    pub is_padded: bool,
    /// Whether sound parsers differ on its value.
    pub is_disputed: bool,
}

/// `None` if the row, which is in UTF-8, is not well formed.
pub(super) fn parse(format: Format, row: &[u8]) -> Option<Vec<Field>> {
    if format == Format::Csv { csv(row) } else { json(row) }
}

fn csv(mut rest: &[u8]) -> Option<Vec<Field>> {
    let mut fields = Vec::new();
    loop {
        let (mut field, mut value) = (Field { is_quoted: rest.starts_with(b"\""), ..Field::default() }, Vec::new());
        while let Some(inside) = rest.strip_prefix(b"\"") {
            let end = memchr::memchr(b'"', inside)?;
            rest = &inside[end + 1..];
            let is_doubled = rest.starts_with(b"\"");
            value.extend(&inside[..end + usize::from(is_doubled)]);
            field.is_escaped |= is_doubled;
        }
        if !field.is_quoted {
            let (bare, after) = rest.split_at(memchr::memchr(b',', rest).unwrap_or(rest.len()));
            field.is_padded = bare.trim_ascii() != bare;
            // These suggest another separator, or another way to quote.
            field.is_disputed =
                field.is_padded || bare.starts_with(b"'") || bare.iter().any(|byte| b"\";|\t".contains(byte));
            (value, rest) = (bare.into(), after);
        }
        field.is_disputed |= value.contains(&b'\\') || may_be_converted(value.trim_ascii());
        fields.push(Field { value: Some(value), ..field });
        match rest {
            [] => return Some(fields),
            _ => rest = rest.strip_prefix(b",")?,
        }
    }
}

/// Whether a parser may give a CSV field back as a null, or as a value that prints otherwise.
fn may_be_converted(text: &[u8]) -> bool {
    let is_special = SPECIAL_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()));
    is_special || text.first().is_none_or(|first| b"+-.0123456789".contains(first) && !is_plain_integer(text))
}

fn is_plain_integer(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let has_no_zero_first = text == b"0" || digits.first().is_some_and(|first| *first != b'0');
    has_no_zero_first && digits.len() <= MAX_EXACT_DIGITS && digits.iter().all(u8::is_ascii_digit)
}

fn json(row: &[u8]) -> Option<Vec<Field>> {
    let is_padded = row.trim_ascii() != row;
    let (mut rest, mut fields) = (row.trim_ascii().strip_prefix(b"{")?.strip_suffix(b"}")?.trim_ascii(), Vec::new());
    while !rest.is_empty() {
        let members = if fields.is_empty() { rest } else { rest.strip_prefix(b",")? };
        let (Value::String(name), _, after_name) = json_value(members)? else { return None };
        let (value, text, after) = json_value(after_name.strip_prefix(b":")?)?;
        let (is_quoted, is_escaped) = (value.is_string(), text.contains(&b'\\'));
        let (value, is_disputed) = match value {
            Value::Null => (None, false),
            // Some parsers turn a string that starts with a year into a timestamp.
            Value::String(string) => {
                let is_date = string.split_once('-').is_some_and(|(year, _)| year.parse::<u16>().is_ok());
                (Some(string.into()), is_date)
            }
            other => (Some(text.into()), !other.is_boolean() && !is_plain_integer(text)),
        };
        fields.push(Field { name, value, is_quoted, is_escaped, is_padded, is_disputed });
        rest = after;
    }
    Some(fields)
}

/// The value that `bytes` start with, its text, and what follows the space after it.
fn json_value(bytes: &[u8]) -> Option<(Value, &[u8], &[u8])> {
    let mut values = Deserializer::from_slice(bytes).into_iter();
    let value = values.next()?.ok()?;
    let (text, rest) = bytes.split_at(values.byte_offset());
    Some((value, text.trim_ascii(), rest.trim_ascii()))
}
