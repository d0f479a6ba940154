//! The shared types: how a run ends, and how bytes and names become safe text.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use splitcheck_oracles::text::{counted, escape, grouped, printable, slug, unescape};
use splitcheck_oracles::*;

fn row(verdict: Verdict) -> Row {
    Row { verdict, ..Row::new("", "", "", "", 0) }
}

fn finding(status: Status) -> Finding {
    let site = Site { place: Place::Away, landmark: LandmarkKind::Record };
    let (anomaly, needs) = (Anomaly::Lost, Default::default());
    let signature = Signature { anomaly, cuts: 1, family: site.landmark, site, needs, exception: None };
    let (subject, reader, case, input_bytes, ranges, split_size, split_setting, snapshot) = Default::default();
    let (failing_plans, rows, witness, original, map, notes, commands) = Default::default();
    Finding {
        heading: String::new(),
        forms: Vec::new(),
        plainer: Vec::new(),
        subject,
        reader,
        case,
        anomaly,
        signature,
        status,
        input_bytes,
        ranges,
        split_size,
        split_setting,
        at_defaults: None,
        snapshot,
        failing_plans,
        rows,
        witness,
        original,
        map,
        notes,
        commands,
    }
}

#[test]
fn a_run_holds_only_if_something_was_checked_and_nothing_is_open() {
    let passing = Results { results: vec![row(Verdict::Pass), row(Verdict::Refused)], ..Results::new("") };
    let with_finding = |status| Results { findings: vec![finding(Status::Known), finding(status)], ..passing.clone() };
    let (case, summary, details, plans, sides) = Default::default();
    let difference = Difference { kind: DifferenceKind::Pin, case, summary, details, plans, sides };
    for (results, outcome) in [
        (passing.clone(), Outcome::Holds),
        (with_finding(Status::Known), Outcome::Holds),
        (Results { shard: Some(Shard { index: 2, count: 2 }), ..Results::new("") }, Outcome::Holds),
        (with_finding(Status::New), Outcome::Fails),
        (with_finding(Status::Changed), Outcome::Fails),
        (Results { interrupted: true, ..with_finding(Status::Fixed) }, Outcome::Fails),
        (Results { differences: vec![difference], ..passing.clone() }, Outcome::Fails),
        (Results::new(""), Outcome::Unchecked),
        (Results { interrupted: true, ..passing.clone() }, Outcome::Unchecked),
        (
            Results { results: vec![row(Verdict::Pass), row(Verdict::Inconclusive)], ..passing.clone() },
            Outcome::Unchecked,
        ),
    ] {
        assert_eq!(results.outcome(), outcome, "{results:?}");
    }
}

#[test]
fn every_count_adds_up() {
    let each = |n| Counts {
        inputs: n,
        plans: n,
        unjudged_plans: n,
        declined_plans: n,
        unreachable_plans: n,
        reads: n,
        records: n,
        empty_inputs: n,
        cut_inputs: n,
        unsplittable_inputs: n,
        refused_inputs: n,
        handovers_asked: n,
        handovers_granted: n,
    };
    let mut sum = each(5);
    sum += each(3);
    assert_eq!(sum, each(8));
}

#[test]
fn words_are_as_the_manual_gives_them() {
    assert_eq!(escape(b"a \\\n\r\t\"'\x00\x7f\xc3"), r"a \\\n\r\t\x22\x27\x00\x7f\xc3");
    assert_eq!([r"\q", r"\", r"\x4", r"\x4g"].map(unescape), [None, None, None, None]);
    assert_eq!(printable("é \"a\\b' \x1b[2J\n\u{202e}"), r#"é "a\b' \u{1b}[2J\n\u{202e}"#);
    assert_eq!(slug("../exec:./a b..c{d}.txt."), "exec-a-b..c-d-txt");
    assert_eq!([0, 999, 1000, 12_003_040].map(grouped), ["0", "999", "1,000", "12,003,040"]);
    assert_eq!([0, 1, 2000].map(|count| counted(count, "read")), ["0 reads", "1 read", "2,000 reads"]);
    assert_eq!(format!("{} {}", Verdict::Unsplittable, Anomaly::WrongKey), "unsplittable wrong-key");

    let words = |class: &str, message: &str| Failure::new(Anomaly::Error, class, message).in_words();
    assert_eq!([words("A", "b"), words("", "b"), words("A", "")], ["A: b", "b", "A"]);
    assert_eq!(words("", &"é".repeat(301)), "é".repeat(300) + "...");
}

#[test]
fn plans_ranges_and_records_keep_what_they_are_given() {
    assert_eq!(Plan::Bounds(vec![0, 3, 4, 9]).cuts(), [3, 4]);
    assert!([Plan::Bounds(vec![0, 9]), Plan::Bounds(vec![]), Plan::Size(3)].iter().all(|plan| plan.cuts().is_empty()));
    assert_eq!(<[u64; 2]>::from(Range::from([2, 5])), [2, 5]);
    assert!(Injection::default().is_none() && !Injection { buffer: Some(4), short_reads: None }.is_none());
    let copies = [Key::Bytes(b"k"), Key::Position(7)].map(|key| Record::copied(key, b"v"));
    assert_eq!(copies.map(|record| [record.key, record.value].concat()), [&b"kv"[..], b"v"]);
    let costly = [Anomaly::Hang, Anomaly::Crash, Anomaly::Error].map(Anomaly::is_hang_or_crash);
    assert_eq!(costly, [true, true, false]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_bytes_survive_as_plain_text(bytes in vec(any::<u8>(), 0..64)) {
        let text = escape(&bytes);
        prop_assert!(text.bytes().all(|byte| (b' '..=b'~').contains(&byte)));
        prop_assert_eq!(unescape(&text), Some(bytes));
    }
}

#[test]
fn a_hash_is_stored_as_sixteen_digits() {
    use serde::de::{IntoDeserializer, value::Error};
    let read = |text: &str| text::hex_word::deserialize(IntoDeserializer::<Error>::into_deserializer(text)).ok();
    assert_eq!(["ffffffffffffff0a", "x"].map(read), [Some(u64::MAX - 0xf5), None]);
}
