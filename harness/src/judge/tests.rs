//! The rules that a verdict rests on: which cuts are fair, what the truth is, and what a window spans.

use super::*;
use crate::builtin::Reference;
use crate::error::{Error, ReadError};
use crate::subject::{Cuts, Declaration, Reader, Sink, Source, Split, Splitter, Staged, Subject};
use splitcheck_corpora::codecs::bzip2;
use splitcheck_corpora::{Dialect, File, Format, Input, Random, options};
use splitcheck_oracles::{Anomaly, Injection, Key, Plan, Range};

/// Makes the ranges that a function of the file's length and the size gives.
struct Cutter(fn(u64, u64) -> Vec<Range>);

impl Splitter for Cutter {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        let of_file = |(index, file): (usize, &File)| {
            (self.0)(file.content.len(), size).into_iter().map(move |range| Split::new(index, range))
        };
        Ok(input.files.iter().enumerate().flat_map(of_file).collect())
    }
}

fn evenly(length: u64, size: u64) -> Vec<Range> {
    (0..length).step_by(size as usize).map(|start| Range::new(start, length.min(start + size))).collect()
}

fn text(bytes: impl Into<Vec<u8>>) -> Input {
    Input::new(Format::Lines, "a.txt", bytes)
}

fn lines(count: usize) -> Input {
    text(b"123456789\n".repeat(count))
}

fn reference() -> Subject {
    Subject::new("reference", Reference)
}

fn with_judge<T>(subject: &Subject, input: Input, look: impl FnOnce(&Judge) -> T) -> T {
    look(&Judge::new(subject, &Staged::new(input), Overrides::default()).unwrap())
}

fn speaking(dialect: Option<Dialect>, subject: Subject) -> Subject {
    subject.with_declaration(Declaration { dialect, ..Declaration::default() })
}

fn wrong(judge: &Judge, plans: &[Plan]) -> Vec<WrongPlan> {
    judge.run(plans.into(), Injection::default()).unwrap().wrong()
}

#[test]
fn every_range_is_fair_only_if_the_splitter_can_cut_anywhere() {
    use Cuts::*;
    let two_files = || Input::of_files(Format::Lines, vec![File::new("a", "1\n2\n"), File::new("b", "3\n")]);
    let of_each_size = |subject: Subject| {
        let inputs = [text("a"), lines(3), lines(300), lines(40_000), two_files()];
        inputs.map(|input| with_judge(&subject, input, |judge| judge.fair().unwrap().cuts))
    };
    assert_eq!(of_each_size(reference()), [Never, Anywhere, Anywhere, Anywhere, OwnSplits]);
    assert_eq!(of_each_size(reference().with_splitter(crate::subject::WholeJobs)), [OwnSplits; 5]);
    let splitters: [(&str, Cutter, _); 11] = [
        (
            "all from the start",
            Cutter(|length, size| evenly(length, size).iter().map(|range| Range::new(0, range.end)).collect()),
            [Never, OwnSplits, OwnSplits, OwnSplits, OwnSplits],
        ),
        (
            "counting long lines",
            Cutter(|length, size| evenly(length, size * 1000)),
            [Never, Never, OwnSplits, OwnSplits, Never],
        ),
        ("even", Cutter(evenly), [Never, Anywhere, Anywhere, Anywhere, OwnSplits]),
        ("whole", Cutter(|length, _| evenly(length, length)), [Never; 5]),
        (
            "aligned",
            Cutter(|length, size| evenly(length, size.next_multiple_of(2))),
            [Never, OwnSplits, OwnSplits, OwnSplits, OwnSplits],
        ),
        (
            "with a minimum",
            Cutter(|length, size| evenly(length, size.max(100 << 10))),
            [Never, Anywhere, Anywhere, Anywhere, Never],
        ),
        (
            "with a large minimum",
            Cutter(|length, size| evenly(length, size.max(200 << 10))),
            [Never, Anywhere, Anywhere, OwnSplits, Never],
        ),
        (
            "counting something else",
            Cutter(|length, size| evenly(length, size * 10)),
            [Never, OwnSplits, OwnSplits, OwnSplits, Never],
        ),
        (
            "shifted",
            Cutter(|length, size| {
                evenly(length, size).iter().map(|range| Range::new(range.start + 1, range.end + 1)).collect()
            }),
            [Never, OwnSplits, OwnSplits, OwnSplits, OwnSplits],
        ),
        (
            "short of the end",
            Cutter(|length, size| evenly(length - 1, size)),
            [Never, OwnSplits, OwnSplits, OwnSplits, OwnSplits],
        ),
        (
            "steering round delimiters",
            Cutter(|length, size| evenly(length, size + u64::from(size % 10 == 9 || size == 1))),
            [Never, OwnSplits, OwnSplits, OwnSplits, OwnSplits],
        ),
    ];
    for (name, splitter, fair) in splitters {
        assert_eq!(of_each_size(reference().with_splitter(splitter)), fair, "{name}");
    }
}

