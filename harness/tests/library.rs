//! The library as a reader's author meets it, and the rules of judgement on readers that are
//! faulty or merely unusual.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};
use splitcheck::oracles::{Outcome, Verdict};
use splitcheck::*;
use std::io::{BufRead, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The lines that start in `range`, each with its offset.
fn lines(file: &mut Source, range: Range) -> Result<Vec<(u64, Vec<u8>)>, ReadError> {
    if range.start > 0 {
        file.seek(SeekFrom::Start(range.start - 1))?;
        file.skip_until(b'\n')?;
    }
    let mut lines = Vec::new();
    while file.position() < range.end.min(file.length()) {
        let (offset, mut line) = (file.position(), Vec::new());
        file.read_until(b'\n', &mut line)?;
        line.pop_if(|last| *last == b'\n');
        lines.push((offset, line));
    }
    Ok(lines)
}

fn sound(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    lines(file, range)?.iter().for_each(|(_, line)| sink.push(line));
    Ok(())
}

fn inclusive_end(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    sound(file, Range::new(range.start, range.end + 1), sink)
}

fn subject(read: impl Fn(&mut Source, Range, &mut Sink) -> Result<(), ReadError> + Send + Sync + 'static) -> Subject {
    Subject::new("reader", read)
}

struct Cutter(fn(u64, u64) -> Vec<u64>);

impl Splitter for Cutter {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        let ranges = |(index, file): (usize, &corpora::File)| {
            let bounds = [vec![0], (self.0)(file.content.len(), size), vec![file.content.len()]].concat();
            Range::between(&bounds).map(|range| Split::new(index, range)).collect::<Vec<_>>()
        };
        Ok(input.files.iter().enumerate().flat_map(ranges).collect())
    }
}

fn names(check: Check) -> Vec<String> {
    check.run().unwrap().results().findings.iter().map(|finding| finding.signature.to_string()).collect()
}

fn never_cut() -> Declaration {
    Declaration { cuts: Some(Cuts::Never), ..Declaration::default() }
}

fn found(subject: Subject) -> Vec<String> {
    names(Check::new(subject))
}

#[test]
fn the_reference_passes_everything() {
    let reference = driver::built_in("reference").unwrap();
    Check::new(reference).seeds(0..3).assert_exactly_once();
}

#[test]
fn a_failure_reads_as_on_the_command_line() {
    insta::assert_snapshot!(Check::new(subject(inclusive_end)).corpus("text/lf").run().unwrap());
}

#[test]
#[should_panic(expected = "A line that starts on a cut is read twice")]
fn the_assertion_fails_with_the_report() {
    assert_exactly_once(inclusive_end);
}

#[test]
fn unusual_readers_pass() {
    Check::new(subject(sound).with_dialect(Dialect::PLAIN)).assert_exactly_once();
    let filtering = subject(|file, range, sink| {
        lines(file, range)?
            .iter()
            .filter(|(_, line)| line.len() % 2 == 1)
            .for_each(|(_, line)| sink.push(&line.to_ascii_uppercase()));
        Ok(())
    });
    let with_offsets_in_values = subject(|file, range, sink| {
        lines(file, range)?.iter().for_each(|(offset, _)| sink.push(&offset.to_be_bytes()));
        Ok(())
    });
    let reading_from_the_start = subject(|file, range, sink| {
        lines(file, Range::new(0, range.end))?
            .iter()
            .filter(|(offset, _)| *offset >= range.start)
            .for_each(|(_, line)| sink.push(line));
        Ok(())
    });
    let insisting_on_utf8 = subject(|file, range, sink| {
        lines(file, range)?
            .iter()
            .try_for_each(|(_, line)| str::from_utf8(line).map(|_| sink.push(line)).map_err(Into::into))
    });
    for unusual in [filtering, with_offsets_in_values, reading_from_the_start, insisting_on_utf8] {
        Check::new(unusual).assert_exactly_once();
    }
}

