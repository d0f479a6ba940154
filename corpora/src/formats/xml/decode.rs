//! Finds the records of a whole document. Its tags must match, but it may have several roots, as a log of elements does.

use super::{Kind, Name, Token, Tokens};
use crate::decoding::{MAX_DEPTH, MAX_RECORD_BYTES, corrupt};
use crate::formats::lines::BOM;
use crate::formats::prelude::*;
use splitcheck_oracles::text::{counted, escape};
use std::io::BufRead;

/// The names of open elements are held, so this bounds the memory that nesting takes.
const MAX_NAME_BYTES: usize = 64 * 1024;

/// The names of the open elements, outermost first.
#[derive(Default)]
pub(super) struct Nesting(Vec<Vec<u8>>);

impl Nesting {
    pub fn follow(&mut self, token: &Token) -> io::Result<()> {
        let name = token.name();
        let problem = match token.kind {
            Kind::Text | Kind::Quoted => None,
            _ if name.is_empty() => Some("the tag has no name"),
            _ if name.len() > MAX_NAME_BYTES => Some("the name is longer than the limit of 64 KiB"),
            Kind::SelfClosing => None,
            Kind::Start => {
                self.0.push(name.into());
                (self.0.len() > MAX_DEPTH).then_some("elements nest deeper than the limit of 500 levels")
            }
            Kind::End => self.0.pop().is_none_or(|open| open != name).then_some("the end tag matches no start tag"),
        };
        problem.map_or(Ok(()), |problem| Err(corrupt(token.start, problem)))
    }
}

pub(super) fn decode(data: &mut dyn BufRead, name: Name, to: &mut dyn Visitor) -> io::Result<Facts> {
    let (mut tokens, mut nesting, mut found) = (Tokens::new(data, 0), Nesting::default(), BTreeSet::new());
    // `depth` counts the open elements that have the records' name.
    let (mut record, mut record_start, mut depth, mut count) = (Vec::new(), 0, 0, 0);
    while let Some(token) = tokens.token()? {
        nesting.follow(&token)?;
        found.extend(features_of_text(&token));
        let is_named = token.name() == name.0;
        depth -= usize::from(is_named && token.kind == Kind::End);
        let is_outermost = is_named && depth == 0;
        depth += usize::from(is_named && token.kind == Kind::Start);

        let mut mark = |kind, at: usize, length: usize| {
            to.landmark(Landmark::new(kind, token.start + at as u64, length as u64));
        };
        if is_outermost {
            mark(LandmarkKind::Tag, 0, token.bytes.len());
        } else if token.kind == Kind::Quoted {
            for tag in name.tags_in(token.bytes) {
                found.insert(Feature::QuotedTags);
                mark(LandmarkKind::Prefix, tag.start, tag.len());
            }
        } else if token.kind != Kind::End && token.name().starts_with(name.0) {
            found.extend(is_named.then_some(Feature::NestedElements));
            mark(LandmarkKind::Prefix, 0, 1 + name.0.len());
        }

        if is_outermost && token.kind != Kind::End {
            record_start = token.start;
        }
        if is_outermost || depth > 0 {
            if record.len() + token.bytes.len() > MAX_RECORD_BYTES {
                return Err(corrupt(record_start, "the element is longer than the limit of 1 GiB"));
            }
            record.extend_from_slice(token.bytes);
        }
        if is_outermost && depth == 0 {
            to.record(Key::None, &record, record_start);
            record.clear();
            count += 1;
        }
    }
    if let Some(open) = nesting.0.last() {
        return Err(corrupt(tokens.offset(), format!("the file ends inside <{}>", escape(open))));
    }
    let (layout, features) = (counted(count, "element"), found.into_iter().collect());
    Ok(Facts { layout, features, decoded_bytes: tokens.offset(), ..Facts::default() })
}

fn features_of_text(token: &Token) -> impl Iterator<Item = Feature> + use<> {
    let is_ascii = token.bytes.is_ascii();
    let is_utf8 = is_ascii || str::from_utf8(token.bytes).is_ok();
    features::present([
        (Feature::InvalidUtf8, !is_utf8),
        (Feature::MultiByte, is_utf8 && !is_ascii),
        (Feature::Bom, token.bytes.starts_with(BOM)),
        (Feature::Crlf, memchr::memchr_iter(b'\r', token.bytes).any(|at| token.bytes.get(at + 1) == Some(&b'\n'))),
    ])
}
