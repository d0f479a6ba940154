//! What the sweeps promise.

mod revision;

use super::*;
use crate::budgets::{LARGE_BYTES, Pace, SEEK_PROBE_HOLE};
use crate::builtin::{NLineSplitter, Reference};
use crate::error::ReadError;
use crate::judge::FairCuts;
use crate::subject::{BatchReader, Cuts, Declaration, Job, Reader, Sink, Source, Split, StockSplitter, WholeJobs};
use splitcheck_corpora::codecs::{bzip2, gzip};
use splitcheck_corpora::formats::sequencefile;
use splitcheck_corpora::options::DELIMITER;
use splitcheck_corpora::{Case, Dialect, File, Format};
use splitcheck_oracles::{Anomaly, Digest, Failure, Plan, Range, Record};
use std::fmt::Write;
use std::io::{BufRead, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

const PACES: [Pace; 4] = [Pace::InProcess, Pace::Adapter, Pace::Engine, Pace::Process];

fn subject(read: impl Fn(&mut Source, Range, &mut Sink) -> Result<(), ReadError> + Send + Sync + 'static) -> Subject {
    Subject::new("reader", read)
}

fn reference() -> Subject {
    Subject::new("reference", Reference).with_splitter(StockSplitter::Spark).with_dialect(Dialect::HADOOP)
}

fn declaring(mut subject: Subject, declare: impl FnOnce(&mut Declaration)) -> Subject {
    declare(&mut subject.declaration);
    subject
}

fn paced(pace: Pace, subject: Subject) -> Subject {
    declaring(subject, |declaration| declaration.pace = Some(pace))
}

fn not_injectable(subject: Subject) -> Subject {
    declaring(subject, |declaration| declaration.injectable = Some(false))
}

fn first_of(case: &str) -> Input {
    case.parse::<Case>().unwrap().inputs().remove(0)
}

fn text(bytes: impl Into<Vec<u8>>) -> Input {
    Input::new(Format::Lines, "input.txt", bytes)
}

/// `length` bytes in lines of `line`.
fn lines(line: usize, length: usize) -> Input {
    let mut bytes = [vec![b'a'; line - 1], vec![b'\n']].concat().repeat(length.div_ceil(line));
    bytes.truncate(length);
    text(bytes)
}

fn named(sweep: Sweep) -> Request {
    Request { sweep, ..Request::default() }
}

fn run(subject: &Subject, input: &Input, request: &Request, origin: Origin) -> SweptInput {
    sweep(subject, &Staged::new(input.clone()), request, origin).unwrap()
}

fn by_default(subject: &Subject, input: &Input) -> SweptInput {
    run(subject, input, &Request::default(), Origin::Case(1))
}

fn covered(swept: &SweptInput) -> String {
    swept.coverage.of_row(Origin::Case(1)).to_string()
}

fn anomalies(swept: &SweptInput) -> Vec<(Anomaly, u8)> {
    swept.groups.iter().map(|group| (group.count.class.anomaly, group.count.class.cuts)).collect()
}

fn chosen(subject: &Subject, input: &Input, request: &Request, origin: Origin, cuts: Cuts) -> (Vec<Plan>, String) {
    let (staged, mut coverage) = (Staged::new(input.clone()), Coverage::default());
    let judge = &Judge::new(subject, &staged, Default::default()).unwrap();
    let mut fair: FairCuts = judge.fair().unwrap();
    fair.cuts = cuts;
    let plans = given_plans(judge, request, &mut coverage).unwrap_or_else(|| {
        Planner { judge, origin, fair, hands_over: true, coverage: &mut coverage }.plans(request.sweep)
    });
    (plans, coverage.of_row(origin).to_string())
}

/// A sound reader that takes no notice of the input's format.
fn by_lines(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    if range.start > 0 {
        file.seek(SeekFrom::Start(range.start - 1))?;
        file.skip_until(b'\n')?;
    }
    let mut line = Vec::new();
    while file.position() < range.end && file.read_until(b'\n', &mut line)? > 0 {
        sink.push(&std::mem::take(&mut line));
    }
    Ok(())
}

#[test]
fn named_sweeps_do_what_their_rows_say() {
    let (input, length) = (lines(7, 70), 70);
    let plans = |sweep, cuts| chosen(&reference(), &input, &named(sweep), Origin::User, cuts);
    let ranges = |plans: &[Plan]| {
        let bounds = plans.iter().filter_map(|plan| if let Plan::Bounds(bounds) = plan { Some(bounds) } else { None });
        bounds.flat_map(|bounds| Range::between(bounds)).collect::<BTreeSet<_>>()
    };
    let (every_range, words) = plans(Sweep::EveryRange, Cuts::Anywhere);
    assert_eq!((ranges(&every_range).len() as u64 + 1, &words[..]), (plans::every_range_reads(length), "every range"));
    assert_eq!(every_range.last(), Some(&Plan::Size(length)));
    let every_size = ((1..=length).map(Plan::Size).collect(), "every size".into());
    assert_eq!(plans(Sweep::EverySize, Cuts::Anywhere), every_size);
    assert_eq!(plans(Sweep::EveryRange, Cuts::OwnSplits), every_size);

    let historical = Request { fixed_plans_only: true, ..Request::default() };
    let fixed =
        chosen(&reference(), &input.clone().with_plans([Plan::Size(9)]), &historical, Origin::User, Cuts::Anywhere);
    assert_eq!(fixed, (vec![Plan::Size(9)], "given sizes".into()));

    let (round_landmarks, words) = plans(Sweep::Landmarks, Cuts::Anywhere);
    let read = ranges(&round_landmarks);
    assert_eq!(words, "landmarks");
    for delimiter in (13..length - 7).step_by(7) {
        for cut in delimiter - 1..=delimiter + 2 {
            let promised = [(0, cut), (cut, length), (cut - 1, cut), (cut, cut + 1)];
            assert!(promised.iter().all(|(start, end)| read.contains(&Range::new(*start, *end))), "at {cut}");
        }
        assert!(read.contains(&Range::new(delimiter - 6, delimiter)), "no range leads up to {delimiter}");
    }
}

#[test]
fn a_sample_is_called_one() {
    let slow = paced(Pace::Process, reference());
    let landmarks = |input, origin, cuts| chosen(&slow, &input, &named(Sweep::Landmarks), origin, cuts).1;
    assert_eq!(landmarks(lines(9, 9000), Origin::Case(1), Cuts::Anywhere), "some landmarks");
    assert_eq!(landmarks(lines(9, 18_000), Origin::User, Cuts::Anywhere), "845 of 2,000 landmarks");
    assert_eq!(landmarks(lines(9, 9000), Origin::Case(1), Cuts::OwnSplits), "some sizes");
    assert_eq!(landmarks(lines(9, 90), Origin::Case(1), Cuts::OwnSplits), "every size");
    assert_eq!(landmarks(text("\n\n\n\n"), Origin::User, Cuts::Anywhere), "landmarks");
    assert_eq!(landmarks(text("no delimiter"), Origin::User, Cuts::Anywhere), "a few cuts");

    let mut both = by_default(&reference(), &text("a\nb")).coverage;
    both.merge(&by_default(&slow, &lines(9, 900)).coverage);
    both.merge(&by_default(&slow, &lines(9, 900)).coverage);
    let words = "every range, 8 of 200 landmarks, every size, some sizes, short reads, small buffers";
    assert_eq!(both.of_row(Origin::User).to_string(), words);
}

#[test]
fn an_input_past_a_limit_is_left_out_or_refused() {
    let fate = |input: Input, request: &Request, origin| {
        let (staged, subject) = (Staged::new(input), reference());
        match left_out(&Judge::new(&subject, &staged, Default::default()).unwrap(), request, origin) {
            Ok(note) => note.map_or("swept", |_| "left out"),
            Err(_) => "refused",
        }
    };
    for (sweep, origin, limit, past_it) in [
        (Sweep::EveryRange, Origin::User, 1024, "refused"),
        (Sweep::EveryRange, Origin::Case(1), 1024, "left out"),
        (Sweep::EverySize, Origin::User, 1 << 20, "refused"),
        (Sweep::EverySize, Origin::Case(1), 32 << 10, "left out"),
    ] {
        assert_eq!(
            [limit, limit + 1].map(|length| fate(lines(999, length), &named(sweep), origin)),
            ["swept", past_it]
        );
        assert_eq!(fate(lines(999, limit + 1), &Request { sizes: vec![99], ..named(sweep) }, origin), "swept");
    }
    assert_eq!([2, 3].map(|size| check_sizes(&lines(999, (2 << 20) + 1), &[9, size]).is_ok()), [false, true]);
    assert!(check_sizes(&first_of("text/far-offsets"), &[1]).is_ok());
}

#[test]
fn a_read_that_is_wrong_unsplit_fails_every_sweep() {
    let dropping = subject(|file, range, sink| by_lines(file, Range::new(range.start.max(1), range.end), sink));
    let dropping = dropping.with_dialect(Dialect { strips_bom: true, ..Dialect::PLAIN });
    let at_size = Request { sizes: vec![2], ..Request::default() };
    for request in [Request::default(), named(Sweep::EveryRange), named(Sweep::EverySize), at_size] {
        let swept = run(&dropping, &text("a\nb"), &request, Origin::User);
        assert_eq!(anomalies(&swept), [(Anomaly::Lost, 0)], "{request:?}");
        assert!(!covered(&swept).contains("short reads") && swept.groups[0].count.plans == 1);
    }
}

#[test]
fn a_large_file_is_read_once_and_left_undisturbed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let Input { files, .. } = lines(1 << 16, LARGE_BYTES as usize + 1);
    files[0].content.save(file.path()).unwrap();
    let input = splitcheck_corpora::user_input(file.path(), &Default::default()).unwrap().1;
    let swept = run(&reference(), &input, &Request { sizes: vec![5 << 20], ..Request::default() }, Origin::User);
    assert_eq!((swept.counts.reads, swept.counts.cut_inputs, anomalies(&swept)), (4, 1, vec![]));
    let slow = paced(Pace::Process, reference());
    let swept = by_default(&slow, &input);
    assert!(covered(&swept) == "some landmarks, some sizes" && swept.counts.plans > 10);
    assert_eq!(covered(&by_default(&slow, &lines(1 << 16, 1 << 24))), "some landmarks, some sizes, short reads");
}

