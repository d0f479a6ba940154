//! Which format a user's file is taken to have.

use splitcheck_corpora::codecs::{bzip2, gzip};
use splitcheck_corpora::{options, user_file, user_input};

/// The corpus, or the error.
fn identified(name: &str, bytes: &[u8], set: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let set = set.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
    user_input(&folder.path().join(name), &set).map_or_else(|error| error.to_string(), |(corpus, _)| corpus.into())
}

#[test]
fn content_comes_first_then_options_then_the_name() {
    let (gzipped, bzipped) = (gzip::encode(&[b"a\n"]), bzip2::encode(9, &[b"a\n"]));
    let check = |name, bytes: &[u8], set: &[_], expected: &str| assert_eq!(identified(name, bytes, set), expected);
    check("part-00000.gz", b"SEQ\x06", &[], "sequencefile");
    check("part-00000", b"Obj\x01", &[], "avro");
    check("a.txt", b"SEQUENCE\n", &[], "text");
    check("a.tb", b"\x00", &[], "typedbytes");
    check("a.csv", b"a,b\n", &[], "text");
    check("a.csv", b"a,b\n", &[(options::CSV_HEADER, "true")], "csv");
    check("a.csv.gz", &gzipped, &[], "gzip");
    check("a.JSON.gz", &gzipped, &[(options::ENCODING, "UTF-16LE")], "jsonl");
    check("a.dat", b"\0\0", &[(options::RECORD_LENGTH, "2")], "fixed");
    check("a.xml", b"<a/>", &[], "text");
    check("a.tb", b"<a/>", &[(options::XML_START, "<a>"), (options::XML_END, "</a>")], "xml");
    check("a.dat", b"a\0b", &[], "unknown");
    check("a.dat", b"a\0b", &[(options::DELIMITER, "\0")], "delimited");
    check("a.txt.zst", b"abc", &[], "unknown");
    check("a.txt", &gzipped, &[], "it is gzip data, but readers go by the name, which does not end in .gz");
    check("a.gz", &bzipped, &[], "it is bzip2 data, but readers go by the name, which does not end in .bz2");
    check("a.txt", &gzipped, &[(options::FORMAT, "whole-file")], "whole-file");
    assert!(identified("a", b"", &[(options::FORMAT, "orc")]).contains(r#"is "orc", not one of text, typedbytes"#));
}

#[test]
fn a_file_keeps_its_name_unless_engines_would_trip_on_it() {
    let folder = tempfile::tempdir().unwrap();
    let staged = |name: &str| {
        std::fs::write(folder.path().join(name), "a\n").unwrap();
        user_file(&folder.path().join(name)).unwrap().name
    };
    for name in ["Events_20240101.tar.log", "day=1 (2) 50%#.txt"] {
        assert_eq!(staged(name), name);
    }
    assert_eq!(["_a.gz", ".a", "a:b.txt", "a[1],b.txt"].map(staged), ["a.gz", "a", "a-b.txt", "a-1-b.txt"]);
}
