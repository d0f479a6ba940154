//! The oracles against brute-force models of what they should say.

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use splitcheck_oracles::*;

type Pair = (u8, u8);

fn prints(records: &[Pair], byte_keys: bool) -> Vec<Fingerprint> {
    let print = |&(key, value): &Pair| match byte_keys {
        true => Fingerprint::of(Key::Bytes(&[key]), &[value]),
        false => Fingerprint::of(Key::Position(key.into()), &[value]),
    };
    records.iter().map(print).collect()
}

/// What is left of `from` after taking out each of `taken` once.
fn minus<T: PartialEq + Clone>(from: &[T], taken: &[T]) -> Vec<T> {
    let mut left = from.to_vec();
    for item in taken {
        if let Some(index) = left.iter().position(|other| other == item) {
            left.remove(index);
        }
    }
    left
}

fn model(written: &[Pair], read: &[Pair], keys: bool, order: bool) -> Option<(Anomaly, usize)> {
    let seen = |records: &[Pair], keys: bool| {
        records.iter().map(|&(key, value)| (key * u8::from(keys), value)).collect::<Vec<_>>()
    };
    let difference = |keys| {
        let (written, read) = (seen(written, keys), seen(read, keys));
        let (missing, extra) = (minus(&written, &read), minus(&read, &written));
        match (missing.len(), extra.len(), extra.iter().filter(|record| !written.contains(record)).count()) {
            (0, 0, _) => None,
            (lost, 0, _) => Some((Anomaly::Lost, lost)),
            (0, repeated, 0) => Some((Anomaly::Duplicated, repeated)),
            (0, _, foreign) => Some((Anomaly::Invented, foreign)),
            (lost, _, _) => Some((Anomaly::Altered, lost)),
        }
    };
    let moved = seen(written, keys).iter().zip(seen(read, keys)).filter(|(a, b)| *a != b).count();
    match (difference(keys), difference(false)) {
        (None, _) => (order && moved > 0).then_some((Anomaly::Reordered, moved)),
        (Some((_, count)), None) => Some((Anomaly::WrongKey, count)),
        (Some((Anomaly::Altered, _)), by_value) => by_value,
        (keyed, _) => keyed,
    }
}

fn records() -> impl Strategy<Value = Vec<Pair>> {
    vec((1..3u8, 0..3u8), 0..6)
}

/// Unrelated lists, and the same records in another order, which chance alone would rarely give.
fn written_and_read() -> impl Strategy<Value = (Vec<Pair>, Vec<Pair>)> {
    records().prop_flat_map(|written| (Just(written.clone()), prop_oneof![records(), Just(written).prop_shuffle()]))
}

fn site() -> impl Strategy<Value = Site> {
    let places = prop_oneof![Just(Place::Start), Just(Place::End)];
    (places, prop_oneof![Just(LandmarkKind::Marker), Just(LandmarkKind::Header)])
        .prop_map(|(place, landmark)| Site { place, landmark })
}

