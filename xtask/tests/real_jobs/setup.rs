//! What is wrong with the class path, the JVM or our own adapter is exit 2 with a remedy, and no verdict.

use super::{check_class, project};
use crate::support::folder::{Folder, lines};
use crate::support::installs::compile;
use crate::support::ran::Ran;

#[track_caller]
fn ends_with(ran: &Ran, phrases: &[&str]) {
    assert!(ran.code == 2 && ran.rows().is_empty(), "exit {}\n{}", ran.code, ran.said);
    assert!(phrases.iter().all(|phrase| ran.says(phrase)), "{}", ran.said);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn a_library_of_another_version_or_none_is_named_with_the_remedy() {
    let project = project();
    project.write("Older.java", "package acme; class Needs$Library {}");
    compile(&[project.path("Older.java").to_str().unwrap()], "", &project.path("classes"));
    let clash = check_class(&project, "Needs.LinkedLibrary");
    ends_with(&clash, &["NoSuchMethodError", "mapreduce.job.user.classpath.first"]);

    std::fs::remove_file(project.path("classes/acme/Needs$Library.class")).unwrap();
    for class in ["Needs.LinkedLibrary", "Needs.NamedLibrary"] {
        ends_with(&check_class(&project, class), &["acme.Needs$Library", "--classpath", "--packages"]);
    }
    check_class(&project, "Needs.NamesGarbage").finds("error");
}

#[test]
#[ignore = "needs Maven and a JDK of 17 or later"]
fn a_closed_module_is_named_with_the_flag_that_opens_it() {
    let (mut project, flag) = (project(), "--add-opens=java.base/java.lang=ALL-UNNAMED");
    ends_with(&check_class(&project, "Needs.OpenModule"), &[flag, "JAVA_TOOL_OPTIONS"]);
    check_class(project.export("JAVA_TOOL_OPTIONS", flag), "Needs.OpenModule").exits(0);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn avro_bytes_that_are_read_as_a_java_array_pass() {
    let schema = br#"{"type":"record","name":"R","fields":[{"name":"b","type":{"type":"bytes","java-class":"[B"}}]}"#;
    // Avro writes a number doubled, seven bits to a byte.
    let schema_length = [(schema.len() * 2) as u8 | 0x80, (schema.len() >> 6) as u8];
    let sync = b"0123456789abcdef";
    let mut file = [&b"Obj\x01\x02\x16avro.schema"[..], &schema_length, schema, b"\0", sync].concat();
    for byte in b'a'..=b'e' {
        // A block of one record of two bytes, which are a length of one and the byte.
        file.extend([2, 4, 2, byte].iter().chain(sync));
    }
    Folder::with("bytes.avro", file).check("hadoop:3.5.0", "--file bytes.avro").exits(0).counts(&[("checked", 2)]);
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Spark"]
fn a_source_that_spark_reads_through_v2_is_no_finding() {
    let folder = Folder::with("lines.txt", lines(6, 10));
    let ran = folder.check("spark:4.3.0", "--file lines.txt -D spark.sql.sources.useV1SourceList=");
    ends_with(&ran, &["V1 file scans", "spark.sql.sources.useV1SourceList"]);
}
