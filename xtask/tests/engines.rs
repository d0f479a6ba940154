//! A quick slice of real Spark, real Beam and the real Cloud Storage connector, through the binary.

use serde_json::Value;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use tempfile::{TempDir, tempdir};

struct Ran {
    code: i32,
    /// Standard output and standard error.
    said: String,
    report: Value,
}

impl Ran {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.said);
        self
    }

    fn each(&self, list: &str) -> impl Iterator<Item = &Value> {
        self.report[list].as_array().unwrap().iter()
    }

    /// The distinct values of one key of the rows of `corpus`.
    fn rows(&self, corpus: &str, key: &str) -> Vec<&str> {
        let rows = self.each("results").filter(|row| row["corpus"] == corpus);
        rows.map(|row| row[key].as_str().unwrap()).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    #[track_caller]
    fn confirmed_by_a_job(&self, anomaly: &str) {
        let confirmed = |finding: &Value| finding["notes"].to_string().contains("Confirmed by a real job");
        assert!(self.each("findings").any(|each| each["anomaly"] == anomaly && confirmed(each)), "{}", self.said);
    }
}

fn run_in(folder: &Path, arguments: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_splitcheck"));
    command.current_dir(folder).args(arguments.split_whitespace()).args(["--report", "report.json"]);
    let output = command.output().unwrap();
    let report = std::fs::read(folder.join("report.json")).map(|json| serde_json::from_slice(&json).unwrap());
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    Ran { code: output.status.code().unwrap(), said, report: report.unwrap_or_default() }
}

fn run(arguments: &str) -> Ran {
    run_in(tempdir().unwrap().path(), arguments)
}

fn folder_with(name: &str, content: &str) -> TempDir {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    folder
}

