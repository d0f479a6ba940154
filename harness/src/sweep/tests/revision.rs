//! The exact work of the default sweep, which may change only with `REVISION`.

use super::*;

fn hash(plans: &[Plan]) -> u32 {
    let words = plans.iter().flat_map(|plan| match plan {
        Plan::Unsplit => vec![0],
        Plan::Size(size) => vec![1, *size],
        Plan::Bounds(bounds) => [&[2], &bounds[..]].concat(),
        Plan::Handover { after, at } => vec![3, *after, *at],
    });
    Digest::of_words(words) as u32
}

/// Accepted snapshots hold digests of these plans' failures. A change here needs a new [`REVISION`].
#[test]
fn the_default_plans_are_those_of_their_revision() {
    let cases = ["text/mixed", "text/many-records", "delimited/multi-byte", "bzip2/tiny-blocks", "avro/deflate"];
    let expanding = Input::new(Format::Lines, "a.bz2", bzip2::encode(1, &vec![b"line\n".repeat(20_000); 6]));
    let mode = sequencefile::Mode::Record(sequencefile::DEFAULT_CODEC);
    let deflated =
        |length| sequencefile::Header::new("K", "V", mode, [7; 16]).file(1, &[[Record::keyless(vec![0; length])]]);
    let long_delimiter = "-".repeat(39) + ">";
    let others = [
        ("many windows", lines(50_000, 8 << 20)),
        ("even lines", lines(3, 300)),
        ("long delimiter", text(["a", "b", "c"].join(&long_delimiter)).with_option(DELIMITER, &long_delimiter)),
        ("expanding a little", Input::new(Format::SequenceFile, "a", deflated(180))),
        ("expanding a lot", Input::new(Format::SequenceFile, "a", deflated(5000))),
        ("empty", text("")),
        ("tiny", text("a\n\nbc\r\nd")),
        ("4 KiB", lines(300, 4096)),
        ("windows", lines(5000, 300_000)),
        ("one long line", lines(4 << 20, 4 << 20)),
        ("expanding", expanding),
        ("sequence", first_of("sequencefile/deflate")),
        ("fixed plans", lines(9, 900).with_plans([Plan::Size(77), Plan::Bounds(vec![0, 500, 503, 900])])),
    ];
    let mut table = String::new();
    for (name, input) in cases.map(|case| (case, first_of(case))).into_iter().chain(others) {
        for pace in PACES {
            let with_splitter = paced(pace, reference());
            let (without, jobs) = (Subject { splitter: None, ..with_splitter.clone() }, with_splitter.clone());
            let settings = [
                (&with_splitter, Origin::Case(3), Cuts::Anywhere),
                (&without, Origin::Case(5000), Cuts::Anywhere),
                (&jobs.with_splitter(WholeJobs), Origin::Case(40), Cuts::OwnSplits),
                (&with_splitter, if pace > Pace::Adapter { Origin::User } else { Origin::Case(9) }, Cuts::OwnSplits),
                (&with_splitter, Origin::Case(1), Cuts::Never),
            ];
            write!(table, "{name:21} {:10}", format!("{pace:?}")).unwrap();
            for (subject, origin, cuts) in settings {
                let plans = chosen(subject, &input, &Request::default(), origin, cuts).0;
                write!(table, " {:6} {:08x}", plans.len(), hash(&plans)).unwrap();
            }
            table.push('\n');
        }
    }
    for (pace, count) in PACES.into_iter().zip([100, 100, 100, 13]) {
        let inputs = vec![text(""); count];
        let sampled: Vec<_> = (0..count).filter(|index| is_sampled(pace, *index, &inputs)).collect();
        writeln!(table, "{pace:?} reads {} of {count} inputs: {:?}", sampled.len(), &sampled[..12]).unwrap();
    }
    insta::assert_snapshot!(format!("plans_of_revision_{REVISION}"), table);
}

/// The same for the whole of a sweep: what is asked of the reader, and what the row then says.
#[test]
fn the_default_reads_are_those_of_their_revision() {
    let unknown = Input { format: Format::Unknown, ..lines(50, 3000) };
    let several = Input::of_files(Format::Lines, vec![File::new("a", "1\n2\n3\n"), File::new("b", "4\n5\n")]);
    let inputs = [
        ("tiny", text("a\n\nbc\r\nd")),
        ("4 KiB", lines(100, 4096)),
        ("more", lines(100, 4097)),
        ("windows", lines(5000, 300_000)),
        ("own splits", lines(100, 2000)),
        ("own splits, large", lines(20_000, 2 << 20)),
        ("unknown", unknown),
        ("gzip", first_of("gzip/several-members")),
        ("several", several),
        ("sparse", first_of("text/far-offsets")),
    ];
    let mut table = String::new();
    for ((name, input), pace) in inputs.iter().flat_map(|input| [(input, Pace::Adapter), (input, Pace::Engine)]) {
        let reads = Arc::new(Mutex::new(BTreeSet::new()));
        let noted = Arc::clone(&reads);
        let noting = subject(move |file, range, sink| {
            let Injection { short_reads, buffer } = file.job().0.injection;
            let injected = [short_reads, buffer].map(|size| size.map_or(0, u64::from));
            noted.lock().unwrap().insert([range.start, range.end, injected[0], injected[1]]);
            if file.job().0.input().format == Format::Unknown {
                by_lines(file, range, sink)
            } else {
                Reference.read(file, range, sink)
            }
        });
        let noting = if name.starts_with("own") {
            noting.with_splitter(NLineSplitter)
        } else {
            noting.with_splitter(StockSplitter::Spark)
        };
        let subject = paced(pace, noting);
        let swept = run(&subject, input, &Request::default(), Origin::Case(4));
        assert_eq!(anomalies(&swept), []);
        let Counts { plans, records, cut_inputs, unsplittable_inputs, .. } = swept.counts;
        assert_eq!(cut_inputs + unsplittable_inputs, 1, "{name}");
        let hash = Digest::of_words(reads.lock().unwrap().iter().flatten().copied()) as u32;
        let counts = format!("{plans} plans, {records} records, {cut_inputs} cut, {unsplittable_inputs} whole");
        writeln!(table, "{name} {pace:?} {hash:08x}: {counts}; {}", swept.coverage.of_row(Origin::User)).unwrap();
    }
    insta::assert_snapshot!(format!("reads_of_revision_{REVISION}"), table);
}
