//! A signal ends any step of any command, with exit 2 and nothing left behind.

use super::Folder;
use splitcheck::corpora::codecs::bzip2;
use std::fs::File;
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Far more than the second that is promised, so that a busy machine passes. Every step that these
/// tests stop would go on for minutes, or for ever.
const GENEROUS: Duration = Duration::from_secs(10);

struct Running<'a>(&'a Folder, Child);

fn start<'a>(folder: &'a Folder, line: &str) -> Running<'a> {
    std::fs::create_dir_all(folder.path("tmp")).unwrap();
    let mut command = folder.command(line);
    command.env("TMPDIR", folder.path("tmp")).stdin(Stdio::piped()).stdout(Stdio::piped());
    Running(folder, command.spawn().unwrap())
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let since = Instant::now();
    while !holds() {
        assert!(since.elapsed() < GENEROUS, "it took too long");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn kill(signal: &str, id: &str) -> bool {
    Command::new("sh").args(["-c", "kill -$0 $1", signal, id]).stderr(Stdio::null()).status().unwrap().success()
}

impl Running<'_> {
    /// Asserts that the signal ends it and that no temporary file is left. Returns what it printed.
    fn stop(mut self, signal: &str) -> String {
        assert!(kill(signal, &self.1.id().to_string()));
        wait_until(|| self.1.try_wait().unwrap().is_some());
        assert_eq!(self.1.wait().unwrap().code(), Some(2));
        assert_eq!(self.0.path("tmp").read_dir().unwrap().count(), 0);
        std::io::read_to_string(self.1.stdout.take().unwrap()).unwrap()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let _ = self.1.kill().and_then(|()| self.1.wait());
    }
}

fn make_fifo(folder: &Folder, name: &str) {
    assert!(Command::new("mkfifo").arg(folder.path(name)).status().unwrap().success());
}

/// Opening a FIFO to write waits for a reader, so this returns once the command is waiting on it.
fn await_reader(folder: &Folder, name: &str) -> File {
    let path = folder.path(name);
    let opening = std::thread::spawn(|| File::create(path).unwrap());
    wait_until(|| opening.is_finished());
    opening.join().unwrap()
}

#[test]
fn a_command_that_waits_on_a_fifo_is_stopped() {
    let lines =
        ["check --config fifo", "compare a b --config fifo", "accept --config fifo", "replay fifo", "merge fifo"];
    for (line, signal) in lines.into_iter().zip(["INT", "TERM"].into_iter().cycle()) {
        let folder = Folder::new();
        make_fifo(&folder, "fifo");
        let running = start(&folder, line);
        let _writer = await_reader(&folder, "fifo");
        running.stop(signal);
    }
}

#[test]
fn a_command_whose_output_nobody_reads_is_stopped() {
    let folder = Folder::new();
    folder.write("lines.txt", "line\n".repeat(1 << 20));
    let mut running = start(&folder, "dumptb lines.txt");
    running.1.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert!(kill("TERM", &running.1.id().to_string()));
    wait_until(|| running.1.try_wait().unwrap().is_some());
    assert_eq!(running.1.wait().unwrap().code(), Some(2));
}

#[test]
fn a_long_decode_is_stopped_and_the_files_before_it_are_reported() {
    let folder = Folder::new();
    folder.write("in/a.txt", "a\r\nb\r\n");
    folder.write("in/b.txt", "c\nd\n");
    folder.write("in/c.txt.bz2", bzip2::encode(9, &[vec![b'\n'; 10_000_000]]).repeat(2000));
    let running = start(&folder, "check known-bug:IMPALA-1578 --file in --jobs 1 --report r.json");
    // Nothing shows when the decoding starts. The two small files take milliseconds.
    std::thread::sleep(Duration::from_secs(3));
    let said = running.stop("INT");
    assert!(said.contains("interrupted"), "{said}");
    let report = folder.json("r.json");
    let verdicts: Vec<_> = report["results"].as_array().unwrap().iter().map(|row| &row["verdict"]).collect();
    assert_eq!(verdicts, ["fail", "pass"]);
    assert_eq!(report["interrupted"], true);
}

#[test]
fn children_and_their_folders_go_although_the_command_is_stuck() {
    let folder = Folder::new();
    // The adapter and a child of its own hold a FIFO open, so it ends only when both have.
    let declaration = r#"{"reads": "ranges", "corpora": ["text"]}"#;
    folder.write(
        "greeting",
        [b"splitcheck-adapter 1\nA\0\0\0", &[declaration.len() as u8][..], declaration.as_bytes()].concat(),
    );
    folder.write("adapter.sh", "exec 3> alive; touch $TMPDIR/mine; sleep 60 & cat greeting; wait");
    make_fifo(&folder, "alive");
    let alive = folder.path("alive");
    let ended = std::thread::spawn(|| std::fs::read(alive).unwrap());

    // Snapshots are read while the adapter waits for its first request.
    folder.write("splitcheck.toml", "[subjects.mine]\nsubject = 'adapter:sh adapter.sh'\n");
    std::fs::create_dir(folder.path("splitcheck-snapshots")).unwrap();
    make_fifo(&folder, "splitcheck-snapshots/mine__lost.snap");
    let running = start(&folder, "check --jobs 1");
    let _writer = await_reader(&folder, "splitcheck-snapshots/mine__lost.snap");
    assert!(folder.files().keys().any(|name| name.ends_with("/mine")) && !ended.is_finished());
    running.stop("TERM");
    wait_until(|| ended.is_finished());
}
