//! Children that misbehave, and what each read is told about it.

use crate::jvm::maven;
use crate::{Settings, cache};
use splitcheck::{
    Anomaly, BatchSplitter, Error, FreshProcess, Input, Job, Limits, Range, Sink, Split, Staged, Subject, WholeJobs,
};
use splitcheck_corpora::Format;
use std::path::Path;
use std::time::Duration;

const EXAMPLE: &str = include_str!("../tests/bare_adapter.py");
const LIMITS: Limits = Limits { records: 1000, bytes: 100_000 };

/// A subject whose children run in a folder of their own.
struct Bench {
    subject: Subject,
    staged: Staged,
    folder: tempfile::TempDir,
}

impl Bench {
    fn open(spec: &str, script: &str) -> Result<Self, Error> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("script"), script).unwrap();
        let timeout = Some(Duration::from_millis(500));
        let settings = Settings { timeout, folder: Some(folder.path().into()), ..Settings::default() };
        let subject = super::open(spec, &settings)?.readers.remove(0);
        Ok(Self { subject, staged: Staged::new(Input::new(Format::Lines, "a {size}.txt", "a\nb\nc\nd\n")), folder })
    }

    /// The example adapter, which runs `statement` once it has sent the record `c`.
    fn adapter(statement: &str) -> Self {
        let send = "send(b\"V\", record)\n";
        let hook = format!("{send}            if record == b'c':\n                {statement}\n");
        assert!(EXAMPLE.contains(send));
        Self::open("adapter:python3 script", &format!("import time\n{}", EXAMPLE.replace(send, &hook))).unwrap()
    }

    /// A command that prints one line, and runs `statement` in the third range.
    fn exec(statement: &str) -> Self {
        let script = format!("test -f \"$1\" && echo $2; if [ $2 = 4 ]; then {statement}; fi");
        Self::open("exec:sh script {file} {start} {length}", &script).unwrap()
    }

    fn job(&self) -> Job<'_> {
        Job { staged: &self.staged, injection: Default::default() }
    }

    fn read(&self, splits: &[Split]) -> Vec<Sink> {
        let mut sinks = vec![Sink::within(LIMITS); splits.len()];
        self.subject.reader().read_batch(self.job(), splits, &mut sinks).unwrap();
        sinks
    }

    /// Reads each line as a range of its own.
    fn lines(&self) -> Vec<Sink> {
        self.read(&Range::between(&[0, 2, 4, 6, 8]).map(|range| Split::new(0, range)).collect::<Vec<_>>())
    }

    fn outcomes(&self) -> String {
        let outcome = |sink: &Sink| match sink.failure() {
            Some(failure) => failure.anomaly.to_string(),
            None if sink.is_skipped() => "skipped".into(),
            None => sink.records().to_string(),
        };
        self.lines().iter().map(outcome).collect::<Vec<_>>().join(" ")
    }
}