fn class() -> impl Strategy<Value = FailureClass> {
    (
        any::<(bool, bool)>(),
        0..=UNTRACED,
        any::<bool>(),
        btree_set(site(), 0..3),
        btree_set("a|short-reads|small-buffer", 0..3),
    )
        .prop_map(|((lost, first), cuts, bzip2, sites, needs)| FailureClass {
            anomaly: if lost { Anomaly::Lost } else { Anomaly::Duplicated },
            cuts,
            family: if bzip2 { LandmarkKind::Marker } else { LandmarkKind::Delimiter },
            at_first_landmark: cuts == 1 && first && !sites.is_empty(),
            sites: if cuts == 0 || cuts == UNTRACED { Default::default() } else { sites },
            needs,
            exception: None,
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    #[test]
    fn diff_and_digests_agree_with_the_model((written, read) in written_and_read(), keys: bool, order: bool, byte_keys: bool, cut in 0..7usize) {
        let rules = Rules { order, byte_keys: keys && byte_keys, positions: keys && !byte_keys };
        let (expected, (written, read)) = (model(&written, &read, keys, order), (prints(&written, byte_keys), prints(&read, byte_keys)));
        prop_assert_eq!(diff(&written, &read, rules).map(|diff| (diff.anomaly, diff.count as usize)), expected);

        let digest = |prints: &[Fingerprint]| prints.iter().copied().collect::<Digest>();
        let (head, tail) = read.split_at(cut.min(read.len()));
        let mut joined = digest(head);
        joined.append(&digest(tail));
        prop_assert_eq!(joined, digest(&read));
        let rough = expected.map(|(anomaly, _)| match read.len().cmp(&written.len()) {
            std::cmp::Ordering::Less => Anomaly::Lost,
            std::cmp::Ordering::Greater => Anomaly::Duplicated,
            std::cmp::Ordering::Equal => anomaly,
        });
        prop_assert_eq!(joined.against(&digest(&written), rules), rough);
        prop_assert_eq!(joined.condensed(rules) == digest(&written).condensed(rules), expected.is_none());
    }

    #[test]
    fn marks_name_exactly_the_records_that_differ(written in records(), read in records()) {
        let rules = Rules { order: false, byte_keys: false, positions: false };
        let Some(diff) = diff(&prints(&written, false), &prints(&read, false), rules) else { return Ok(()) };
        let kept = |records: &[Pair], marks: &[Mark], kept: &[Mark]| {
            let mut values: Vec<_> = records.iter().zip(marks).filter(|(_, mark)| kept.contains(mark)).map(|(record, _)| record.1).collect();
            values.sort();
            values
        };
        prop_assert_eq!(kept(&written, &diff.expected, &[Mark::Right, Mark::Repeated]), kept(&read, &diff.read, &[Mark::Right]));
    }

    #[test]
    fn coverage_agrees_with_counting_each_byte(mut ranges in vec((0..8u64, 0..4u64), 0..5), length in 0..8u64) {
        ranges.sort();
        let ranges: Vec<_> = ranges.into_iter().map(|(start, size)| Range::new(start, start + size)).collect();
        let covers = |offset| ranges.iter().filter(|range| range.contains(offset)).count();
        let first_wrong = (0..12).find(|offset| covers(*offset) != usize::from(*offset < length));
        let flaw = coverage_flaw(ranges.iter().copied(), length);
        prop_assert_eq!(flaw.is_some(), first_wrong.is_some());
        if let Some(flaw) = flaw {
            let holds = |offset| match flaw {
                Flaw::Gap(_) => offset < length && covers(offset) == 0 && flaw.anomaly() == Anomaly::Gap,
                Flaw::Overlap(_) => covers(offset) > 1 && flaw.anomaly() == Anomaly::Overlap,
                Flaw::PastEnd(_) => offset >= length && covers(offset) > 0,
            };
            prop_assert!(!flaw.range().is_empty() && (flaw.range().start..flaw.range().end).all(holds), "{flaw}");
        }
    }

    #[test]
    fn the_nearest_landmark_is_that_of_a_full_search(steps in vec((0..4u64, 1..4u64), 1..8), cut in 0..40u64) {
        let mut end = 0;
        let landmarks: Vec<_> = steps.iter().map(|(gap, size)| (Landmark::new(LandmarkKind::Sync, end + gap, *size), end += gap + size).0).collect();
        let distance = |landmark: &Landmark| (landmark.bytes.start..=landmark.bytes.end).map(|offset| offset.abs_diff(cut)).min();
        prop_assert_eq!(nearest(&landmarks, cut).and_then(distance), landmarks.iter().filter_map(distance).min());
        let place = |bytes: Range| if cut == bytes.start { Place::Start } else if cut == bytes.end { Place::End } else { Place::Inside };
        let touched: Vec<_> = landmarks.iter().filter(|landmark| distance(landmark) == Some(0)).map(|landmark| place(landmark.bytes)).collect();
        prop_assert_eq!(sites(&landmarks, cut).map(|site| site.place).collect::<Vec<_>>(), touched);
    }

    #[test]
    fn every_class_has_a_leader_and_shards_find_them_all(classes in vec(class(), 1..8), part in 0..8usize) {
        let classes: Vec<_> = classes.iter().collect();
        let whole = leaders(&classes);
        for class in &classes {
            prop_assert!(whole.iter().any(|leader| leader.signature().covers(class)), "{class:?} is in no finding");
        }
        let (left, right) = classes.split_at(part.min(classes.len()));
        let found: Vec<_> = [left, right].into_iter().flat_map(leaders).map(FailureClass::signature).collect();
        prop_assert!(whole.iter().all(|leader| found.contains(&leader.signature())));
    }

    #[test]
    fn escaping_is_printable_and_reversible(bytes: Vec<u8>) {
        let escaped = text::escape(&bytes);
        prop_assert!(escaped.bytes().all(|byte| (b' '..=b'~').contains(&byte) && !b"\"'".contains(&byte)));
        prop_assert_eq!(text::unescape(&escaped), Some(bytes));
    }
}

#[test]
fn faults_are_told_apart_and_named() {
    let class = |cuts, sites: &[(Place, LandmarkKind)], needs: &[&str]| FailureClass {
        anomaly: Anomaly::Lost,
        cuts,
        family: LandmarkKind::Marker,
        at_first_landmark: false,
        sites: sites.iter().map(|&(place, landmark)| Site { place, landmark }).collect(),
        needs: needs.iter().map(|need| need.to_string()).collect(),
        exception: None,
    };
    let names = |classes: &[FailureClass]| {
        leaders(&classes.iter().collect::<Vec<_>>())
            .iter()
            .map(|class| class.signature().to_string())
            .collect::<Vec<_>>()
    };
    let (start, end) = ((Place::Start, LandmarkKind::Marker), (Place::End, LandmarkKind::Marker));
    assert_eq!(names(&[class(1, &[start], &[]), class(1, &[], &[])]), ["lost-between-markers"]);
    assert_eq!(
        names(&[class(2, &[start], &[]), class(1, &[], &[])]),
        ["lost-at-marker-start-two-cuts", "lost-between-markers"]
    );
    assert_eq!(
        names(&[class(1, &[start, end], &[]), class(1, &[end], &[]), class(UNTRACED, &[], &[])]),
        ["lost-at-marker-end"]
    );
    assert_eq!(
        names(&[class(1, &[end], &["a.B"]), class(1, &[start], &[])]),
        ["lost-at-marker-end-b", "lost-at-marker-start"]
    );
    assert_eq!(names(&[class(1, &[end], &["a.B"]), class(1, &[end], &[])]), ["lost-at-marker-end"]);
    assert_eq!(
        names(&[class(0, &[], &[]), class(UNTRACED, &[], &[])]),
        ["lost-unsplit-with-markers", "lost-when-split-with-markers"]
    );
    assert_eq!(
        names(&[
            class(1, &[(Place::Inside, LandmarkKind::Header)], &[]),
            FailureClass { exception: Some("a.Bad".into()), ..class(1, &[], &[]) }
        ]),
        ["lost-inside-header-with-markers", "lost-between-markers-bad"]
    );
    assert_eq!(names(&[class(0, &[], &[SHORT_READS]), class(1, &[end], &[])]), ["lost-at-marker-end"]);
    assert_eq!(
        names(&[class(1, &[end], &[SMALL_BUFFER]), class(0, &[], &[SMALL_BUFFER])]),
        ["lost-unsplit-with-markers-small-buffer"]
    );
    assert_eq!(names(&[class(1, &[end], &[SHORT_READS]), class(1, &[start], &[SHORT_READS])]).len(), 2);
    let at_first = FailureClass { at_first_landmark: true, ..class(1, &[end], &[]) };
    assert_eq!(names(&[at_first.clone(), class(2, &[end], &[])]), ["lost-at-marker-end-two-cuts"]);
    let with_option = FailureClass { needs: ["a".into()].into(), ..at_first.clone() };
    assert_eq!(names(&[with_option, class(UNTRACED, &[], &[]), at_first.clone()]), ["lost-at-marker-end"]);
    let signatures = [class(2, &[end], &[]), class(1, &[], &[]), class(1, &[end], &[])].map(|class| class.signature());
    let claimant = |class: FailureClass| class.claimant(signatures.iter().enumerate());
    assert_eq!(
        [class(1, &[end], &[]), class(1, &[start], &[]), class(2, &[start], &[])].map(claimant),
        [Some(2), Some(1), None]
    );
    assert_eq!(names(&[at_first, class(1, &[end], &[]), class(2, &[end], &[])]).len(), 2);
    let in_text = FailureClass { family: LandmarkKind::Delimiter, ..class(UNTRACED, &[], &[]) };
    assert_eq!(
        names(&[in_text, class(UNTRACED, &[], &[])]),
        ["lost-when-split-with-delimiters", "lost-when-split-with-markers"]
    );
}

/// Snapshots store digests, so a change here would turn every accepted finding into a changed one.
#[test]
fn the_digest_is_frozen() {
    let records = [
        Fingerprint::of(Key::Position(7), b"a"),
        Fingerprint::of(Key::Bytes(b"k"), b""),
        Fingerprint::of(Key::None, b"\n"),
    ];
    assert_eq!(records.into_iter().collect::<Digest>().condensed(Rules::STRICT), 10_230_470_259_402_114_137);
    assert_eq!(Digest::of_bytes(b""), 0x2d06_8005_38d3_94c2);
}

#[test]
fn words_and_numbers() {
    assert_eq!([0, 999, 1000, 1_028_004].map(text::grouped), ["0", "999", "1,000", "1,028,004"]);
    assert_eq!([1, 2].map(|count| text::counted(count, "cut")), ["1 cut", "2 cuts"]);
    assert_eq!(text::printable("é \"\\\x1b[0m\n\u{202e}"), "é \"\\\\u{1b}[0m\\n\\u{202e}");
    assert_eq!(text::slug("../exec:./a b.py {x}"), "exec-a-b.py-x");
    assert_eq!(["\\", "\\q", "\\x4", "\\xzz"].map(text::unescape), [None, None, None, None]);
}

#[test]
fn a_key_loses_no_bit_of_a_records_identity() {
    let print = Fingerprint { value: 0b111, byte_key: 0b001, position: 0b010 };
    assert_eq!(print.identity(Rules::STRICT), 0b100);
}

#[test]
fn ranges_flaws_and_injections() {
    let ranges: Vec<_> = Range::between(&[0, 2, 5]).collect();
    assert_eq!(ranges, [[0, 2], [2, 5]].map(Range::from));
    assert_eq!(<[u64; 2]>::from(ranges[1]), [2, 5]);
    assert_eq!(coverage_flaw(ranges, 9).unwrap().to_string(), "no split covers [5,9)");
    assert!(Injection::default().is_none() && !Injection { buffer: Some(1), short_reads: None }.is_none());
}

#[test]
fn a_place_among_the_records_read_maps_to_one_among_those_expected() {
    let of = |values: &[u8]| values.iter().map(|value| Fingerprint::of(Key::None, &[*value])).collect::<Vec<_>>();
    let diff = diff(&of(b"abcde"), &of(b"aXYcde"), Rules::STRICT).unwrap();
    assert_eq!([0, 1, 3, 4, 6].map(|index| diff.expected_before(index)), [0, 1, 1, 3, 5]);
    assert_eq!([0, 1, 2, 3, 5].map(|index| diff.read_before(index)), [0, 1, 1, 4, 6]);
}
