//! Each InputFormat returns the same records through the adapter's tasks as through Hadoop's own, or fails alike.

use super::child::{Adapter, Replies, request};
use super::{project, source};
use crate::support::folder::Folder;
use crate::support::installs::{compile, jar_with_dependencies, jars};
use std::process::Command;

/// A class, the file that it reads, and whether it should fail at some size.
type Case = (&'static str, &'static str, bool);

/// These run on every Hadoop. `mapred` stands for the old API's package, and `input` for the new one's.
const STOCK_AND_OURS: &[Case] = &[
    ("input.TextInputFormat", "lines.txt", false),
    ("mapred.TextInputFormat", "lines.txt", false),
    ("input.KeyValueTextInputFormat", "lines.txt", false),
    ("input.NLineInputFormat", "lines.txt", false),
    ("mapred.lib.NLineInputFormat", "lines.txt", false),
    ("input.CombineTextInputFormat", "lines.txt", false),
    ("mapred.lib.CombineTextInputFormat", "lines.txt", false),
    ("input.FixedLengthInputFormat", "lines.txt", false),
    ("acme.Tasks$Progress", "lines.txt", true),
    ("acme.Tasks$OldProgress", "lines.txt", true),
    ("acme.Tasks$PerBlock", "lines.txt", false),
    ("acme.Tasks$PerLocation", "lines.txt", false),
    ("acme.Tasks$Contexts", "lines.txt", false),
    ("acme.Tasks$Copied", "lines.txt", false),
    ("acme.Tasks$AsksBlockSize", "lines.txt", false),
    ("acme.Tasks$OldConfigured", "lines.txt", false),
    ("acme.Tasks$NoLocations", "lines.txt", true),
    ("acme.Tasks$Traced", "lines.txt", false),
];
const PUBLISHED: &[Case] = &[
    ("input.TextInputFormat", "rows.bz2", false),
    ("input.SequenceFileInputFormat", "rows.seq", false),
    ("mapred.SequenceFileInputFormat", "rows.seq", false),
    ("org.apache.avro.mapreduce.AvroKeyInputFormat", "rows.avro", false),
    ("org.apache.avro.mapred.AvroInputFormat", "rows.avro", false),
    ("org.apache.parquet.hadoop.example.ExampleInputFormat", "rows.parquet", false),
    ("org.apache.parquet.hadoop.mapred.DeprecatedParquetInputFormat", "rows.parquet", false),
    ("org.apache.orc.mapreduce.OrcInputFormat", "rows.orc", false),
    ("org.apache.orc.mapred.OrcInputFormat", "rows.orc", false),
    ("org.apache.hadoop.hive.ql.io.RCFileInputFormat", "rows.rc", false),
    ("com.databricks.spark.xml.XmlInputFormat", "books.xml", false),
    ("org.seqdoop.hadoop_bam.FastqInputFormat", "reads.fastq", false),
    ("org.seqdoop.hadoop_bam.SAMInputFormat", "reads.sam", false),
];
/// Each class looks only at its own.
const OPTIONS: &[(&str, &str)] = &[
    ("fixedlengthinputformat.record.length", "10"),
    ("parquet.read.support.class", "org.apache.parquet.hadoop.example.GroupReadSupport"),
    ("xmlinput.start", "<book>"),
    ("xmlinput.end", "</book>"),
];

fn full_name(class: &str) -> String {
    match class.split('.').next() {
        Some("input") => format!("org.apache.hadoop.mapreduce.lib.{class}"),
        Some("mapred") => format!("org.apache.hadoop.{class}"),
        _ => class.into(),
    }
}