#[test]
fn bad_requests_are_refused_before_any_engine_is_fetched() {
    for (arguments, cause) in [
        ("spark:2.4.8", "from 3.5 on"),
        ("beam:../x", "is no version of beam"),
        ("beam --storage gcs", "--storage is for"),
        ("hadoop:3.5.0 --storage s3", "MODE is one of"),
        ("hadoop:3.5.0 --storage gcs -D fs.gs.storage.root.url=http://127.0.0.1/", "keep it on loopback"),
        ("spark:4.3.0 --storage gcs -D spark.hadoop.fs.gs.auth.type=UNAUTHENTICATED", "keep it on loopback"),
        ("--spark-master local --snapshots ../elsewhere", "under the current folder"),
    ] {
        let said = run(&format!("check {arguments}")).exits(2).said;
        assert!(said.contains(cause), "{arguments}: {said}");
    }
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Spark"]
fn spark_4_merges_records_at_a_delimiter_and_passes_the_rest() {
    let cases = "delimited/repeated-prefix text/bom whole-file/empty-and-hidden csv/quotes jsonl/lookalikes";
    let ran = run(&format!("check spark:4.3.0 --corpus {}", cases.replace(' ', " --corpus "))).exits(1);
    ran.confirmed_by_a_job("altered");
    for corpus in ["text", "csv", "jsonl"] {
        assert_eq!(ran.rows(corpus, "verdict"), ["pass"], "{corpus}");
    }
    // The filters run as jobs, and no job cuts a file that is one record.
    assert_eq!(ran.rows("whole-file", "verdict"), ["pass", "unsplittable"]);
    assert_eq!(ran.rows("whole-file", "reader").len(), 4, "the files, two filters and the limit");
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Spark"]
fn spark_3_duplicates_bzip2_blocks_as_its_hadoop_does() {
    let ran = run("check spark:3.5.10 --corpus bzip2/tiny-blocks --corpus text/crlf").exits(1);
    ran.confirmed_by_a_job("duplicated");
    assert_eq!(ran.rows("text", "verdict"), ["pass"]);
}

#[test]
#[ignore = "needs Python and pip, to fetch Beam"]
fn beam_passes_text_with_dynamic_splits_and_decodes_avro_and_rows() {
    let ran = run("check beam:2.79.0 --corpus text --corpus avro --corpus beam-row").exits(0);
    assert!(ran.each("results").any(|row| row["handovers_granted"].as_u64().unwrap_or(0) > 10_000));
    assert_eq!(ran.rows("avro", "verdict"), ["pass"]);
    assert_eq!(ran.rows("beam-row", "verdict"), ["unsplittable"]);
}

#[test]
#[ignore = "needs Python, pip, a JDK and Maven"]
fn beam_and_hadoop_differ_in_ownership_lone_cr_and_byte_order_mark() {
    let ran = run("compare beam:2.79.0 hadoop:3.5.0 --corpus text/lf --corpus text/cr --corpus text/bom").exits(1);
    let found: Vec<_> = ran.each("differences").map(|each| format!("{} {}", each["kind"], each["summary"])).collect();
    for difference in ["ownership", "CR", "byte order mark"] {
        assert!(found.iter().any(|each| each.contains(difference)), "{difference} in {found:?}");
    }
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Hadoop and the connector"]
fn hadoop_passes_through_the_connector_and_each_mode_fetches_differently() {
    let traffic = ["SEQUENTIAL", "RANDOM", "AUTO", "AUTO_RANDOM"].map(|mode| {
        let cases = "--corpus text/equal-records --corpus sequencefile/uncompressed";
        let ran = run(&format!("check hadoop:3.5.0 --storage gcs:{mode} {cases}")).exits(0);
        let note = ran.each("notes").find_map(|note| note.as_str()?.split_once(&format!("in {mode} mode: ")));
        note.unwrap().1.to_string()
    });
    assert_eq!(traffic.iter().collect::<std::collections::BTreeSet<_>>().len(), 4, "{traffic:?}");
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Spark and the connector"]
fn spark_reads_on_after_each_dropped_connection() {
    let ran = run("check spark:4.3.0 --storage gcs:RANDOM,drop --corpus text/crlf --split-size 9").exits(0);
    assert!(ran.report["notes"].to_string().contains("dropped connections, of which 0"), "{}", ran.said);
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Hadoop and the connector"]
fn an_object_replaced_between_splits_gives_wrong_records() {
    let check = "check hadoop:3.5.0 --corpus fixed/short-records --split-size 9 --storage gcs";
    run(check).exits(0);
    run(&format!("{check},replace")).exits(1);
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Hadoop and the connector"]
fn a_site_file_cannot_redirect_the_connector() {
    let decoy = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = decoy.local_addr().unwrap();
    let settings =
        [("fs.gs.storage.root.url", format!("http://{address}/")), ("fs.gs.proxy.address", address.to_string())];
    let properties = settings.map(|(key, value)| {
        format!("<property><name>{key}</name><value>{value}</value><final>true</final></property>")
    });
    let folder = folder_with("core-site.xml", &format!("<configuration>{}</configuration>", properties.concat()));
    let ran = run_in(folder.path(), "check hadoop:3.5.0 --storage gcs --classpath . --corpus text/lf --split-size 3");
    assert!(ran.exits(0).report["notes"].to_string().contains("downloads"));
    decoy.set_nonblocking(true).unwrap();
    assert_eq!(decoy.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
#[ignore = "needs spark-submit on PATH, as from `pip install pyspark`"]
fn a_run_on_a_spark_cluster_equals_one_whole_run() {
    let config = "subjects.mine = { subject = 'known-bug:HADOOP-18400', corpus = ['bzip2/tiny-blocks', 'text/lf'] }";
    let [here, there] = [(); 2].map(|()| folder_with("splitcheck.toml", config));
    let whole = run_in(here.path(), "check --seeds 0..3").exits(1);
    let merged = run_in(there.path(), "check --seeds 0..3 --spark-master local-cluster[2,1,1024] --shards 4").exits(1);
    assert_eq!(merged.report, whole.report);
    assert!(there.path().join(merged.report["findings"][0]["snapshot"].as_str().unwrap()).exists());
}

#[test]
#[ignore = "needs spark-submit on PATH, as from `pip install pyspark`"]
fn a_cluster_leaves_the_pending_files_that_one_run_would() {
    let config = |subject| format!("subjects.mine = {{ subject = '{subject}', corpus = ['text/crlf', 'text/lf'] }}");
    let folder = folder_with("splitcheck.toml", &config("known-bug:IMPALA-1578"));
    let snapshots = folder.path().join("splitcheck-snapshots");
    run_in(folder.path(), "check --pin").exits(1);
    let pin = snapshots.join("mine__pin-text-lf-0.snap");
    std::fs::write(&pin, std::fs::read_to_string(&pin).unwrap().replace("owns 1", "owns 7")).unwrap();
    std::fs::write(folder.path().join("splitcheck.toml"), config("reference")).unwrap();
    run_in(folder.path(), "check --spark-master local[2] --shards 2").exits(1);
    assert_eq!(splitcheck::driver::pending_in(&snapshots).unwrap(), [pin.with_extension("snap.new")]);
}
