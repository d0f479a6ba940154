//! A stand-in for Cloud Storage on loopback: the two routes of its JSON API that opening and
//! reading an object take. It serves only what it has been handed.

use splitcheck::Range;
use splitcheck_corpora::Content;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

const MAX_HEAD_BYTES: u64 = 16 * 1024;

/// What the server has been asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub downloads: u64,
    /// The sizes of the downloads' ranges, whether or not the client stayed for all of each.
    pub bytes: u64,
    pub dropped: u64,
}

impl std::ops::AddAssign for Traffic {
    fn add_assign(&mut self, other: Self) {
        self.downloads += other.downloads;
        self.bytes += other.bytes;
        self.dropped += other.dropped;
    }
}

struct Object {
    content: Content,
    generation: u64,
    drops_next_download: bool,
    traffic: Traffic,
}

struct Bucket {
    /// Hard to guess, since any user of this machine can reach the port.
    name: String,
    objects: Mutex<HashMap<String, Object>>,
}

/// One bucket, served until the process ends.
pub struct Server {
    pub port: u16,
    bucket: Arc<Bucket>,
}

impl Server {
    pub fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?;
        let name = format!("splitcheck-{:016x}", RandomState::new().hash_one(address));
        let bucket = Arc::new(Bucket { name, objects: Mutex::default() });
        let served = Arc::clone(&bucket);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let bucket = Arc::clone(&served);
                // A client hangs up whenever it has read enough, so an error here means nothing.
                thread::spawn(move || bucket.converse(&stream));
            }
        });
        Ok(Self { port: address.port(), bucket })
    }

    pub fn bucket(&self) -> &str {
        &self.bucket.name
    }

    /// Stores an object under a name that needs no escaping, in place of any other generation. If
    /// it `drops`, its first download of two bytes or more breaks off halfway.
    pub fn put(&self, name: &str, content: Content, generation: u64, drops: bool) {
        let object = Object { content, generation, drops_next_download: drops, traffic: Traffic::default() };
        self.bucket.objects().insert(name.into(), object);
    }

    /// Deletes an object, and says what was asked of it.
    pub fn remove(&self, name: &str) -> Traffic {
        self.bucket.objects().remove(name).map(|object| object.traffic).unwrap_or_default()
    }
}

enum Reply {
    Json(&'static str, serde_json::Value),
    Download { content: Content, generation: u64, range: Range, dropped: bool },
}

impl Reply {
    fn error(status: &'static str) -> Self {
        let code: u16 = status[..3].parse().expect("a status starts with its code");
        Self::Json(status, serde_json::json!({ "error": { "code": code, "message": status } }))
    }
}

impl Bucket {
    fn objects(&self) -> MutexGuard<'_, HashMap<String, Object>> {
        self.objects.lock().expect("nothing panics while it holds the objects")
    }

    fn converse(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let (mut requests, mut out) = (BufReader::new(stream), BufWriter::new(stream));
        loop {
            let (mut head, mut limited) = (Vec::new(), (&mut requests).take(MAX_HEAD_BYTES));
            while !head.ends_with(b"\r\n\r\n") {
                if limited.read_until(b'\n', &mut head)? == 0 {
                    return Ok(());
                }
            }
            match self.answer(&head).unwrap_or_else(Reply::error) {
                Reply::Json(status, body) => {
                    let body = body.to_string();
                    write!(out, "HTTP/1.1 {status}\r\nContent-Type: application/json\r\n")?;
                    write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
                }
                Reply::Download { content, generation, range, dropped } => {
                    write!(out, "HTTP/1.1 206 Partial Content\r\nx-goog-generation: {generation}\r\n")?;
                    write!(out, "Content-Range: bytes {}-{}/{}\r\n", range.start, range.end - 1, content.len())?;
                    write!(out, "Content-Length: {}\r\n\r\n", range.len())?;
                    let mut body = content.open();
                    body.seek(SeekFrom::Start(range.start))?;
                    io::copy(&mut body.take(if dropped { range.len() / 2 } else { range.len() }), &mut out)?;
                    if dropped {
                        return out.flush();
                    }
                }
            }
            out.flush()?;
        }
    }