#[test]
fn a_compressed_file_may_expand_before_its_size_is_known() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, gzip::encode(&[vec![b'\n'; 300_000]])).unwrap();
    let content = Content::Disk { path: file.path().into(), length: file.as_file().metadata().unwrap().len() };
    let input = Input::of_files(Format::Lines, vec![File { name: "a.gz".into(), content }]);
    let swept = run(&reference(), &input, &Request { sizes: vec![99], ..Request::default() }, Origin::User);
    assert_eq!((swept.counts.records, anomalies(&swept)), (300_000, vec![]));
}

#[test]
fn nothing_counts_as_cut_or_empty_unless_it_is() {
    struct InOnePiece;
    impl BatchReader for InOnePiece {
        fn read_batch(&self, job: Job, splits: &[Split], sinks: &mut [Sink]) -> Result<(), Error> {
            Reference.read_batch(job, &vec![Split::new(0, Range::new(0, job.input().bytes())); splits.len()], sinks)
        }
    }
    let counts = |subject: &Subject, input, sizes: &[u64]| {
        run(subject, &input, &Request { sizes: sizes.into(), ..Request::default() }, Origin::User).counts
    };
    let jobs = Subject::new("jobs", InOnePiece).with_splitter(WholeJobs);
    for subject in [reference(), subject(by_lines)] {
        assert_eq!([1, 3].map(|size| counts(&subject, text("a\nb"), &[size]).cut_inputs), [1, 0]);
        assert_eq!(["", "a"].map(|bytes| counts(&subject, text(bytes), &[1]).empty_inputs), [1, 0]);
    }
    for subject in [jobs.clone().with_dialect(Dialect::PLAIN), jobs] {
        assert_eq!(counts(&subject, text("a\nb"), &[2]).cut_inputs, 0);
        let vouching = declaring(subject, |declaration| declaration.vouches_for_size = true);
        assert_eq!([2, 3].map(|size| counts(&vouching, text("a\nb"), &[size]).cut_inputs), [1, 0]);
    }
    let Counts { reads, unsplittable_inputs, .. } = counts(&reference(), text("a\nb"), &[3]);
    assert_eq!((reads, unsplittable_inputs), (1, 0));
    let with_no_dialect = declaring(reference(), |declaration| declaration.dialect = None);
    assert_eq!(counts(&reference(), text("a\nb"), &[]).plans, counts(&with_no_dialect, text("a\nb"), &[]).plans);
    let refusing =
        by_default(&subject(|file, _, _| Err(format!("no {}", file.path()?.display()).into())), &text(*b"a\n\xff"));
    assert_eq!((refusing.counts.inputs, refusing.counts.refused_inputs, refusing.counts.plans), (1, 1, 0));
    assert_eq!(refusing.refusal.unwrap(), "no input.txt");

    let Counts { handovers_asked, handovers_granted, .. } = counts(&reference().with_handover(), text("a\nb"), &[]);
    assert!(0 < handovers_granted && handovers_granted < handovers_asked);
    assert_eq!(counts(&subject(by_lines).with_handover(), text("a\nb"), &[]).handovers_granted, 0);
}

