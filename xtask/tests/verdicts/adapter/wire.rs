//! The adapter's end of the protocol, written from `docs/adapters.md` and sharing no code with the harness.

use std::collections::BTreeMap;
use std::io::{BufWriter, Read, StdinLock, StdoutLock, Write, stdin, stdout};

/// The fields of an `O` request.
#[derive(Default)]
pub struct Opened {
    pub reader: String,
    /// Each file's path and length.
    pub files: Vec<(String, u64)>,
    pub options: BTreeMap<String, String>,
}

pub struct Wire {
    requests: StdinLock<'static>,
    replies: BufWriter<StdoutLock<'static>>,
}

impl Wire {
    pub fn greet(declaration: &str) -> Self {
        let mut wire = Self { requests: stdin().lock(), replies: BufWriter::with_capacity(1 << 16, stdout().lock()) };
        wire.write(b"splitcheck-adapter 1\n");
        wire.send(b'A', &[declaration.as_bytes()], &[]);
        wire.flush();
        wire
    }

    pub fn request(&mut self) -> Option<u8> {
        let mut letter = [0];
        self.requests.read_exact(&mut letter).ok().map(|()| letter[0])
    }

    pub fn number(&mut self) -> u64 {
        u64::from_be_bytes(self.take(8).try_into().unwrap())
    }

    pub fn opened(&mut self) -> Opened {
        let (reader, _short_reads, _buffer) = (self.text(), self.number(), self.number());
        let mut files = Vec::new();
        for _ in 0..self.number() {
            let (path, length, _sparse) = (self.text(), self.number(), self.number());
            files.push((path, length));
        }
        let options = (0..self.number()).map(|_| (self.text(), self.text())).collect();
        Opened { reader, files, options }
    }

    /// In every message that this adapter sends, the byte fields come before the numbers.
    pub fn send(&mut self, letter: u8, fields: &[&[u8]], numbers: &[u64]) {
        self.write(&[letter]);
        for field in fields {
            self.write(&(field.len() as u32).to_be_bytes());
            self.write(field);
        }
        numbers.iter().for_each(|number| self.write(&number.to_be_bytes()));
    }

    pub fn flush(&mut self) {
        self.replies.flush().unwrap();
    }

    fn write(&mut self, bytes: &[u8]) {
        self.replies.write_all(bytes).unwrap();
    }

    fn text(&mut self) -> String {
        let length = u32::from_be_bytes(self.take(4).try_into().unwrap());
        String::from_utf8_lossy(&self.take(length as usize)).into()
    }

    fn take(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.requests.read_exact(&mut bytes).unwrap();
        bytes
    }
}
