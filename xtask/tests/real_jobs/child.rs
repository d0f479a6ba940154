//! The Hadoop adapter, spoken to directly, so that a test can ask for splits and for a real job side by side.

use crate::support::folder::Folder;
use crate::support::installs::compile;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Adapter {
    child: Child,
    replies: BufReader<ChildStdout>,
}

/// What some requests returned.
#[derive(Debug, Default)]
pub struct Replies {
    /// Each as its message was sent.
    pub records: Vec<Vec<u8>>,
    /// The request that reads each split.
    pub splits: Vec<Vec<u8>>,
    pub pieces: u64,
    /// Each exception's class and message.
    pub failures: Vec<(String, String)>,
    /// The sentence with which the adapter ended the check.
    pub ended: Option<String>,
}

pub fn request(tag: u8, numbers: &[u64]) -> Vec<u8> {
    [tag].into_iter().chain(numbers.iter().flat_map(|number| number.to_be_bytes())).collect()
}

fn field(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&u32::try_from(bytes.as_ref().len()).unwrap().to_be_bytes(), bytes.as_ref()].concat()
}

impl Adapter {
    /// Compiles it against `hadoop` into the folder's `classes`, and starts it with `others` after those.
    pub fn start(folder: &Folder, hadoop: &str, others: &str) -> Self {
        let adapters = Path::new(env!("CARGO_MANIFEST_DIR")).join("../engines");
        let files =
            ["adapters/hadoop", "jvm", "src/gcs"].into_iter().flat_map(|name| adapters.join(name).read_dir().unwrap());
        let paths: Vec<_> = files.map(|file| file.unwrap().path().display().to_string()).collect();
        let sources: Vec<_> = paths.iter().map(String::as_str).filter(|path| path.ends_with(".java")).collect();
        compile(&sources, hadoop, &folder.path("classes"));

        let mut java = Command::new("java");
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", &format!("classes:{hadoop}:{others}")]);
        let opened = ["java.io", "java.net", "sun.nio.cs"];
        java.args(opened.map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED")));
        // With a class as its argument, it takes any class's name for a reader.
        java.args(["splitcheck.HadoopAdapter", "org.apache.hadoop.mapred.TextInputFormat"])
            .current_dir(folder.path(""))
            .env("TMPDIR", folder.path(""));
        let mut child = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut adapter = Self { replies: BufReader::new(child.stdout.take().unwrap()), child };
        adapter.replies.skip_until(b'\n').unwrap();
        let (tag, declaration) = (adapter.take(1), adapter.text());
        assert_eq!(tag, b"A", "{declaration}");
        adapter
    }

    pub fn open(&mut self, class: &str, file: &Path, options: &[(&str, &str)]) {
        let mut open = [&b"O"[..], &field(class), &request(0, &[0, 0, 1])[1..]].concat();
        open.extend(field(file.to_str().unwrap()));
        open.extend(&request(0, &[file.metadata().unwrap().len(), 0, options.len() as u64])[1..]);
        open.extend(options.iter().flat_map(|(key, value)| [field(key), field(value)].concat()));
        self.child.stdin.as_ref().unwrap().write_all(&open).unwrap();
    }

    /// Adds the reply to `replies`.
    pub fn ask(&mut self, asked: &[u8], replies: &mut Replies) {
        self.child.stdin.as_ref().unwrap().write_all(asked).unwrap();
        loop {
            match self.take(1)[0] {
                b'V' => replies.records.push(self.bytes()),
                b'P' => replies.records.push([self.take(8), self.bytes()].concat()),
                b'K' => replies.records.push([field(self.bytes()), self.bytes()].concat()),
                b'N' => replies.pieces = self.number(),
                b'U' => {}
                b'S' => {
                    let token = self.bytes();
                    let extents: Vec<_> = (0..3 * self.number()).map(|_| self.number()).collect();
                    let by_token = [&b"T"[..], &field(&token)].concat();
                    replies.splits.push(if token.is_empty() { request(b'R', &extents) } else { by_token });
                }
                b'D' => return,
                b'E' => return replies.failures.push((self.text(), self.text())),
                b'X' => return replies.ended = Some(self.text()),
                other => panic!("unexpected message {}", char::from(other)),
            }
        }
    }

    fn take(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.replies.read_exact(&mut bytes).unwrap();
        bytes
    }

    fn number(&mut self) -> u64 {
        u64::from_be_bytes(self.take(8).try_into().unwrap())
    }

    fn bytes(&mut self) -> Vec<u8> {
        let length = u32::from_be_bytes(self.take(4).try_into().unwrap());
        self.take(length as usize)
    }

    fn text(&mut self) -> String {
        String::from_utf8_lossy(&self.bytes()).into()
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