#[test]
fn notes_say_what_a_pass_leaves_open() {
    let numbering = subject(|file, range, sink| {
        (range.start == 0).then(|| sink.push_keyed(splitcheck_oracles::Key::Position(range.end as i64), b"first"));
        by_lines(file, range, sink)
    });
    let notes =
        |subject: &Subject, input: Input, request: &Request| run(subject, &input, request, Origin::User).notes.len();
    let keys_off = Request {
        overrides: crate::judge::Overrides { keys: Some(crate::judge::Keys::Off), ..Default::default() },
        ..Request::default()
    };
    assert_eq!([&Request::default(), &keys_off].map(|request| notes(&numbering, text("a\nb"), request)), [1, 0]);
    assert_eq!(notes(&subject(by_lines), text("a\nb"), &Request::default()), 0);

    let (key, typed) = (DELIMITER, "\\n");
    let defined = Request { defines: [(key.into(), typed.into())].into(), ..Request::default() };
    assert_eq!(
        ["a\nb", "a\\nb"].map(|bytes| notes(&reference(), text(bytes).with_option(key, typed), &defined)),
        [1, 0]
    );
    assert_eq!(notes(&reference(), text("a"), &Request::default()), 0);
    assert!(run(&reference(), &text("a").with_option(key, typed), &defined, Origin::Case(1)).notes.is_empty());
}