#[test]
fn a_size_counts_bytes_unless_a_third_of_the_file_leaves_it_whole() {
    let unit =
        |splitter| with_judge(&reference().with_splitter(splitter), lines(3000), |judge| judge.fair().unwrap().unit);
    assert_eq!(unit(Cutter(|length, size| evenly(length, size.next_multiple_of(3000)))), 1);
    assert_eq!(unit(Cutter(|length, size| evenly(length, size * 1000))), 1000);
}

#[test]
fn a_minimum_is_learnt_from_any_file_and_a_declared_one_from_one_question() {
    let minimums = |subject: Subject| {
        [lines(3), lines(300), lines(40_000)]
            .map(|input| with_judge(&subject, input, |judge| judge.fair().unwrap().minimum))
    };
    assert_eq!(minimums(reference().with_splitter(Cutter(evenly))), [1; 3]);
    assert_eq!(minimums(reference().with_splitter(Cutter(|length, size| evenly(length, size.max(900))))), [900; 3]);
    let declared = Declaration { min_split_size: Some(5000), ..Declaration::default() };
    assert_eq!(minimums(reference().with_declaration(declared.clone())), [5000; 3]);
    // The declaration is not borne out, so nothing may stand in for a split.
    let never = reference().with_splitter(Cutter(|length, _| evenly(length, length))).with_declaration(declared);
    assert_eq!(with_judge(&never, lines(3), |judge| judge.fair().unwrap().cuts), Cuts::Never);
}

#[test]
fn an_unfair_plan_is_not_read() {
    let subject = reference().with_declaration(Declaration { min_split_size: Some(1000), ..Declaration::default() });
    let fair = [vec![0, 1000, 2000, 4000], vec![0, 3900, 4000]].map(Plan::Bounds).into_iter().chain([Plan::Size(1000)]);
    let unfair = [vec![0, 999, 4000], vec![0, 1000, 1999, 4000], vec![0, 3901, 4000]].map(Plan::Bounds);
    with_judge(&subject, lines(400), |judge| {
        let unfair = judge.run(unfair.into_iter().chain([Plan::Size(999)]).collect(), Injection::default()).unwrap();
        assert!(unfair.plans.iter().all(|judged| matches!(judged.verdict, PlanVerdict::Unjudged(Unjudged::Unfair))));
        assert_eq!(judge.runner.reads(), 0);
        let fair = judge.run(fair.collect(), Injection::default()).unwrap();
        assert!(fair.plans.iter().all(|judged| matches!(judged.verdict, PlanVerdict::Right)));
    });
}

#[test]
fn a_refusal_is_an_unsplit_error_on_input_that_any_reader_or_this_one_may_refuse() {
    let refuses = |read: fn(&mut Source, Range, &mut Sink) -> Result<(), ReadError>, refuses, input| {
        let subject = Subject::new("reader", read).with_declaration(Declaration { refuses, ..Declaration::default() });
        with_judge(&subject, input, |judge| judge.refusal().unwrap().is_some())
    };
    assert!(!refuses(|_, _, _| Err("no".into()), vec![], text("a\r\n")));
    assert!(refuses(|_, _, _| Err("no".into()), vec![splitcheck_corpora::Feature::Crlf], text("a\r\n")));
    assert!(!refuses(|_, _, _| Err("no".into()), vec![splitcheck_corpora::Feature::Crlf], text("a\r")));
    assert!(refuses(|_, _, _| Err("no".into()), vec![], lines(3).with_option(options::DELIMITER, "aa")));
    assert!(refuses(
        |file, range, sink| Reference.read(file, range, sink).and(Err("late".into())),
        vec![],
        text(*b"a\n\xff")
    ));
    assert!(!refuses(|_, _, _| panic!(), vec![], text([0xff])));
    assert!(!refuses(|_, _, _| Ok(()), vec![], text([0xff])));
}

