//! Published readers for the JVM.

use super::subjects::adapter;
use super::witnesses::assert_named_sizes_fail;
use crate::support::folder::Folder;
use crate::support::installs::{compile, fixture, jar_with_dependencies, jars};
use crate::support::ran::Ran;
use flate2::{Compression, GzBuilder};
use serde_json::json;
use std::io::Write;

const TEXT_INPUT_FORMAT: &str = "org.apache.hadoop.mapreduce.lib.input.TextInputFormat";

fn check_class(folder: &Folder, classpath: &str, class: &str, flags: &str) -> Ran {
    folder.run(&["check", "hadoop:3.5.0", "--classpath", classpath, "--input-format", class], flags)
}

/// A folder in which `java` finds this fixture, compiled with our library against `artifact`.
fn with_adapter(source: &str, artifact: &str) -> Folder {
    let (mut folder, jars) = (Folder::new(), jar_with_dependencies(artifact));
    let library = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../engines/jvm")).unwrap();
    let sources = library.map(|file| file.unwrap().path().display().to_string()).chain([fixture(source)]);
    compile(&Vec::from_iter(Vec::from_iter(sources).iter().map(String::as_str)), &jars, &folder.path("classes"));
    folder.export("CLASSPATH", &format!("classes:{jars}"));
    folder
}

fn gzip(builder: GzBuilder, bytes: &[u8], level: Compression) -> Vec<u8> {
    let mut encoder = builder.write(Vec::new(), level);
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// HIVE-29785: after a lone CR, `readLine` wraps the stream in one that cannot tell its position.
#[test]
#[ignore = "needs a JDK and Maven, to fetch Hive"]
fn the_exception_of_hive_on_a_header_that_ends_in_cr_is_a_finding() {
    let (folder, hive) = (Folder::with("cr.txt", "h\ra\rb\r"), jars(&["org.apache.hive:hive-exec:4.0.1"]));
    folder.write("lf.txt", "h\na\nb\n");
    let hadoop = jars(&["org.apache.hadoop:hadoop-client-api:3.5.0"]);
    compile(&[&fixture("HiveHeader.java")], &format!("{hadoop}:{hive}"), &folder.path("classes"));
    let check = |files| check_class(&folder, &format!("classes:{hive}"), "HiveHeader", files);
    check("--file lf.txt").exits(0);
    let ran = check("--file lf.txt --file cr.txt");
    assert_eq!(ran.finds("error")["signature"]["exception"], "java.lang.ClassCastException");
}

/// The codec throws on any range under 4 KiB, a file's last included. Hadoop lets a last split be as short as a tenth
/// of the split size, so only from 40 KiB on is every job safe.
#[test]
#[ignore = "needs a JDK and Maven, to fetch splittablegzip"]
fn splittablegzip_is_blamed_only_for_ranges_that_its_declared_minimum_allows() {
    let numbers: String = (0..30_000_u32).map(|line| format!("{}\n", line.wrapping_mul(2_654_435_761))).collect();
    let folder = Folder::with("numbers.gz", gzip(GzBuilder::new(), numbers.as_bytes(), Compression::default()));
    let classpath = jars(&["nl.basjes.hadoop:splittablegzip:1.2"]);
    let check = |flags: &str| {
        let codec = "-D io.compression.codecs=nl.basjes.hadoop.io.compress.SplittableGzipCodec";
        check_class(&folder, &classpath, TEXT_INPUT_FORMAT, &format!("{codec} --file numbers.gz {flags}"))
    };
    check("--declare min-split-size=40960").exits(0).counts(&[("checked", 1)]);

    let short_last_split = check("--declare min-split-size=4096");
    assert!(short_last_split.finds("error")["split_size"].as_u64() >= Some(4096), "{}", short_last_split.said);
    assert_named_sizes_fail(&short_last_split, check);
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Beam"]
fn the_java_text_source_of_beam_passes_once_it_declares_what_it_lacks() {
    let folder = with_adapter("BeamText.java", "org.apache.beam:beam-sdks-java-core:2.77.0");
    let dialect = json!({"terminators": "any", "strips-bom": true, "offset-keys": false, "projection": "whole"});
    let subject = adapter(["java", "BeamText"]);
    let cases = &format!(
        "--corpus text/mixed --corpus text/invalid-utf8 --corpus delimited/one-byte --corpus delimited/max-length \
         --declare 'dialect={dialect}'"
    );
    let undeclared = folder.check(&subject, cases);
    undeclared.finds("altered");
    undeclared.finds("invented");

    let declare = r#"--declare 'lacks=["invalid-utf8"]' --declare 'options=["textinputformat.record.delimiter"]'"#;
    let declared = folder.check(&subject, &format!("{cases} {declare}")).exits(0);
    assert!(declared.inputs("checked") > 0 && declared.inputs("not-taken") > 0, "{}", declared.said);
}

/// Beam's issue 32249 and FLINK-13589. Each needs the start of a delimiter at the edge of a buffer of its default size.
#[test]
#[ignore = "needs a JDK and Maven, to fetch Beam and Flink"]
fn a_false_delimiter_at_the_edge_of_a_real_buffer_is_found() {
    let readers = [
        ("BeamText", "beam:beam-sdks-java-core:2.58.1", 8 << 10),
        ("FlinkDelimited", "flink:flink-core:1.9.0", 1 << 20),
    ];
    for (class, artifact, buffer) in readers {
        let folder = with_adapter(&format!("{class}.java"), &format!("org.apache.{artifact}"));
        let cases = "--corpus delimited/false-delimiters --corpus delimited/round-buffers";
        let ran = folder.check(&adapter(["java", class]), cases).exits(1);
        assert!(ran.findings().iter().any(|finding| finding["input_bytes"].as_u64() >= Some(buffer)), "{}", ran.said);
    }
}

/// Its reader decodes two characters at a time, so it loses an element whose `<` ends a range of odd length. Here
/// each `<` is at an odd offset, where only a range with an odd start can do that.
#[test]
#[ignore = "needs a JDK and Maven, to fetch spark-xml"]
fn the_split_sizes_named_for_spark_xml_fail() {
    let books: String = (0..10).map(|id| format!(" <book id=\"{id:02}\">{}</book>\n", "x".repeat(201))).collect();
    let mut folder = Folder::with("books.xml", format!("<catalog>\n{books}</catalog>\n"));
    let opens = "--add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/sun.nio.cs=ALL-UNNAMED";
    folder.export("JAVA_TOOL_OPTIONS", opens);
    let classpath = jars(&["com.databricks:spark-xml_2.12:0.9.0", "org.scala-lang:scala-library:2.12.10"]);
    let check = |flags: &str| {
        let flags = format!("-D xmlinput.start=<book> -D xmlinput.end=</book> --file books.xml {flags}");
        check_class(&folder, &classpath, "com.databricks.spark.xml.XmlInputFormat", &flags)
    };
    let ran = check("");
    ran.finds("lost");
    ran.shows_what_it_names();
    assert_named_sizes_fail(&ran, check);
}
