//! Bytes and numbers as the text that reports and snapshots show.

use std::fmt::Write;

/// Printable ASCII only, so that it is safe in a terminal and survives any editor.
pub fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            b'\\' => text.push_str("\\\\"),
            b'\n' => text.push_str("\\n"),
            b'\r' => text.push_str("\\r"),
            b'\t' => text.push_str("\\t"),
            // Quotes go in hex so that the text can stand between either sort.
            b' '..=b'~' if byte != b'"' && byte != b'\'' => text.push(byte as char),
            _ => write!(text, "\\x{byte:02x}").expect("a String accepts any write"),
        }
    }
    text
}

/// A string literal, as Python and Rust read it after a `b`.
pub fn quoted(bytes: &[u8]) -> String {
    let parts = bytes.split_inclusive(|byte| b"\"'".contains(byte)).map(|part| match part.split_last() {
        Some((b'"', text)) => escape(text) + "\\\"",
        Some((b'\'', text)) => escape(text) + "'",
        _ => escape(part),
    });
    format!("\"{}\"", String::from_iter(parts))
}

/// The inverse of [`escape`], or `None` at a broken escape.
pub fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut rest = text.bytes();
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(byte) = rest.next() {
        bytes.push(match byte {
            b'\\' => match rest.next()? {
                b'\\' => b'\\',
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                b'x' => {
                    let mut digit = || char::from(rest.next()?).to_digit(16);
                    (digit()? * 16 + digit()?) as u8
                }
                _ => return None,
            },
            plain => plain,
        });
    }
    Some(bytes)
}

/// Someone else's words on one line, with control and direction characters spelled out.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\'' | '\\' => safe.push(character),
            _ => safe.extend(character.escape_debug()),
        }
    }
    safe
}

/// A name that any file system and any shell takes as it is.
pub fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').map(|word| word.trim_matches('.'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// `128524` as `128,524`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 record`, `2 records`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Stores a 64-bit hash as text, since JSON and TOML numbers cannot hold one.
pub mod hex_word {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(word: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{word:016x}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        u64::from_str_radix(&String::deserialize(deserializer)?, 16).map_err(D::Error::custom)
    }
}