#[test]
fn a_reader_is_held_only_to_the_cuts_that_its_splitter_makes() {
    let in_fours = |file: &mut Source, range: Range, sink: &mut Sink| {
        file.seek(SeekFrom::Start(range.start))?;
        let mut bytes = Vec::new();
        file.take(range.len()).read_to_end(&mut bytes)?;
        bytes.chunks(4).for_each(|chunk| sink.push(chunk));
        Ok(())
    };
    let aligned = Cutter(|length, size| (0..length).step_by(size.next_multiple_of(4) as usize).skip(1).collect());
    Check::new(subject(in_fours).with_splitter(aligned))
        .corpus("text/many-records")
        .corpus("text/buffer-edges")
        .assert_exactly_once();
    assert!(!names(Check::new(subject(in_fours).with_splitter(StockSplitter::Spark)).corpus("text/lf")).is_empty());

    // A splitter that cuts only large files, but those anywhere, makes every range fair.
    let large_only = Cutter(|length, size| (0..length).step_by(size.max(100 << 10) as usize).skip(1).collect());
    assert_eq!(
        names(Check::new(subject(inclusive_end).with_splitter(large_only)).corpus("text/lf")),
        ["duplicated-at-delimiter-end"]
    );

    let verdict = |subject: Subject| Check::new(subject).corpus("text/lf").run().unwrap().results().results[0].verdict;
    let whole = subject(inclusive_end).with_splitter(Cutter(|_, _| Vec::new()));
    assert_eq!(
        [whole.clone(), whole.with_declaration(never_cut())].map(verdict),
        [Verdict::Inconclusive, Verdict::Unsplittable]
    );
}

#[test]
fn nothing_proved_is_no_pass() {
    let outcome = |check: Check| check.run().unwrap().results().outcome();
    assert_eq!(outcome(Check::new(subject(|_, _, _| Ok(())))), Outcome::Unchecked);
    assert_eq!(outcome(Check::new(subject(|_, _, _| Err("no".into()))).corpus("text/lf")), Outcome::Unchecked);
    assert_eq!(outcome(Check::new(subject(sound)).corpus("text/lf").split_size(1 << 20)), Outcome::Unchecked);
    assert_eq!(outcome(Check::new(subject(sound).with_handover()).corpus("text/lf")), Outcome::Unchecked);
    let ignoring_the_size = subject(inclusive_end).with_splitter(Cutter(|length, _| vec![length / 2]));
    assert_eq!(outcome(Check::new(ignoring_the_size).corpus("text/lf")), Outcome::Unchecked);
    assert_eq!(outcome(Check::new(subject(sound)).corpus("text/empty-file")), Outcome::Unchecked);
}

#[test]
fn each_anomaly_is_found_once() {
    let skipping_a_line = subject(|file, range, sink| {
        lines(file, range)?.iter().skip(usize::from(range.start > 0)).for_each(|(_, line)| sink.push(line));
        Ok(())
    });
    assert_eq!(found(skipping_a_line), ["lost-between-delimiters"]);
    let ignoring_its_range = subject(|file, range, sink| {
        sound(file, Range::new(0, if range.start > 1 << 20 { 0 } else { file.length() }), sink)
    });
    assert_eq!(
        names(Check::new(ignoring_its_range).corpus("text/lf").corpus("text/crlf")),
        ["duplicated-between-delimiters"]
    );
    let backwards = subject(|file, range, sink| {
        lines(file, range)?.iter().rev().for_each(|(_, line)| sink.push(line));
        Ok(())
    });
    assert_eq!(found(backwards.clone()), ["reordered-between-delimiters"]);
    Check::new(backwards).overrides(Overrides { unordered: true, ..Overrides::default() }).assert_exactly_once();
    let failing =
        subject(
            |file, range, sink| {
                if range.len() == 1 && range.start > 0 { Err("too short".into()) } else { sound(file, range, sink) }
            },
        );
    assert_eq!(found(failing), ["error-between-delimiters"]);
    let panicking = subject(|file, range, sink| {
        assert!(range.start != 3);
        sound(file, range, sink)
    });
    assert_eq!(found(panicking), ["crash-between-delimiters"]);
    let endless = subject(|file, range, sink| {
        std::iter::repeat_n(b"again", if range.start == 3 { usize::MAX } else { 0 })
            .for_each(|record| sink.push(record));
        sound(file, range, sink)
    });
    assert_eq!(found(endless), ["hang-between-delimiters"]);
    let stuck = subject(|file, range, sink| {
        while range.start == 3 && file.read(&mut [0; 4096])? < 5000 {}
        sound(file, range, sink)
    });
    assert_eq!(names(Check::new(stuck).corpus("text/lf")), ["hang-between-delimiters"]);
}

#[test]
fn a_reader_that_keeps_state_is_unstable() {
    let reads = AtomicU64::new(0);
    let flaky = subject(
        move |file, range, sink| if reads.fetch_add(1, Relaxed) % 97 == 50 { Ok(()) } else { sound(file, range, sink) },
    );
    let report = Check::new(flaky).corpus("text/many-records").run().unwrap();
    assert_eq!(
        report.results().findings.iter().map(|finding| finding.anomaly).collect::<Vec<_>>(),
        [Anomaly::Unstable]
    );
}