#[test]
fn a_failure_comes_with_all_that_was_tried() {
    let overrunning = subject(|file, range, sink| by_lines(file, Range::new(range.start, range.end + 1), sink));
    let SweptInput { mut cuts_tried, mut sizes_tried, .. } = by_default(&overrunning, &text("a\nb\n"));
    cuts_tried.sort();
    sizes_tried.sort();
    assert_eq!((cuts_tried, sizes_tried), (vec![1, 2, 3], vec![1, 2, 3, 4]));
    assert_eq!(by_default(&subject(by_lines), &text("a\nb\n")).cuts_tried, [0; 0]);
}

#[test]
fn a_reader_may_decline_a_small_buffer_but_not_a_short_read() {
    let on_injection = |is_buffer: bool, then: fn(&mut Sink) -> Result<(), ReadError>| {
        let reader = subject(move |file, range, sink| {
            let Injection { short_reads, buffer } = file.job().0.injection;
            if (if is_buffer { buffer } else { short_reads }).is_some() {
                then(sink)
            } else {
                by_lines(file, range, sink)
            }
        });
        let swept = by_default(&reader, &text("a\nb\n"));
        (anomalies(&swept), covered(&swept).contains("small buffers"))
    };
    assert_eq!(on_injection(true, |_| Err("too small".into())), (vec![], false));
    assert_eq!(on_injection(false, |_| Err("too short".into())), (vec![(Anomaly::Error, 0)], true));
    assert_eq!(on_injection(true, |_| panic!()), (vec![(Anomaly::Crash, 0)], true));
    let midway = |sink: &mut Sink| {
        sink.push(b"a\n");
        Err("overflow".into())
    };
    assert_eq!(on_injection(true, midway), (vec![(Anomaly::Error, 0)], true));
    assert!(!covered(&by_default(&not_injectable(reference()), &text("a\nb"))).contains("short"));
}

#[test]
fn a_read_that_depends_on_the_one_before_is_unstable() {
    let previous = Mutex::new(Range::default());
    let forwards_only = subject(move |file, range, sink| {
        let before = std::mem::replace(&mut *previous.lock().unwrap(), range);
        if range.start > 0 && before.start > range.start {
            Err("cannot seek back".into())
        } else {
            by_lines(file, range, sink)
        }
    });
    let swept = by_default(&not_injectable(forwards_only), &text("a\nb\n"));
    assert_eq!(anomalies(&swept), [(Anomaly::Unstable, 1)]);

    let tails = Mutex::new(BTreeSet::new());
    let once_only = subject(move |file, range, sink| {
        let is_long_tail = range.end == file.length() && (1..4).contains(&range.start);
        if is_long_tail && !tails.lock().unwrap().insert(range) {
            Err("used up".into())
        } else {
            by_lines(file, range, sink)
        }
    });
    let swept = by_default(&not_injectable(once_only), &text("a\nb\nc\nd\n"));
    assert_eq!(anomalies(&swept), [(Anomaly::Unstable, 1)]);
}

