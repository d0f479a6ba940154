//! Results to render. They are made up, after Hadoop's bzip2 faults.

use splitcheck_oracles::*;

/// The 13 bytes on each side of the second marker's start.
const TWO_BLOCKS: &[u8] = &[
    0x6b, 0x00, 0x00, 0x00, 0x01, 0x00, 0x20, 0x00, 0x20, 0x00, 0x21, 0x18, 0x46, 0x86, 0x28, 0x2b, 0x24, 0xca, 0x6b,
    0x2e, 0x1a, 0xb7, 0x64, 0xc0, 0x00, 0x00,
];

pub fn row(subject: &str, case: &str, verdict: Verdict) -> Row {
    Row {
        verdict,
        counts: Counts { inputs: 3, plans: 400, reads: 1891, records: 12, cut_inputs: 3, ..Counts::default() },
        covered: "every range, every size".to_string().try_into().unwrap(),
        outcomes: [(splitcheck_oracles::InputOutcome::Checked, 3)].into_iter().collect(),
        ..Row::new(subject, "", case.split('/').next().unwrap(), case, 0)
    }
}

fn stretch(mark: Mark, text: &str, bytes: Option<Range>) -> Stretch {
    Stretch { mark, count: 1, text: format!("\"{text}\""), bytes }
}

fn read(start: u64, end: u64, records: &[(Mark, &str)]) -> Read {
    let range = Range::new(start, end);
    let records: Vec<_> = records.iter().map(|(mark, text)| stretch(*mark, text, None)).collect();
    Read { range: Some(range), label: range.to_string(), count: records.len() as u64, records, failure: None }
}

pub fn pass() -> Results {
    let mut results = Results::new("check reference");
    for case in ["text/mixed@0", "text/mixed@1", "bzip2/tiny-blocks@0"] {
        results.results.push(row("reference", case, Verdict::Pass));
    }
    results.results[1].covered = "landmarks, short reads".to_string().try_into().unwrap();
    results.results[..2].iter_mut().for_each(|row| row.notes.push("Keys differ while the values agree.".into()));
    results.results.push(Row {
        covered: "unsplit".to_string().try_into().unwrap(),
        ..row("reference", "gzip/members@0", Verdict::Unsplittable)
    });
    results
}

fn witness() -> Witness {
    let (a, b) = ((Mark::Right, "a"), (Mark::Repeated, "b"));
    Witness {
        input_bytes: 61,
        layout: "2 bzip2 blocks".into(),
        split_size: Some(13),
        summary: "1 record is read twice".into(),
        affected: 1,
        record: "\"b\" comes from [13,26) and again from [26,39)".into(),
        cut: Some(26),
        cut_place: Some("26 is the first byte of marker 2".into()),
        excerpt: Some(Excerpt { start: 13, bytes: TWO_BLOCKS.into() }),
        landmarks: vec![
            Landmark::new(LandmarkKind::Header, 0, 4),
            Landmark::new(LandmarkKind::Marker, 4, 6),
            Landmark { bit: 3, ..Landmark::new(LandmarkKind::Marker, 26, 7) },
            Landmark::new(LandmarkKind::Trailer, 50, 11),
        ],
        expected: vec![stretch(a.0, a.1, Some(Range::new(4, 26))), stretch(b.0, b.1, Some(Range::new(26, 50)))],
        reads: vec![read(0, 13, &[a]), read(13, 26, &[b]), read(26, 39, &[b]), read(39, 52, &[]), read(52, 61, &[])],
        total_reads: 5,
        ..Witness::default()
    }
}

