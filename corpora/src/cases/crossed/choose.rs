//! Which features each crossed input switches on.

use super::{Combination, Effect, Item, Menu, write};
use crate::Random;
use std::collections::BTreeSet;

/// The most features in an input of the sample, beside its terminator.
const MAX_SAMPLE_FEATURES: usize = 4;
/// The inputs of a further seed that every subject reads, and all of them.
const DEEPER_CORE_INPUTS: usize = 32;
const DEEPER_INPUTS: usize = 192;
/// With more rare features than this in an input, few readers would take it.
const MAX_RARE_FEATURES: usize = 2;

/// Under each terminator: no feature, each alone, and each pair. Lines pair in both orders, and with themselves.
pub(super) fn every_pair(menu: &Menu) -> Vec<Combination> {
    let features = menu.indices(|item| !item.is_terminator());
    let mut sets = vec![Vec::new()];
    sets.extend(features.iter().map(|feature| vec![*feature]));
    for &first in &features {
        let is_new =
            |second: &&usize| first < **second || menu.items[first].is_line() && menu.items[**second].is_line();
        sets.extend(features.iter().filter(is_new).map(|second| vec![first, *second]));
    }
    let terminators = menu.indices(Item::is_terminator);
    sets.iter().flat_map(|set| terminators.iter().map(|terminator| [&[*terminator], &set[..]].concat())).collect()
}

/// Each terminator alone, and then few inputs that between them hold every pair of items, chosen greedily.
pub(super) fn covering_sample(menu: &Menu) -> Vec<Combination> {
    let (all, terminators) = (menu.indices(|_| true), menu.indices(Item::is_terminator));
    let is_possible = |(a, b): &(usize, usize)| !(terminators.contains(a) && terminators.contains(b));
    let mut missing: BTreeSet<_> = pairs(&all).filter(is_possible).collect();
    let mut sample: Vec<_> = terminators.iter().map(|terminator| vec![*terminator]).collect();
    while let Some(&(first, second)) = missing.first() {
        let mut chosen = vec![first, second];
        loop {
            let has_terminator = chosen.iter().any(|index| terminators.contains(index));
            let has_room = chosen.len() - usize::from(has_terminator) < MAX_SAMPLE_FEATURES;
            let fits = |item: &Item| !item.is_rare && if item.is_terminator() { !has_terminator } else { has_room };
            let gain = |next: usize| {
                let with_next = [&chosen[..], &[next]].concat();
                let kept = Vec::from_iter(kept_pairs(menu, &with_next));
                let is_new = |pair: &&(usize, usize)| missing.contains(pair) && [pair.0, pair.1].contains(&next);
                if kept.contains(&(first, second)) { kept.iter().filter(is_new).count() } else { 0 }
            };
            let candidates = menu.indices(fits).into_iter().filter(|next| !chosen.contains(next));
            match candidates.rev().max_by_key(|next| gain(*next)).filter(|next| gain(*next) > 0) {
                Some(next) => chosen.push(next),
                None if has_terminator => break,
                None => chosen.push(terminators[0]),
            }
        }
        kept_pairs(menu, &chosen).for_each(|pair| _ = missing.remove(&pair));
        sample.push(chosen);
    }
    sample
}

/// The pairs that a reader meets in an input even if it lacks every rare feature outside the pair.
/// A byte order mark meets only the first line, and the lack of a terminator only the last.
fn kept_pairs<'a>(menu: &'a Menu, chosen: &'a [usize]) -> impl Iterator<Item = (usize, usize)> + 'a {
    let lines = write::layout(menu, chosen);
    let meets = move |edge: usize, other: usize| match menu.items[edge].effect {
        Effect::Bom if menu.items[other].is_line() => lines.first() == Some(&Some(other)),
        Effect::Unterminated if menu.items[other].is_line() => lines.last() == Some(&Some(other)),
        _ => true,
    };
    let is_met =
        |(a, b): &(usize, usize)| chosen.iter().all(|index| !menu.items[*index].is_rare || [a, b].contains(&index));
    pairs(chosen).filter(move |pair| is_met(pair) && meets(pair.0, pair.1) && meets(pair.1, pair.0))
}

/// Each has the lower index first.
fn pairs(indices: &[usize]) -> impl Iterator<Item = (usize, usize)> + '_ {
    indices.iter().flat_map(|a| indices.iter().filter(move |b| a < *b).map(move |b| (*a, *b)))
}

/// Three to five features an input: those that every subject reads, and the rest.
pub(super) fn deeper(menu: &Menu, random: &mut Random) -> (Vec<Combination>, Vec<Combination>) {
    let (terminators, features) = (menu.indices(Item::is_terminator), menu.indices(|item| !item.is_terminator()));
    let draw = |_| {
        let (mut chosen, count) = (vec![random.pick(&terminators)], random.within(3..=5));
        while chosen.len() <= count {
            let (next, rare) = (random.pick(&features), chosen.iter().filter(|at| menu.items[**at].is_rare).count());
            if !chosen.contains(&next) && (rare < MAX_RARE_FEATURES || !menu.items[next].is_rare) {
                chosen.push(next);
            }
        }
        chosen
    };
    let mut core: Vec<_> = (0..DEEPER_INPUTS).map(draw).collect();
    let further = core.split_off(DEEPER_CORE_INPUTS);
    (core, further)
}