#[test]
fn integer_keys_count_only_when_they_are_promised() {
    let counting = subject(|file, range, sink| {
        (0..).zip(lines(file, range)?).for_each(|(number, (_, line))| sink.push_keyed(Key::Position(number), &line));
        Ok(())
    });
    let check = Check::new(counting.clone()).corpus("text/lf");
    let report = check.run().unwrap();
    assert!(report.passed() && report.to_string().contains("Integer keys depend on the cut"), "{report}");
    assert_eq!(
        names(check.overrides(Overrides { keys: Some(Keys::Strict), ..Overrides::default() })),
        ["wrong-key-between-delimiters"]
    );
    let promised = Check::new(counting.with_dialect(Dialect { offset_keys: true, ..Dialect::PLAIN })).corpus("text/lf");
    assert_eq!(names(promised.clone())[0], "wrong-key-unsplit-with-delimiters");
    promised.overrides(Overrides { keys: Some(Keys::Off), ..Overrides::default() }).assert_exactly_once();
}

#[test]
fn the_written_truth_sees_what_the_unsplit_read_cannot() {
    let check = Check::new(subject(sound)).corpus("text/crlf");
    check.assert_exactly_once();
    assert_eq!(
        names(check.overrides(Overrides { truth: Some(Truth::Written), ..Overrides::default() })),
        ["altered-unsplit-with-delimiters"]
    );
    let wrongly_declared = Check::new(subject(sound).with_dialect(Dialect::HADOOP)).corpus("text/crlf");
    wrongly_declared.overrides(Overrides { truth: Some(Truth::Unsplit), ..Overrides::default() }).assert_exactly_once();
}

#[test]
fn short_reads_and_far_offsets_are_part_of_the_default() {
    let trusting_one_read = subject(|file, range, sink| {
        for (offset, line) in lines(file, range)? {
            let mut again = vec![0; line.len().min(50)];
            file.seek(SeekFrom::Start(offset))?;
            let amount = file.read(&mut again)?;
            sink.push(&again[..amount]);
        }
        Ok(())
    });
    assert_eq!(found(trusting_one_read.clone()), ["altered-unsplit-with-delimiters-short-reads"]);
    Check::new(trusting_one_read).sweep(Sweep::EverySize).assert_exactly_once();
    let overflowing =
        subject(|file, range, sink| sound(file, Range::new(range.start, range.end.min(u32::MAX.into())), sink));
    let report = Check::new(overflowing).run().unwrap();
    assert!(
        !report.passed() && report.results().findings.iter().all(|finding| finding.case == "text/far-offsets@0"),
        "{report}"
    );
}

#[test]
fn a_splitter_must_tile_the_file() {
    struct Shifted(i64);
    impl Splitter for Shifted {
        fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
            let splits = StockSplitter::Spark.split(input, size)?;
            let shifted = |range: Range| {
                Range::new(range.start, range.end.saturating_add_signed(if splits.len() > 1 { self.0 } else { 0 }))
            };
            Ok(splits.iter().map(|split| Split::new(0, shifted(split.extents()[0].range))).collect())
        }
    }
    for (shift, name) in [(-1, "gap-when-split-with-delimiters"), (1, "overlap-when-split-with-delimiters")] {
        assert_eq!(names(Check::new(subject(sound).with_splitter(Shifted(shift))).corpus("text/lf")), [name]);
    }
}

#[test]
fn strategies_pass_the_reference_and_shrink_a_fault() {
    let runner = || {
        TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })
    };
    let holds = |subject: &Subject, (input, plan): (Input, Plan)| {
        prop_assert_eq!(strategies::judge(subject, &input, &plan).unwrap(), None);
        Ok(())
    };
    let reference =
        Subject::new("reference", Reference).with_splitter(StockSplitter::Beam).with_dialect(Dialect::HADOOP);
    let inputs = prop_oneof![strategies::text(), strategies::bzip2(), strategies::input("delimited").unwrap()];
    runner().run(&strategies::planned(inputs), |planned| holds(&reference, planned)).unwrap();
    let shrunk =
        runner().run(&strategies::planned(strategies::text()), |planned| holds(&subject(inclusive_end), planned));
    assert!(matches!(shrunk, Err(TestError::Fail(_, (ref input, _))) if input.bytes() <= 4), "{shrunk:?}");
}

/// Cuts evenly, but never into splits under its minimum. With `opaque`, its splits are not plain ranges.
struct WithMinimum {
    bytes: u64,
    opaque: bool,
}

