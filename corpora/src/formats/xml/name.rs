//! The name of the elements that are records, as the options give it.

use super::tokens::ends_name;
use crate::options::{XML_ENCODING, XML_END, XML_START, invalid};
use splitcheck_oracles::Options;
use std::{io, ops};

/// Encodings with one byte a character that agree with ASCII, so that tags are the same bytes as in UTF-8.
const SINGLE_BYTE_FAMILIES: [&str; 3] = ["US-ASCII", "ISO-8859-", "WINDOWS-125"];

#[derive(Clone, Copy)]
pub struct Name<'a>(pub &'a [u8]);

impl<'a> Name<'a> {
    pub fn of(options: &'a Options) -> io::Result<Self> {
        let required = |key| options.get(key).ok_or_else(|| io::Error::other(format!("XML needs {key} to be set")));
        let (start, end) = (required(XML_START)?, required(XML_END)?);
        let is_name =
            |name: &&str| !name.is_empty() && !name.bytes().any(|byte| ends_name(byte) || b"<!?\"'".contains(&byte));
        let name = end.strip_prefix("</").and_then(|rest| rest.strip_suffix('>')).filter(is_name);
        let name = name.ok_or_else(|| invalid(XML_END, end, "an end tag such as </book>"))?;
        // Mahout's reader matches bytes, so its users leave off the `>` to find tags with attributes.
        if !matches!(start.strip_prefix('<').and_then(|rest| rest.strip_prefix(name)), Some(">" | " " | "")) {
            return Err(invalid(XML_START, start, &format!("the start tag for {XML_END}")));
        }
        if let Some(encoding) = options.get(XML_ENCODING) {
            let upper = encoding.to_ascii_uppercase();
            let is_single_byte = SINGLE_BYTE_FAMILIES.iter().any(|family| upper.starts_with(family));
            if !(matches!(&upper[..], "UTF-8" | "UTF8") || is_single_byte && name.is_ascii()) {
                let expected = "UTF-8, or for an ASCII name US-ASCII, ISO-8859-N or windows-125N";
                return Err(invalid(XML_ENCODING, encoding, expected));
            }
        }
        Ok(Self(name.as_bytes()))
    }

    /// Whether `bytes` begin with the whole name, and not with a longer one.
    pub fn begins(self, bytes: &[u8]) -> bool {
        bytes.strip_prefix(self.0).and_then(<[u8]>::first).is_some_and(|next| ends_name(*next))
    }

    /// What looks like its start or end tag in `text`, up to the byte that follows the name.
    pub(super) fn tags_in(self, text: &[u8]) -> impl Iterator<Item = ops::Range<usize>> {
        memchr::memchr_iter(b'<', text).filter_map(move |at| {
            let name_at = at + 1 + usize::from(text.get(at + 1) == Some(&b'/'));
            self.begins(&text[name_at..]).then(|| at..name_at + self.0.len() + 1)
        })
    }
}
