//! The `bgzf` corpus and users' BGZF files, through the binary.

use crate::support::folder::{Folder, check};
use crate::support::installs::jars;
use splitcheck::corpora::codecs::{bgzf, gzip};

#[test]
fn either_name_is_recognised_and_plain_members_among_the_others_are_read() {
    let members = bgzf::encode(&["a\nb", "\nc\n"], false);
    let joined = [members.clone(), gzip::encode(&["d\ne"]), members.clone()].concat();
    for (name, bytes) in [("a.bgz", &members), ("a.txt.gz", &members), ("joined.gz", &joined)] {
        let folder = Folder::with(name, bytes);
        assert!(folder.run(&["inspect", name], "").exits(0).says("format bgzf"));
        folder.check("reference", &format!("--file {name} --sweep every-range")).exits(0).counts(&[("checked", 1)]);
        folder.check("known-bug:DISQ-34", &format!("--file {name}")).finds("duplicated");
    }
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Hadoop-BAM"]
fn stock_hadoop_leaves_it_whole_and_hadoop_bam_repeats_a_member() {
    assert!(
        !check("hadoop:3.5.0", "--corpus bgzf/tiny-members --corpus bgzf/false-header")
            .exits(0)
            .verdicts()
            .contains("pass")
    );
    let classpath = jars(&["org.seqdoop:hadoop-bam:7.10.0", "com.github.samtools:htsjdk:2.13.2"]);
    let flags = format!(
        "--corpus bgzf/whole-lines --classpath {classpath} --input-format org.apache.hadoop.mapreduce.lib.input.TextInputFormat \
         -D io.compression.codecs=org.seqdoop.hadoop_bam.util.BGZFEnhancedGzipCodec"
    );
    let ran = check("hadoop:3.5.0", &flags);
    assert!(ran.finds("duplicated")["input_bytes"].as_u64() < Some(1024));
    // The sizes that make a range repeat a member make another throw, which must not stand in for it.
    ran.shows_what_it_names();
}