fn assert_alike(adapter: &mut Adapter, folder: &Folder, cases: &[Case]) {
    for &(class, file, should_fail) in cases {
        adapter.open(&full_name(class), &folder.path(file), OPTIONS);
        let length = folder.path(file).metadata().unwrap().len();
        let (mut failed, mut cut_and_read) = (false, false);
        // NLineInputFormat counts lines, and only the last of these sizes is fewer than `lines.txt` has.
        for size in [length, length / 3, length / 12] {
            let (mut ours, mut job) = (Replies::default(), Replies::default());
            adapter.ask(&request(b'S', &[size]), &mut ours);
            for split in ours.splits.clone() {
                adapter.ask(&split, &mut ours);
                assert_eq!(ours.ended, None, "{class} at {size}");
            }
            assert_eq!(ours.ended, None, "{class} at {size}");
            adapter.ask(&request(b'J', &[size]), &mut job);
            assert_eq!(job.ended, None, "{class} at {size}");

            let failures = format!("{class} at {size}: ours {:?}, the job's {:?}", ours.failures, job.failures);
            if let Some((exception, _)) = job.failures.first() {
                assert!(should_fail && ours.failures.iter().any(|(own, _)| own == exception), "{failures}");
                failed = true;
                continue;
            }
            assert!(ours.failures.is_empty(), "{failures}");
            assert_eq!(ours.splits.len() as u64, job.pieces, "{class} at {size}");
            assert_eq!(sorted(&ours), sorted(&job), "{class} at {size}");
            cut_and_read |= job.pieces > 1 && !job.records.is_empty();
        }
        assert!(if should_fail { failed } else { cut_and_read }, "{class} showed nothing");
    }
}

fn sorted(replies: &Replies) -> Vec<String> {
    let mut records: Vec<_> = replies.records.iter().map(|record| record.escape_ascii().to_string()).collect();
    records.sort();
    records
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn stock_formats_and_ours_read_as_in_real_jobs_of_2_7() {
    let project = project();
    let mut adapter = Adapter::start(&project, &jar_with_dependencies("org.apache.hadoop:hadoop-client:2.7.3"), "");
    assert_alike(&mut adapter, &project, STOCK_AND_OURS);

    // There is no file 9, and only the adapter's own code looks for it.
    let mut replies = Replies::default();
    adapter.ask(&request(b'R', &[9, 0, 1]), &mut replies);
    assert!(replies.ended.as_ref().is_some_and(|sentence| sentence.contains("own adapter failed")), "{replies:?}");
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Avro, Hive, ORC, spark-xml and Hadoop-BAM"]
fn published_formats_too_read_as_in_real_jobs_of_3_5() {
    // Hadoop ships this Jackson, which Avro needs. Maven alone would pick an older one.
    let jackson = jars(&["com.fasterxml.jackson.core:jackson-core:2.18.6"]);
    let hadoop = format!("{jackson}:{}", jar_with_dependencies("org.apache.hadoop:hadoop-client:3.5.0"));
    let published = [
        jars(&["org.apache.avro:avro-mapred:1.11.5", "org.apache.orc:orc-mapreduce:1.8.5"]),
        jars(&["com.esotericsoftware:kryo-shaded:4.0.3"]),
        // It holds Parquet and the core of ORC too.
        jars(&["org.apache.hive:hive-exec:4.0.1"]),
        jars(&["com.databricks:spark-xml_2.12:0.9.0", "org.scala-lang:scala-library:2.12.10"]),
        jars(&["org.seqdoop:hadoop-bam:7.10.0", "com.github.samtools:htsjdk:2.13.2"]),
    ]
    .join(":");
    let project = project();
    write_samples(&project, &format!("{hadoop}:{published}"));
    let mut adapter = Adapter::start(&project, &hadoop, &published);
    assert_alike(&mut adapter, &project, &[STOCK_AND_OURS, PUBLISHED].concat());
}

fn write_samples(folder: &Folder, classpath: &str) {
    let each = |record: fn(usize) -> String| (0..40).map(record).collect::<String>();
    folder.write("books.xml", format!("<all>\n{}</all>\n", each(|id| format!("<book><id>{id}</id></book>\n"))));
    folder.write("reads.fastq", each(|id| format!("@read{id}\nACGTACGT\n+\nIIIIIIII\n")));
    let alignments = each(|id| format!("read{id}\t0\tchr1\t{}\t60\t4M\t*\t0\t0\tACGT\tIIII\n", id + 1));
    folder.write("reads.sam", format!("@HD\tVN:1.5\n@SQ\tSN:chr1\tLN:1000\n{alignments}"));

    compile(&[&source("real_jobs/fixtures/Samples.java")], classpath, &folder.path("classes"));
    let mut java = Command::new("java");
    java.args(["-XX:TieredStopAtLevel=1", "--add-opens=java.base/java.net=ALL-UNNAMED"]);
    let output = java.args(["-cp", &format!("classes:{classpath}"), "Samples"]).current_dir(folder.path("")).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
