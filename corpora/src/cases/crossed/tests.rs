//! The coverage that the crossed cases promise, for every menu.

use super::write::layout;
use super::*;
use crate::formats::{lines, rows};
use splitcheck_oracles::Plan;

fn menus() -> impl Iterator<Item = &'static Menu> {
    lines::MENUS.into_iter().chain(rows::MENUS)
}

fn ordered_pairs(indices: &[usize]) -> impl Iterator<Item = (usize, usize)> + '_ {
    indices.iter().flat_map(|a| indices.iter().map(move |b| (*a, *b)))
}

#[test]
fn every_pair_meets_in_either_order_first_in_the_middle_and_last_under_each_terminator() {
    for menu in menus() {
        let all: Vec<_> = choose::every_pair(menu).into_iter().map(|each| (layout(menu, &each), each)).collect();
        for terminator in menu.indices(Item::is_terminator) {
            for (a, b) in ordered_pairs(&menu.indices(|item| !item.is_terminator())) {
                let holds_just_these = |each: &Combination| {
                    let wanted = [terminator, a, b];
                    wanted.iter().all(|index| each.contains(index)) && each.iter().all(|index| wanted.contains(index))
                };
                let layouts: Vec<_> = all.iter().filter(|(_, each)| holds_just_these(each)).map(|all| &all.0).collect();
                let run: Vec<_> = [a, b].into_iter().filter(|index| menu.items[*index].is_line()).map(Some).collect();
                let amid = [&[None], &run[..], &[None]].concat();
                assert!(layouts.iter().any(|lines| lines.starts_with(&run)), "{a} {b} first");
                assert!(layouts.iter().any(|lines| lines.windows(amid.len()).any(|some| some == amid)), "{a} {b}");
                assert!(layouts.iter().any(|lines| lines.ends_with(&run)), "{a} {b} last");
            }
        }
    }
}

#[test]
fn the_sample_keeps_every_pair_for_a_reader_that_lacks_all_other_rare_features() {
    for menu in menus() {
        let sample = choose::covering_sample(menu);
        for (a, b) in ordered_pairs(&menu.indices(|_| true)).filter(|(a, b)| a != b) {
            let (first, second) = (menu.items[a], menu.items[b]);
            let keeps = |each: &Combination| {
                let side_by_side = layout(menu, each).windows(2).any(|lines| lines == [Some(a), Some(b)]);
                (each.contains(&a) && each.contains(&b))
                    && each.iter().all(|index| !menu.items[*index].is_rare || [a, b].contains(index))
                    && (side_by_side || !first.is_line() || !second.is_line())
            };
            assert!(
                first.is_terminator() && second.is_terminator() || sample.iter().any(keeps),
                "{first:?} {second:?}"
            );
        }
        assert!(sample.len() * 8 < choose::every_pair(menu).len(), "{}", sample.len());
    }
}

#[test]
fn a_plan_cuts_between_the_two_lines_of_each_pair() {
    const MENU: Menu = Menu {
        format: Format::Lines,
        file_name: "a",
        plain: b"p",
        items: &[
            Item::common(Effect::Terminator("\n")),
            Item::common(Effect::Record(b"a")),
            Item::common(Effect::Record(b"b")),
        ],
    };
    let input = write::input(&MENU, &[0, 1, 2], &mut Random::new("", 0));
    assert_eq!(input.files[0].content.slice(0, 99).unwrap(), b"a\nb\np\np\nb\na\np\np\na\nb\n");
    assert_eq!(input.plans, [2, 10, 18].map(|cut| Plan::Bounds(vec![0, cut, 20])));
}

#[test]
fn inputs_are_tiny_and_only_rare_features_let_a_reader_refuse_one() {
    for menu in menus() {
        let mut random = Random::new("", 1);
        let (deeper, _) = choose::deeper(menu, &mut random);
        assert!(deeper.iter().all(|combination| combination.len() > 3));
        for combination in [choose::covering_sample(menu), deeper].concat() {
            let input = write::input(menu, &combination, &mut random);
            assert!(input.bytes() < 1024, "{combination:?}");
            let has_rare = combination.iter().any(|index| menu.items[*index].is_rare);
            assert!(has_rare || !input.is_refusable().unwrap(), "{} {combination:?}", menu.file_name);
        }
    }
}