    fn answer(&self, head: &[u8]) -> Result<Reply, &'static str> {
        const NOT_FOUND: &str = "404 Not Found";
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let (Ok(_), Some("GET"), Some(target)) = (request.parse(head), request.method, request.path) else {
            return Err("400 Bad Request");
        };
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let download = path.strip_prefix("/download");
        let name =
            download.unwrap_or(path).strip_prefix(&format!("/storage/v1/b/{}/o/", self.name)).ok_or(NOT_FOUND)?;
        let mut objects = self.objects();
        let object = objects.get_mut(name).ok_or(NOT_FOUND)?;
        let (generation, size) = (object.generation, object.content.len());
        let pinned = query.split('&').find_map(|pair| pair.strip_prefix("generation="));
        if pinned.is_some_and(|pinned| pinned != generation.to_string()) {
            return Err(NOT_FOUND);
        }
        if download.is_none() {
            let metadata = serde_json::json!({
                "bucket": self.name, "name": name, "size": size.to_string(), "generation": generation.to_string(),
                "metageneration": "1", "timeCreated": "2020-01-01T00:00:00.000Z", "updated": "2020-01-01T00:00:00.000Z",
            });
            return Ok(Reply::Json("200 OK", metadata));
        }
        let asked = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("range"));
        let range = byte_range(asked.map_or(b"bytes=0-", |header| header.value), size);
        let range = range.ok_or("416 Range Not Satisfiable")?;
        let dropped = object.drops_next_download && range.len() > 1;
        object.drops_next_download &= !dropped;
        object.traffic.downloads += 1;
        object.traffic.bytes += range.len();
        object.traffic.dropped += u64::from(dropped);
        Ok(Reply::Download { content: object.content.clone(), generation, range, dropped })
    }
}

/// The part of an object of `size` bytes that `bytes=FIRST-[LAST]` asks for, unless that is nothing.
fn byte_range(header: &[u8], size: u64) -> Option<Range> {
    let (first, last) = str::from_utf8(header).ok()?.strip_prefix("bytes=")?.split_once('-')?;
    let end = if last.is_empty() { size } else { last.parse::<u64>().ok()?.saturating_add(1).min(size) };
    Some(Range::new(first.parse().ok()?, end)).filter(|range| !range.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn serving(bytes: &[u8], drops: bool) -> Server {
        let server = Server::start().unwrap();
        server.put("ab", Content::Memory(bytes.into()), 1, drops);
        server
    }

    /// The status code and the body.
    fn get(server: &Server, route: &str, object: &str, range: &str) -> (u16, String) {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, server.port)).unwrap();
        let target = format!("{route}/storage/v1/b/{}/o/{object}", server.bucket());
        write!(stream, "GET {target} HTTP/1.1\r\nRange: bytes={range}\r\n\r\n").unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        let reply = io::read_to_string(stream).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    #[test]
    fn serves_ranges_and_counts_them() {
        let server = serving(b"0123456789", false);
        assert!(get(&server, "", "ab", "0-").1.contains(r#""size":"10""#));
        assert_eq!(get(&server, "/download", "ab?alt=media", "2-4"), (206, "234".into()));
        assert_eq!(get(&server, "/download", "ab?alt=media", "8-99"), (206, "89".into()));
        assert_eq!(get(&server, "/download", "ab?alt=media", "10-").0, 416);
        assert_eq!(get(&server, "/download", "other?alt=media", "0-").0, 404);
        assert_eq!(server.remove("ab"), Traffic { downloads: 2, bytes: 5, dropped: 0 });
    }

    #[test]
    fn drops_one_download_halfway() {
        let server = serving(b"0123456789", true);
        assert_eq!(get(&server, "/download", "ab", "0-").1, "01234");
        assert_eq!(get(&server, "/download", "ab", "0-").1, "0123456789");
        assert_eq!(server.remove("ab").dropped, 1);
    }

    #[test]
    fn a_replaced_generation_is_gone() {
        let server = serving(b"old", false);
        server.put("ab", Content::Memory(b"new"[..].into()), 2, false);
        assert_eq!(get(&server, "/download", "ab?generation=1", "0-").0, 404);
        assert_eq!(get(&server, "/download", "ab?generation=2", "0-").1, "new");
    }
}