#[test]
fn the_landmarks_of_an_unknown_format_are_its_records() {
    let subject = subject(by_lines);
    let found = |input: Input| {
        let staged = Staged::new(Input { format: Format::Unknown, ..input });
        let landmarks =
            discover::edges(&Judge::new(&subject, &staged, Default::default()).unwrap(), Origin::User).unwrap();
        landmarks.iter().map(|landmark| landmark.bytes.start).collect::<Vec<_>>()
    };
    assert_eq!(found(lines(1000, 5500)), [1000, 2000, 3000, 4000, 5000]);
    assert_eq!(found(text("\n\na\nbcd\nef")), [1, 2, 4, 8]);
    assert_eq!(found(lines(10, 3200)), Vec::from_iter([10].into_iter().chain((100..3200).step_by(100))));
    assert_eq!(found(text("one record")), [0; 0]);
}

#[test]
fn a_hang_in_the_search_for_landmarks_is_left_for_the_sweep() {
    let stuck_in_short_ranges = subject(|file, range, sink| {
        while range.len() == 1 {
            sink.push(b"again");
        }
        by_lines(file, range, sink)
    });
    let swept = by_default(&stuck_in_short_ranges, &Input { format: Format::Unknown, ..lines(10, 40) });
    assert_eq!(anomalies(&swept), [(Anomaly::Hang, 1)]);
}

#[test]
fn far_offsets_are_checked_only_where_that_is_fair() {
    let sparse = first_of("text/far-offsets");
    let fate = |subject: &Subject| {
        let swept = by_default(subject, &sparse);
        (swept.counts.inputs, swept.notes.len(), swept.groups.len(), swept.halted)
    };
    let failing_past = |offset: u64, class: &'static str| {
        struct Failing(u64, &'static str);
        impl Reader for Failing {
            fn read(&self, file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
                if range.start < self.0 {
                    return by_lines(file, range, sink);
                }
                sink.fail(Failure::new(Anomaly::Error, self.1, ""));
                Ok(())
            }
        }
        Subject::new("failing", Failing(offset, class))
    };
    let scanning_past = |offset: u64| {
        subject(move |file, range, sink| {
            std::io::copy(
                &mut file.by_ref().take(if range.start > offset { range.start } else { 0 }),
                &mut std::io::sink(),
            )?;
            file.rewind()?;
            by_lines(file, range, sink)
        })
    };
    let with_offsets = subject(|file, range, sink| {
        sink.push(&range.start.to_be_bytes());
        by_lines(file, range, sink)
    });
    // The file layer stops no reader that opens the file itself.
    let loading_by_path = subject(|file, range, sink| {
        let loaded = if file.length() < 2 * SEEK_PROBE_HOLE {
            std::fs::read(file.path()?)?.len()
        } else {
            panic!("it would load gigabytes")
        };
        by_lines(file, Range::new(range.start, range.end.min(loaded as u64)), sink)
    });
    // However slow a reader is, what it is asked stays the same.
    let dawdling = subject(|file, range, sink| {
        std::thread::sleep(std::time::Duration::from_millis(if range.start == SEEK_PROBE_HOLE + 2 { 200 } else { 0 }));
        by_lines(file, range, sink)
    });
    assert_eq!(fate(&dawdling), (1, 0, 0, false));
    let overrunning_far_out = subject(|file, range, sink| {
        by_lines(file, Range::new(range.start, range.end + u64::from(range.start > 3 << 29 && range.len() == 1)), sink)
    });
    assert_eq!(fate(&subject(by_lines)), (1, 0, 0, false));
    assert_eq!(anomalies(&by_default(&overrunning_far_out, &sparse)), [(Anomaly::Duplicated, 2)]);
    assert_eq!(fate(&failing_past(1 << 31, "ArithmeticException")), (1, 0, 1, false));
    assert_eq!(fate(&failing_past(1 << 20, "IOException")), (1, 0, 1, false));
    for unfit in [
        failing_past(0, "IOException"),
        failing_past(1 << 20, "OutOfMemoryError"),
        scanning_past(0),
        scanning_past(1 << 29),
        with_offsets,
        loading_by_path,
    ] {
        assert_eq!(fate(&unfit), (0, 1, 0, false));
    }
    assert_eq!(run(&reference(), &sparse, &named(Sweep::Landmarks), Origin::Case(1)).counts.inputs, 0);
}