#[test]
#[ignore = "needs Python"]
fn an_adapters_trouble_is_held_against_the_read_that_caused_it() {
    for (statement, expected) in [
        ("print('D', flush=True); os.system('echo V')", "1 1 1 1"),
        ("raise KeyError('c')", "1 1 error 1"),
        ("time.sleep(600)", "1 1 hang skipped"),
        ("while True: send(b'V', b'')", "1 1 hang skipped"),
        ("replies.write(b'V\\xff\\xff\\xff\\xff'); replies.flush(); time.sleep(600)", "1 1 hang skipped"),
        ("os._exit(0)", "1 1 crash skipped"),
        ("os.system('sleep 600 &'); os._exit(3)", "1 1 crash skipped"),
        ("replies.write(b'stray text')", "1 1 crash skipped"),
        ("send(b'C', b'MemoryError', b'')", "1 1 crash skipped"),
    ] {
        let bench = Bench::adapter(statement);
        assert_eq!([bench.outcomes(), bench.outcomes()], [expected; 2], "{statement}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_read_that_is_late_once_is_made_again_and_counted_once() {
    let once = "os.path.exists('late') or (os.mkdir('late'), replies.flush(), time.sleep(600))";
    assert_eq!(Bench::adapter(once).outcomes(), "1 1 1 1");
    assert_eq!(Bench::exec("if mkdir late; then sleep 600; fi").outcomes(), "1 1 1 1");
}

#[test]
#[ignore = "needs Python"]
fn a_crash_quotes_standard_error() {
    let failure = Bench::adapter("raise SystemExit('disk on fire')").lines().remove(2).failure().unwrap().clone();
    assert_eq!((failure.anomaly, &failure.class[..]), (Anomaly::Crash, "exit status: 1"));
    assert!(failure.message.ends_with("disk on fire"), "{}", failure.message);
}

#[test]
#[ignore = "needs Python"]
fn a_child_lives_from_batch_to_batch_and_a_fresh_one_reads_only_its_own_inputs() {
    let mut bench = Bench::adapter("raise KeyError(os.getpid())");
    let mut child = |process: Option<&FreshProcess>| {
        bench.staged = bench.staged.in_process(process.cloned());
        bench.lines()[2].failure().unwrap().message.clone()
    };
    let (one, other) = (FreshProcess::default(), FreshProcess::default());
    let children = [None, Some(&one), Some(&other)].map(&mut child);
    assert_eq!(std::collections::BTreeSet::from_iter(&children).len(), 3);
    assert_eq!([None, Some(&one), Some(&other)].map(child), children);
}

#[test]
fn a_commands_trouble_is_held_against_the_read_that_caused_it() {
    for (statement, expected) in [
        ("printf 'unterminated'; cat; echo noise >&2", "1 1 2 1"),
        ("sleep 600 & true", "1 1 1 1"),
        ("exit 3", "1 1 error 1"),
        ("kill -9 $$", "1 1 crash 1"),
        ("sleep 600", "1 1 hang skipped"),
        ("exec >&-; sleep 600", "1 1 hang skipped"),
        ("yes", "1 1 hang skipped"),
        ("cat /dev/zero", "1 1 hang skipped"),
    ] {
        assert_eq!(Bench::exec(statement).outcomes(), expected, "{statement}");
    }
}

#[test]
fn a_hung_childs_own_children_are_ended() {
    // The pipe's other end closes only when every holder of it has gone.
    let bench = Bench::exec("if mkdir first; then sleep 600 > pipe & fi; sleep 600");
    let pipe = bench.folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let listener = std::thread::spawn(|| std::fs::read(pipe).unwrap());
    assert_eq!(bench.outcomes(), "1 1 hang skipped");
    assert_eq!(listener.join().unwrap(), b"");
}

#[test]
fn a_whole_job_gets_the_split_size() {
    let bench = Bench::open("exec:sh script {file} {size}", "seq $2").unwrap();
    let splits = WholeJobs.split_batch(bench.job(), &[7]).unwrap().remove(0).unwrap();
    assert_eq!(bench.read(&splits)[0].records(), 7);
}

#[test]
fn what_cannot_start_says_why() {
    let declares =
        |json: &str| format!("printf 'noise splitcheck-adapter 1\\nA\\0\\0\\0\\{:o}{json}'; cat", json.len());
    for (spec, script, cause) in [
        ("adapter:", "", "the command is empty"),
        ("adapter:sh 'script", "", "a quote is left open"),
        ("adapter:./absent", "", "cannot run `./absent`"),
        ("adapter:sh script", "echo no such module >&2", "before its greeting: no such module"),
        ("adapter:yes", "", "it prints on and on"),
        ("adapter:echo splitcheck-adapter 2", "", "a version of the protocol other than 1"),
        ("adapter:sh script", &declares(r#"{"reeds": 1}"#), "unknown field `reeds`"),
        ("adapter:sh script", &declares(r#"{"corpora": ["txt"]}"#), "there is no corpus \"txt\""),
        ("exec:cat {file}", "", "needs {file}, and either"),
        ("exec:cat {file} {start} {end} {size}", "", "needs {file}, and either"),
    ] {
        let Err(Error::Setup(message)) = Bench::open(spec, script) else { panic!("{spec} opened") };
        assert!(message.contains(cause), "{spec}: {message}");
    }
}

#[test]
fn a_version_is_never_markup() {
    let refusal =
        maven::resolve(&["org.apache.hadoop:hadoop-client:1</version>".into()], &Settings::default()).unwrap_err();
    assert!(refusal.to_string().contains("cannot be a Maven artifact"), "{refusal}");
}

#[test]
fn a_cache_entry_is_made_once_and_whole() {
    let root = tempfile::tempdir().unwrap();
    let add = |folder: &Path| tempfile::tempdir_in(folder).map(|made| _ = made.keep()).map_err(Error::at(folder));
    assert!(cache::entry_in(root.path(), "jars", |folder| add(folder).and(Err(Error::Interrupted))).is_err());
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let slowly = |folder: &Path| add(folder).map(|()| std::thread::sleep(Duration::from_millis(50)));
                let folder = cache::entry_in(root.path(), "jars", slowly).unwrap();
                assert_eq!(folder.read_dir().unwrap().count(), 2, "one addition, and the mark of completion");
            });
        }
    });
}