/// The same fault in a window of a large file.
fn original() -> Witness {
    let block = Stretch { mark: Mark::Repeated, count: 128_524, text: "\"144395\" to \"272918\"".into(), bytes: None };
    let reads = (68..80).map(|nth| read(nth * 2749, (nth + 1) * 2749, &[])).map(|read| match read.range {
        Some(Range { start: 200_677 | 203_426, .. }) => {
            Read { count: block.count, records: vec![block.clone()], ..read }
        }
        _ => read,
    });
    Witness {
        input_bytes: 599_307,
        layout: "4 bzip2 blocks".into(),
        split_size: Some(2749),
        summary: "128,524 records are read twice".into(),
        affected: block.count,
        record: "\"144395\" comes from [200677,203426) and again from [203426,206175)".into(),
        cut: Some(203_426),
        cut_place: Some("203426 is the first byte of marker 2".into()),
        excerpt: Some(Excerpt { start: 203_413, bytes: TWO_BLOCKS.into() }),
        landmarks: [4, 203_426, 370_000, 530_000].map(|start| Landmark::new(LandmarkKind::Marker, start, 6)).into(),
        reads: reads.collect(),
        expected: vec![
            Stretch { count: 144_395, ..stretch(Mark::Right, "0\" to \"144394", Some(Range::new(4, 203_426))) },
            Stretch { bytes: Some(Range::new(203_426, 370_000)), ..block },
        ],
        total_reads: 218,
        ..Witness::default()
    }
}

pub fn finding() -> Results {
    let snapshot = "splitcheck-snapshots/hadoop-3.3.4__duplicated-at-marker-start-two-cuts.snap.new";
    let site = Site { place: Place::Start, landmark: LandmarkKind::Marker };
    let finding = Finding {
        heading: "A line is read twice when a cut falls just before a bzip2 block marker".into(),
        forms: Vec::new(),
        plainer: Vec::new(),
        subject: "hadoop:3.3.4".into(),
        reader: "TextInputFormat".into(),
        case: "bzip2/tiny-blocks@0".into(),
        anomaly: Anomaly::Duplicated,
        signature: Signature {
            anomaly: Anomaly::Duplicated,
            cuts: 2,
            family: site.landmark,
            site,
            needs: [].into(),
            exception: None,
        },
        status: Status::New,
        input_bytes: 61,
        ranges: Range::between(&[0, 13, 26, 39, 52, 61]).collect(),
        split_size: Some(13),
        at_defaults: None,
        split_setting: Some("mapreduce.input.fileinputformat.split.maxsize=13".into()),
        snapshot: Some(snapshot.into()),
        failing_plans: 24,
        rows: vec![1],
        witness: witness(),
        original: Some(original()),
        map: FailureMap {
            input_bytes: 599_307,
            cuts_tried: vec![Range::new(1, 12), Range::new(203_420, 203_440)],
            cuts_failed: vec![Range::new(203_426, 203_427)],
            sizes_tried: vec![Range::new(1, 62)],
            sizes_failed: vec![Range::new(1, 3), Range::new(37, 38)],
        },
        notes: Vec::new(),
        commands: vec![("replay".into(), format!("splitcheck replay {snapshot}"))],
    };
    let rows = [("text/mixed@0", Verdict::Pass), ("bzip2/tiny-blocks@0", Verdict::Fail)];
    let results = rows.map(|(case, verdict)| row("hadoop:3.3.4", case, verdict)).into();
    Results { results, findings: vec![finding], ..Results::new("check hadoop:3.3.4") }
}

/// [`finding`], once it has been accepted.
pub fn known() -> Results {
    let mut results = finding();
    results.findings[0].status = Status::Known;
    results.results[1].verdict = Verdict::Known;
    results
}

pub fn comparison() -> Results {
    let (a, b) = ((Mark::Right, "a"), (Mark::Right, "b"));
    let side = |reads| Witness {
        input_bytes: 4,
        layout: "2 lines".into(),
        cut: Some(2),
        cut_place: Some("2 is just after delimiter 1".into()),
        excerpt: Some(Excerpt { start: 0, bytes: b"a\nb\n".into() }),
        landmarks: [1, 3].map(|start| Landmark::new(LandmarkKind::Delimiter, start, 1)).into(),
        expected: vec![stretch(a.0, a.1, Some(Range::new(0, 2))), stretch(b.0, b.1, Some(Range::new(2, 4)))],
        reads,
        total_reads: 2,
        ..Witness::default()
    };
    let subjects = ["hadoop:3.5.0", "beam"].map(String::from);
    let sides = [side(vec![read(0, 2, &[a, b]), read(2, 4, &[])]), side(vec![read(0, 2, &[a]), read(2, 4, &[b])])];
    let difference = Difference {
        kind: DifferenceKind::Ownership,
        case: "text/mixed@0".into(),
        summary: "a record that starts on a cut goes to different ranges".into(),
        details: vec!["hadoop:3.5.0 gives it to the earlier range, and beam to the later.".into()],
        plans: 12,
        sides: subjects.clone().into_iter().zip(sides).collect(),
    };
    Results {
        results: subjects.iter().map(|subject| row(subject, "text/mixed@0", Verdict::Pass)).collect(),
        compared: Some(subjects),
        differences: vec![difference],
        ..Results::new("compare hadoop:3.5.0 beam")
    }
}