impl Splitter for WithMinimum {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        let splits = StockSplitter::Spark.split(input, size.max(self.bytes))?;
        let nothing = Extent { file: 0, range: Range::new(u64::MAX, u64::MAX) };
        let wrapped = |split: Split| Split::combined(split.extents().iter().copied().chain([nothing]));
        Ok(if self.opaque { splits.into_iter().map(wrapped).collect() } else { splits })
    }
}

/// Returns each `<...>` that starts in the range, `late` bytes after a cut.
fn tags(late: u64) -> Subject {
    subject(move |file, range, sink| {
        if range.is_empty() {
            return Ok(());
        }
        file.seek(SeekFrom::Start(range.start + if range.start > 0 { late } else { 0 }))?;
        let mut tag = Vec::new();
        while file.skip_until(b'<')? > 0 && file.position() <= range.end && file.read_until(b'>', &mut tag)? > 0 {
            sink.push(&std::mem::take(&mut tag));
        }
        Ok(())
    })
}

#[test]
fn the_edges_of_records_that_are_not_lines_are_found() {
    let file = tempfile::Builder::new().suffix(".xml").tempfile().unwrap();
    let records = (0..40).map(|number| format!("<{}>", number.to_string().repeat(9001 + number)));
    std::fs::write(&file, String::from_iter(records)).unwrap();
    for opaque in [false, true] {
        let check = |late| Check::new(tags(late).with_splitter(WithMinimum { bytes: 1, opaque })).file(file.path());
        check(0).assert_exactly_once();
        assert!(names(check(1))[0].starts_with("lost"), "{opaque}");
    }
}

#[test]
fn a_minimum_split_size_neither_hides_a_fault_nor_makes_one() {
    fn past_a_header(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
        let lines = if range.is_empty() { Vec::new() } else { lines(file, range)? };
        let header = if range.start == 0 { 3 } else { 0 };
        lines.iter().skip(header).for_each(|(_, line)| sink.push(line));
        Ok(())
    }
    let check = |subject: Subject, bytes, opaque, case| {
        Check::new(subject.with_splitter(WithMinimum { bytes, opaque })).corpus(case)
    };
    for bytes in [64 << 10, 1 << 20, 256 << 20] {
        assert_eq!(names(check(subject(inclusive_end), bytes, false, "text/lf")), ["duplicated-at-delimiter-end"]);
    }
    for (bytes, case) in [(64 << 10, "text/lf"), (1 << 20, "text/lf"), (64 << 10, "text/large-file")] {
        check(subject(past_a_header), bytes, false, case).assert_exactly_once();
    }
    assert!(!names(check(subject(past_a_header), 1, false, "text/lf")).is_empty());
    let (input, in_the_header) = (Input::new(corpora::Format::Lines, "a", "1\n2\n3\n4\n"), Plan::Bounds(vec![0, 1, 8]));
    let blames = |bytes| {
        let subject = subject(past_a_header).with_splitter(WithMinimum { bytes, opaque: false });
        strategies::judge(&subject, &input, &in_the_header).unwrap().is_some()
    };
    assert_eq!([1, 64 << 10].map(blames), [true, false]);

    // Splits of its own type cannot be made by hand, so only a large file shows anything.
    let unless_empty =
        subject(|file, range, sink| if range.is_empty() { Ok(()) } else { inclusive_end(file, range, sink) });
    let report = check(unless_empty.clone(), 64 << 10, true, "text/lf").run().unwrap();
    assert_eq!(report.results().outcome(), Outcome::Unchecked, "{report}");
    let report = check(unless_empty, 64 << 10, true, "text/large-file").run().unwrap();
    assert_eq!(report.results().findings[0].anomaly, Anomaly::Duplicated);
}

#[test]
fn a_fault_at_a_full_batch_is_found() {
    let dropping_a_full_batch = subject(|file, range, sink| {
        let lines = lines(file, range)?;
        lines.iter().take(if lines.len() == 1024 { 0 } else { usize::MAX }).for_each(|(_, line)| sink.push(line));
        Ok(())
    });
    assert!(found(dropping_a_full_batch)[0].starts_with("lost"));
}

#[test]
fn a_corpus_that_is_never_cut_does_not_read_as_a_pass() {
    let report = Check::new(subject(sound).with_splitter(Cutter(|_, _| Vec::new())).with_declaration(never_cut()))
        .run()
        .unwrap();
    assert!(
        report.passed() && report.results().results.iter().all(|row| row.verdict <= Verdict::Unsplittable),
        "{report}"
    );
}
