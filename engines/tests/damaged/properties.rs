//! What must hold for any bytes that reach a parser of ours. The tests beside this file and the
//! fuzzer in `engines/fuzz` both run these.

use splitcheck::corpora::draft::Draft;
use splitcheck::corpora::formats::streaming;
use splitcheck::corpora::{Case, Format};
use splitcheck::driver::{Replay, Snapshot};
use splitcheck::{Dialect, Error, Input, Plan, Projection, Range, Subject, strategies};
use splitcheck_engines::{Settings, open};
use std::io;
use std::path::Path;
use std::sync::LazyLock;

pub struct Property {
    pub name: &'static str,
    /// Sound inputs to start from. The argument is the `engines` folder.
    pub samples: fn(&Path) -> Vec<Vec<u8>>,
    /// Panics unless the property holds.
    pub check: fn(&[u8]),
}

pub const PROPERTIES: [Property; 3] = [
    Property { name: "file", samples: files, check: is_refused_or_read_rightly },
    Property { name: "snapshot", samples: snapshots, check: is_refused_or_replays },
    Property { name: "replies", samples: replies, check: is_a_finding_or_a_clear_error },
];

static REFERENCE: LazyLock<Subject> =
    LazyLock::new(|| open("reference", &Settings::default()).unwrap().readers.remove(0));

/// A file's first line says how to read the rest: its format, name, options and a split size.
type Heading = (Format, String, splitcheck::oracles::Options, std::num::NonZeroU8);

fn files(_: &Path) -> Vec<Vec<u8>> {
    let of_each_case =
        Case::all(0).filter(|case| !case.generator.is_large).flat_map(|case| case.inputs().into_iter().take(8));
    let small = of_each_case.filter(|input| input.files.len() == 1 && input.bytes() < 2000);
    let sample = |(input, size): (Input, u8)| {
        let heading = serde_json::to_vec(&(input.format, &input.files[0].name, &input.options, size)).unwrap();
        [heading, b"\n".into(), input.files[0].content.slice(0, u64::MAX).unwrap()].concat()
    };
    small.zip((1..80).cycle()).map(sample).collect()
}

fn is_refused_or_read_rightly(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |byte| *byte == b'\n');
    let Some(Ok((format, name, options, size))) = parts.next().map(serde_json::from_slice::<Heading>) else { return };
    let input = Input { options, ..Input::new(format, name, parts.next().unwrap_or_default()) };
    let file = &input.files[0];
    let _ = input.decode(&Dialect { projection: Projection::Fields, ..Dialect::PLAIN }, &mut Vec::new());
    let _ = streaming::dump(file, &mut io::sink());
    let _ = (format == Format::TypedBytes).then(|| streaming::load(file.content.open(), [7; 16], io::sink()));
    if format == Format::Unknown || file.is_hidden() {
        return;
    }
    match strategies::judge(&REFERENCE, &input, &Plan::Size(size.get().into())) {
        Err(Error::Decode(_)) => {}
        verdict => {
            assert_eq!(verdict.unwrap(), None);
            // Whatever can fail a reader goes on to the shrinker.
            Draft::of(&input, Range::new(0, input.bytes())).unwrap().map(|draft| draft.with_filler().encode());
        }
    }
}

fn snapshots(engines: &Path) -> Vec<Vec<u8>> {
    let folder = std::fs::read_dir(engines.join("../harness/tests/snapshots/known-bugs")).unwrap();
    let mut texts: Vec<_> = folder.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    texts.sort();
    texts.iter().filter(|text| text.len() < 4000).map(|text| text.splitn(3, "---\n").last().unwrap().into()).collect()
}

fn is_refused_or_replays(bytes: &[u8]) {
    let replay = |snapshot| Replay::default().run("damaged.snap".as_ref(), &snapshot, std::slice::from_ref(&REFERENCE));
    match Snapshot::parse(&String::from_utf8_lossy(bytes)).map(replay) {
        Err(cause) => assert!(cause.bytes().all(|byte| byte >= b' '), "{cause}"),
        Ok(Err(error)) => assert!(matches!(error, Error::Setup(_) | Error::File { .. }), "{error}"),
        Ok(Ok(replayed)) => assert_eq!(replayed.finding.subject, "reference"),
    }
}

fn replies(_: &Path) -> Vec<Vec<u8>> {
    let field = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes()[..], bytes].concat();
    let split = |token: &[u8], start: u64| {
        [&b"S"[..], &field(token), &[1, 0, start, start + 1].map(u64::to_be_bytes).concat()].concat()
    };
    let row = [&b"F"[..], &2u64.to_be_bytes(), &field(b"f"), &[0xff; 4]].concat();
    let records =
        [&b"V"[..], &field(b"a"), b"P", &[0; 8], &field(b"b"), b"K", &field(b"k"), &field(b"v"), &row, b"D"].concat();
    let splits = [split(b"t", 0), split(b"", 1), b"D".into()].concat();
    let error = [&b"E"[..], &field(b"class"), &field(b"message")].concat();
    let session = |declaration: &str, round: &[&[u8]]| {
        [&b"splitcheck-adapter 1\nA"[..], &field(declaration.as_bytes()), &round.concat().repeat(4)].concat()
    };
    vec![
        session(r#"{"reads":"splits"}"#, &[&splits, &records, &records]),
        session(r#"{"reads":"jobs","unordered":true}"#, &[&records]),
        session(r#"{"pace":"engine","corpora":["text"]}"#, &[&records, &error]),
    ]
}

fn is_a_finding_or_a_clear_error(replies: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, replies).unwrap();
    let subject = open(&format!("adapter:cat '{}'", file.path().display()), &Settings::default());
    let input = Input::new(Format::Lines, "a.txt", "ab");
    let verdict = subject.and_then(|subject| strategies::judge(&subject.readers[0], &input, &Plan::Size(1)));
    assert!(matches!(verdict, Ok(_) | Err(Error::Setup(_))), "{verdict:?}");
}