pub const MARKUP: &str = "</style></code><script>document.title=1</script><img src=x onerror=document.title=2> \
                          a|b \\| ]]> ``` [link](x) *b* @team www.example.com &amp; \" onclick=\"x";

/// A run in which every piece of text that a user or a subject controls is out to break the format.
pub fn hostile() -> Results {
    let raw = format!("{MARKUP}\n```\n# title\r\0\x1b[2J\x07\u{9b}\u{202e}\u{fffe}");
    let escaped = text::escape(&[raw.as_bytes(), b"\xff"].concat());
    let (mut results, mut witness) = (finding(), witness());
    [witness.summary, witness.record] = [escaped.clone(), escaped.clone()];
    (witness.cut_place, witness.layout) = (Some(escaped.clone()), raw.clone());
    witness.options.insert(raw.clone(), raw.clone());
    witness.excerpt = Some(Excerpt { start: 20, bytes: b"<script>|]]>\xff".into() });
    witness.expected[1].text = escaped.clone();
    witness.reads[1].records[0].text = escaped;
    witness.reads[2].label = raw.clone();
    witness.reads[3].failure = Some(Failure::new(Anomaly::Error, &raw, &raw));

    let finding = &mut results.findings[0];
    [finding.subject, finding.reader, finding.case] = [raw.clone(), raw.clone(), raw.clone()];
    (finding.signature.exception, finding.split_setting) = (Some(raw.clone()), Some(raw.clone()));
    (finding.notes, finding.commands) = (vec![raw.clone()], vec![(raw.clone(), raw.clone())]);
    (finding.witness, finding.original) = (witness.clone(), Some(witness.clone()));
    let known = Finding { status: Status::Known, ..finding.clone() };
    results.findings.push(known);

    let row = &mut results.results[1];
    [row.subject, row.reader, row.corpus, row.case] = [(); 4].map(|()| raw.clone());
    (row.notes, results.notes) = (vec![raw.clone()], vec![raw.clone(), "1. <b>".into(), "    # x".into()]);
    results.differences.push(Difference {
        kind: DifferenceKind::Content,
        case: raw.clone(),
        summary: raw.clone(),
        details: vec![raw.clone()],
        plans: 1,
        sides: vec![(raw.clone(), witness)],
    });
    results.compared = Some([raw.clone(), raw]);
    results
}

/// 10,000 failing plans, each in a case of its own with a note of its own, shared among `findings`.
pub fn huge(findings: usize) -> Results {
    let mut results = finding();
    let corpora = ["text", "delimited", "gzip", "bzip2", "typedbytes", "sequencefile", "fixed", "avro", "csv", "jsonl"];
    let case = |seed: usize| row("hadoop:3.3.4", &format!("{}/mixed@{seed}", corpora[seed % 10]), Verdict::Fail);
    results.results = (0..10_000).map(|seed| Row { notes: vec![format!("Note {seed}.")], ..case(seed) }).collect();
    let mut finding = results.findings.remove(0);
    let runs: Vec<_> = (0..200).map(|run| Range::new(run * 50, run * 50 + 9)).collect();
    let [cuts_tried, cuts_failed, sizes_tried, sizes_failed] = [(); 4].map(|()| runs.clone());
    finding.map = FailureMap { input_bytes: 10_000, cuts_tried, cuts_failed, sizes_tried, sizes_failed };
    finding.failing_plans = 10_000 / findings as u64;
    let share = |first| Finding { rows: (first..10_000).step_by(findings).collect(), ..finding.clone() };
    results.findings = (0..findings).map(share).collect();
    results
}