#[test]
fn keys_count_as_the_dialect_and_the_flags_say() {
    let counted = |dialect, name: &str, overrides| {
        let bytes = if name.ends_with("bz2") { bzip2::encode(1, &["a"]) } else { "a".into() };
        let (subject, staged) = (speaking(dialect, reference()), Staged::new(Input::new(Format::Lines, name, bytes)));
        let Expected { rules, is_written, .. } = Judge::new(&subject, &staged, overrides).unwrap().expected;
        [is_written, rules.byte_keys, rules.positions, rules.order].map(u8::from)
    };
    let (hadoop, plain) = (Some(Dialect::HADOOP), Overrides::default());
    let keys = |keys| Overrides { keys: Some(keys), ..plain };
    let truth = |truth| Overrides { truth: Some(truth), ..plain };
    assert_eq!(counted(hadoop, "a", plain), [1, 1, 1, 1]);
    assert_eq!(counted(hadoop, "a.bz2", keys(Keys::Strict)), [1, 1, 0, 1]);
    assert_eq!(counted(hadoop, "a", keys(Keys::Off)), [1, 0, 0, 1]);
    assert_eq!(counted(hadoop, "a", truth(Truth::Unsplit)), [0, 1, 1, 1]);
    assert_eq!(counted(None, "a", Overrides { unordered: true, ..plain }), [0, 1, 0, 0]);
    assert_eq!(counted(None, "a", keys(Keys::Strict)), [0, 1, 1, 1]);
    assert_eq!(counted(None, "a", truth(Truth::Written)), [1, 0, 0, 1]);

    let (subject, unknown) = (reference().with_dialect(Dialect::HADOOP), Input::new(Format::Unknown, "a", "a"));
    assert!(!with_judge(&subject, unknown.clone(), |judge| judge.expected.is_written));
    assert!(with_judge(&subject, unknown.clone().with_written(Vec::new()), |judge| judge.expected.is_written));
    assert!(matches!(Judge::new(&subject, &Staged::new(unknown), truth(Truth::Written)), Err(Error::Setup(_))));
}

#[test]
fn where_the_unsplit_read_is_wrong_a_cut_is_blamed_only_for_changing_it() {
    // It drops the first line of a long range, and the second too if the range starts at 4.
    let read = |file: &mut Source, range: Range, sink: &mut Sink| {
        let start = if range.len() > 25 || range.start == 4 { range.start + 1 + 2 * range.start } else { range.start };
        Reference.read(file, Range::new(start, range.end), sink)
    };
    let subject = Subject::new("reader", read).with_dialect(Dialect::HADOOP);
    let plans =
        [Plan::Unsplit, Plan::Bounds(vec![0, 27, 30]), Plan::Bounds(vec![0, 15, 30]), Plan::Bounds(vec![0, 4, 30])];
    with_judge(&subject, lines(3), |judge| {
        let blamed: Vec<_> = wrong(judge, &plans).into_iter().map(|each| each.plan).collect();
        assert_eq!(blamed, [plans[0].clone(), plans[3].clone()]);
        let seen = plans.each_ref().map(|plan| observe(judge, plan, Injection::default()).unwrap().anomaly.is_some());
        assert_eq!(seen, [true, false, false, true]);
    });

    // An unsplit read that fails is no truth at all.
    let read =
        |_: &mut Source, range: Range, _: &mut Sink| if range.len() > 25 { Err("too long".into()) } else { Ok(()) };
    let subject = Subject::new("reader", read).with_dialect(Dialect::HADOOP);
    let failures = with_judge(&subject, lines(3), |judge| wrong(judge, &plans[2..3]));
    assert_eq!(failures[0].symptom, Anomaly::Lost);
}

