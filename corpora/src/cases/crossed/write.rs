//! From a combination of features to the lines and bytes of an input.

use super::{Effect, Menu};
use crate::formats::lines::BOM;
use crate::formats::rows::Encoding;
use crate::{Format, Input, Random};
use splitcheck_oracles::{Plan, Record};

/// Words have none of f, n, t and y, so that no parser takes one for a boolean or a null.
const LETTERS: &[u8] = b"cdeghijklmopqrsuvw";

/// The lines of an input, each an item or else a plain line.
///
/// One or two featured lines come first, reversed in the middle, and last. The plain lines between let a split size
/// that exceeds the longest line still cut them. Of more lines, each stands before and after each other.
pub(super) fn layout(menu: &Menu, combination: &[usize]) -> Vec<Option<usize>> {
    let group: Vec<_> = combination.iter().filter(|index| menu.items[**index].is_line()).copied().map(Some).collect();
    if group.len() <= 2 {
        let reversed: Vec<_> = group.iter().rev().copied().collect();
        return [&group[..], &reversed, &group].join(&[None, None][..]);
    }
    let mut walk = Vec::new();
    for (at, first) in group.iter().enumerate() {
        group[at + 1..].iter().for_each(|second| walk.extend([*first, *second, *first]));
    }
    walk.dedup();
    walk
}

pub(super) fn input(menu: &Menu, combination: &[usize], random: &mut Random) -> Input {
    let items = || menu.indices(|_| true).into_iter().filter(|at| combination.contains(at)).map(|at| menu.items[at]);
    let has = |effect| items().any(|item| item.effect == effect);
    let terminator =
        items().find_map(|item| if let Effect::Terminator(text) = item.effect { Some(text) } else { None });
    let terminator = terminator.expect("every combination has one");
    let effects = || items().map(|item| item.effect);
    let body = layout(menu, combination).into_iter();
    let lines: Vec<_> = (effects().filter(|effect| matches!(effect, Effect::Opening(_))))
        .chain(body.map(|line| line.map_or(Effect::Record(menu.plain), |index| menu.items[index].effect)))
        .chain(effects().filter(|effect| matches!(effect, Effect::Closing(_))))
        .collect();

    let encoding = if has(Effect::Utf16) { Encoding::Utf16Le } else { Encoding::Utf8 };
    let encode = |text: &[u8]| match encoding {
        Encoding::Utf8 => text.to_vec(),
        _ => encoding.encode(str::from_utf8(text).expect("a menu with UTF-16 has only text")),
    };
    let mut bytes = if has(Effect::Bom) { encode(BOM) } else { Vec::new() };
    let (mut records, mut cuts) = (Vec::new(), Vec::new());
    for (number, line) in lines.iter().enumerate() {
        let (template, end, is_record) = match *line {
            Effect::Record(template) => (template, terminator, true),
            Effect::EndedBy(template, end) => (template, end, true),
            Effect::Ignored(template) | Effect::Opening(template) | Effect::Closing(template) => {
                (template, terminator, false)
            }
            _ => unreachable!("no other effect is a line"),
        };
        let is_unquoted = |at: &usize| memchr::memchr_iter(b'"', &template[..*at]).count().is_multiple_of(2);
        let first_field = memchr::memchr_iter(b',', template).find(is_unquoted).filter(|_| has(Effect::OneColumn));
        let text = encode(&fill(&template[first_field.map_or(0, |comma| comma + 1)..], number, terminator, random));
        if number > 0 && [lines[number - 1], *line].iter().all(|line| *line != Effect::Record(menu.plain)) {
            cuts.push(bytes.len() as u64);
        }
        // A mark that opens the file is no part of the first record.
        let record = text.strip_prefix(encoding.bom()).filter(|_| bytes.is_empty()).unwrap_or(&text);
        records.extend((is_record && !record.is_empty()).then(|| Record::keyless(record)));
        bytes.extend(text);
        if number + 1 < lines.len() || !has(Effect::Unterminated) {
            bytes.extend(encode(end.as_bytes()));
        }
    }

    let length = bytes.len() as u64;
    let plans = cuts.into_iter().filter(|cut| *cut < length).map(|cut| Plan::Bounds(vec![0, cut, length]));
    let input = Input::new(menu.format, menu.file_name, bytes).with_plans(plans);
    let input = items().filter_map(|item| item.option).fold(input, |input, (key, value)| input.with_option(key, value));
    // In plain lines, neighbours can join to make other terminators, so only the decoder knows the records.
    if menu.format == Format::Lines { input } else { input.with_written(records) }
}

fn fill(template: &[u8], number: usize, terminator: &str, random: &mut Random) -> Vec<u8> {
    let (mut line, terminator) = (Vec::new(), terminator.as_bytes());
    for byte in template {
        match byte {
            b'%' => line.push(b'0' + (number % 10) as u8),
            b'@' => line.extend([vec![LETTERS[number % LETTERS.len()]], random.string(LETTERS, 0..=1)].concat()),
            b'$' => line.extend(terminator),
            b'(' => line.extend(&terminator[..terminator.len() - 1]),
            b')' => line.extend(&terminator[1..]),
            _ => line.push(*byte),
        }
    }
    line
}