#[test]
fn the_order_of_opaque_splits_is_not_judged() {
    struct Backwards;
    impl Splitter for Backwards {
        fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
            let ranges = evenly(input.bytes(), size).into_iter().rev();
            Ok(vec![Split::combined(ranges.map(|range| crate::subject::Extent { file: 0, range }))])
        }
    }
    for dialect in [None, Some(Dialect::HADOOP)] {
        let subject = speaking(dialect, reference().with_splitter(Backwards));
        let failures = with_judge(&subject, text("a\nb\nc\n"), |judge| wrong(judge, &[Plan::Size(2)]));
        assert!(failures.is_empty());
    }

    struct OpaqueUnsplit;
    impl Splitter for OpaqueUnsplit {
        fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
            if size < input.bytes() { Cutter(evenly).split(input, size) } else { Backwards.split(input, 2) }
        }
    }
    let subject = reference().with_splitter(OpaqueUnsplit);
    let failures = with_judge(&subject, text("a\nb\nc\n"), |judge| wrong(judge, &[Plan::Size(2)]));
    assert!(failures.is_empty());
}

#[test]
fn a_plan_is_held_to_its_window_and_a_window_that_fails_is_blamed_itself() {
    let read = |file: &mut Source, range: Range, sink: &mut Sink| match range {
        Range { start: 5 | 16, end: 25 } => Err("no".into()),
        Range { start: 15, .. } => Ok(()),
        _ => Reference.read(file, range, sink),
    };
    let plans = [vec![5, 12, 26], vec![5, 15, 26], vec![5, 15, 25], vec![5, 16, 25]].map(Plan::Bounds);
    let failures = with_judge(&Subject::new("reader", read), lines(4), |judge| wrong(judge, &plans));
    let blamed: Vec<_> = failures.into_iter().map(|each| (each.plan, each.symptom)).collect();
    assert_eq!(
        blamed,
        [
            (plans[1].clone(), Anomaly::Lost),
            (Plan::Bounds(vec![0, 5, 25]), Anomaly::Error),
            (plans[3].clone(), Anomaly::Error)
        ]
    );
}

#[test]
fn no_window_of_a_large_input_spans_more_than_a_few_blocks() {
    let mut random = Random::new("windows", 0);
    let blocks: Vec<_> = (0..12).map(|_| random.string(b"abc\n", 200_000..=200_000)).collect();
    with_judge(&reference(), Input::new(Format::Lines, "a.bz2", bzip2::encode(9, &blocks)), |judge| {
        let length = judge.decoded().whole().end;
        for cut in (1..length).step_by(101) {
            let window = judge.decoded().window(cut);
            assert!(window.start < cut && cut < window.end && window.len() < length / 12 * 5, "{window} at {cut}");
        }
    });
}

#[test]
fn a_window_reaches_past_a_real_buffer_on_both_sides() {
    assert_eq!(with_judge(&reference(), lines(26_000), |judge| judge.decoded().window(9)), Range::new(0, 260_000));
    // Too many lines to keep each landmark, few enough, and none at all.
    for input in [lines(200_000), lines(100_000), text(vec![b'a'; 1_000_000])] {
        with_judge(&reference(), input, |judge| {
            let length = judge.decoded().whole().end;
            for cut in (1..length).step_by(9973) {
                let Range { start, end } = judge.decoded().window(cut);
                assert!(start <= cut.saturating_sub(64 << 10) && end >= length.min(cut + (64 << 10)), "at {cut}");
                assert!(end <= length && end - start < 256 << 10, "at {cut}");
            }
        });
    }
}

#[test]
fn only_records_that_name_their_folder_are_stored_as_a_count() {
    let opening = |names_it: bool| {
        Subject::new("reader", move |file: &mut Source, _: Range, sink: &mut Sink| {
            let path = file.path()?;
            sink.push_keyed(Key::Bytes(if names_it { path.as_os_str().as_encoded_bytes() } else { b"" }), b"value");
            Ok(())
        })
    };
    let stored = |subject: &Subject| {
        with_judge(subject, lines(1), |judge| {
            judge.expected.to_store(&judge.expected.unsplit().unwrap().digest, judge.expected.rules).unwrap()
        })
    };
    assert_eq!(stored(&opening(true)), 1);
    assert_ne!(stored(&opening(false)), 1);
}
