//! Real Hadoop releases, and InputFormats of our own, through the binary.

use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const TEXT_INPUT_FORMAT: &str = "org.apache.hadoop.mapreduce.lib.input.TextInputFormat";

/// An empty folder to run in.
struct Project(TempDir);

struct Ran {
    code: i32,
    said: String,
    findings: Vec<Value>,
}

impl Project {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the formats of `tests/hadoop` compiled into `classes`.
    fn with_formats() -> Self {
        let project = Self::new();
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/hadoop").read_dir().unwrap();
        project.compile(&project.jars("3.3.4"), sources.map(|entry| entry.unwrap().path()));
        project
    }

    fn tool(&self, command: &mut Command) -> (i32, String) {
        let output = command.current_dir(self.0.path()).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
    }

    /// The class path of a Hadoop release and JUnit, straight from Maven.
    fn jars(&self, version: &str) -> String {
        let dependency = |group: &str, name: &str, version: &str| {
            format!(
                "<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version></dependency>"
            )
        };
        let dependencies =
            dependency("org.apache.hadoop", "hadoop-client", version) + &dependency("junit", "junit", "4.13.2");
        let head =
            "<modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>0</version>";
        let pom = format!("<project>{head}<dependencies>{dependencies}</dependencies></project>");
        std::fs::write(self.0.path().join("pom.xml"), pom).unwrap();
        let (code, said) =
            self.tool(Command::new("mvn").args(["-B", "-q", "dependency:build-classpath", "-Dmdep.outputFile=jars"]));
        assert_eq!(code, 0, "{said}");
        std::fs::read_to_string(self.0.path().join("jars")).unwrap()
    }

    fn compile(&self, jars: &str, sources: impl Iterator<Item = PathBuf>) {
        let (code, said) = self.tool(Command::new("javac").args(["-d", "classes", "-cp", jars]).args(sources));
        assert_eq!(code, 0, "{said}");
    }

    fn run_with(&self, arguments: &str, variables: &[(&str, &str)]) -> Ran {
        let report = self.0.path().join("report.json");
        let _ = std::fs::remove_file(&report);
        let mut command = Command::new(env!("CARGO_BIN_EXE_splitcheck"));
        command.args(arguments.split(' ')).arg("--report").arg(&report).envs(variables.iter().copied());
        let (code, said) = self.tool(&mut command);
        let report: Value = std::fs::read(report).map_or(Value::Null, |json| serde_json::from_slice(&json).unwrap());
        Ran { code, said, findings: report["findings"].as_array().cloned().unwrap_or_default() }
    }

    #[track_caller]
    fn expect(&self, code: i32, arguments: &str) -> Ran {
        let ran = self.run_with(arguments, &[]);
        assert_eq!(ran.code, code, "{arguments}\n{}", ran.said);
        ran
    }

    #[track_caller]
    fn check_format(&self, code: i32, class: &str, input: &str) -> Ran {
        self.expect(code, &format!("check hadoop:3.3.4 --classpath classes --input-format {class} {input}"))
    }
}

impl Ran {
    /// The snapshots whose names hold `words`.
    #[track_caller]
    fn snapshots(&self, words: &[&str]) -> Vec<&str> {
        let snapshots = self.findings.iter().filter_map(|finding| finding["snapshot"].as_str());
        let found: Vec<_> = snapshots.filter(|path| words.iter().all(|word| path.contains(word))).collect();
        assert!(!found.is_empty(), "no finding is {words:?}\n{}", self.said);
        found
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn the_bzip2_faults_of_3_3_4_are_found_apart_and_gone_from_3_5_0() {
    let project = Project::new();
    let ran = project.expect(1, "check hadoop:3.3.4 --corpus bzip2");
    let shown_by = |bug: &str| {
        let shows = |snapshot: &&str| project.run_with(&format!("replay {snapshot} known-bug:{bug}"), &[]).code == 1;
        ran.snapshots(&["duplicated"]).into_iter().find(shows).unwrap_or_else(|| panic!("no {bug}\n{}", ran.said))
    };
    let snapshots = ["HADOOP-18400", "HADOOP-18321"].map(shown_by);
    assert_ne!(snapshots[0], snapshots[1]);
    for snapshot in snapshots {
        project.expect(0, &format!("replay {snapshot} hadoop:3.5.0"));
    }
    project.expect(1, &format!("replay {} hadoop:3.5.0", ran.snapshots(&["error"])[0]));
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn the_delimiter_faults_are_in_3_3_4_and_3_5_0() {
    let project = Project::new();
    let cases = ["repeated-prefix", "self-overlapping", "max-length"].map(|case| format!("--corpus delimited/{case}"));
    let ran = project.expect(1, &format!("check hadoop:3.5.0 {}", cases.join(" ")));
    for words in [["altered", "inside-delimiter"], ["invented", "self-overlap"], ["invented", "maxlength"]] {
        project.expect(1, &format!("replay {} hadoop:3.3.4", ran.snapshots(&words)[0]));
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn hadoop_3_5_0_is_right_where_it_is_known_to_be() {
    let project = Project::new();
    project.expect(0, &format!("check hadoop:3.5.0 --corpus text --input-format {TEXT_INPUT_FORMAT}"));
    let corpora = ["sequencefile", "fixed", "typedbytes", "beam-row", "gzip", "avro/schemas", "avro/snappy"];
    project.expect(0, &format!("check hadoop:3.5.0 --corpus {}", corpora.join(" --corpus ")));
    project
        .expect(0, "compare reference hadoop:3.5.0 --corpus text/mixed --corpus text/bom --corpus bzip2/tiny-blocks");
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn hadoop_13270_is_in_2_7_2_and_not_in_2_7_3() {
    let project = Project::new();
    let ran = project.expect(1, "check hadoop:2.7.2 --corpus bzip2/tiny-blocks");
    ran.snapshots(&["duplicated-at-marker-end"]);
    let historical = "--corpus bzip2/hadoop-13270 --split-size 2749";
    project.expect(0, &format!("check hadoop:2.7.3 {historical}"));
    let ran = project.expect(1, &format!("compare reference hadoop:2.7.2 {historical}"));
    assert!(ran.said.contains("128,524"), "{}", ran.said);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn known_bugs_go_wrong_at_the_cuts_where_the_releases_do() {
    let project = Project::new();
    let failing_cuts = |subject: &str| {
        let ran = project.expect(1, &format!("check {subject} --corpus bzip2/tiny-blocks --sweep landmarks"));
        let runs = ran.findings.iter().flat_map(|finding| finding["map"]["cuts_failed"].as_array().unwrap());
        let cuts: BTreeSet<_> = runs.flat_map(|run| run[0].as_u64().unwrap()..run[1].as_u64().unwrap()).collect();
        assert!(!cuts.is_empty(), "{}", ran.said);
        cuts
    };
    assert_eq!(failing_cuts("known-bug:HADOOP-18400"), failing_cuts("hadoop:3.3.4"));
    assert_eq!(failing_cuts("known-bug:HADOOP-13270"), failing_cuts("hadoop:2.7.2"));
    for pair in ["known-bug:HADOOP-13270 hadoop:2.7.2", "known-bug:HADOOP-18400 hadoop:3.3.4"] {
        project.expect(0, &format!("compare {pair} --corpus bzip2/tiny-blocks"));
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn sound_formats_pass() {
    let project = Project::with_formats();
    project.check_format(0, "acme.Lines", "--corpus text/crossed --corpus text/small-buffers");
    let cases =
        "--corpus text/mixed --corpus text/empty-records --corpus text/several-files --corpus text/many-records";
    for class in [
        "SkipsHeaderAndFilters",
        "AlignedSplits",
        "OwnSplitType",
        "Unsplittable",
        "PrintsAndCounts",
        "UsesConfiguration",
        "ReadsSplitSize",
        "ReusesMap",
        "PlainObjects",
        "OpensLocalFile",
        "Combines",
        "OldApi",
    ] {
        project.check_format(0, &format!("acme.Sound.{class}"), cases);
    }
    for api in [
        "mapreduce.lib.input.SequenceFileInputFormat --output-format org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat",
        "mapred.TextInputFormat --output-format org.apache.hadoop.mapred.TextOutputFormat",
    ] {
        project.expect(0, &format!("check hadoop:3.3.4 --input-format org.apache.hadoop.{api}"));
    }
    project.expect(0, &format!("compare reference hadoop:3.3.4 --input-format {TEXT_INPUT_FORMAT} --corpus text/lf"));
    let jars = project.jars("3.3.4");
    project.expect(0, &format!("check hadoop --classpath classes:{jars} --input-format acme.Lines --corpus text/lf"));
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn faulty_formats_fail_for_their_own_fault() {
    let project = Project::with_formats();
    for (class, case, anomaly) in [
        ("LosesLineAtCut", "text/lf", "lost"),
        ("RepeatsLineAtCut", "text/lf", "duplicated"),
        ("CutsCrLf", "text/crlf", "invented"),
        ("CountsCharacters", "text/multi-byte", "duplicated"),
        ("TakesShortReadForEnd", "text/lf", "lost"),
        ("SkipsOnlySoFar", "text/huge-records", "invented"),
        ("SkipsHeaderInEachRange", "text/lf", "lost"),
        ("StripsBomInEachRange", "text/bom", "altered"),
        ("IgnoresRange", "text/lf", "duplicated"),
        ("CutsGzip", "gzip", "error"),
        ("DropsLastSplit", "text/lf", "lost"),
        ("ForgetsStartInTransit", "text/lf", "duplicated"),
        ("StopsAtEmptyFirstLine", "text/empty-records", "lost"),
        ("OverflowsInt", "text/far-offsets", "lost"),
        ("KeysDependOnRange", "text/lf", "wrong-key"),
        ("Throws", "text/lf", "error"),
        ("Hangs", "text/multi-byte", "hang"),
        ("SpinsAtEnd", "text/multi-byte", "hang"),
        ("Exits", "text/multi-byte", "crash"),
        ("RunsOutOfMemory", "text/multi-byte", "crash"),
        ("OldApiSkipsHeader", "text/lf", "lost"),
        ("Inherits", "text/empty-records", "duplicated"),
    ] {
        let ran = project.check_format(1, &format!("acme.Faulty${class}"), &format!("--corpus {case}"));
        assert!(ran.findings.iter().any(|finding| finding["anomaly"] == anomaly), "{class}\n{}", ran.said);
        for (phrase, only_for) in
            [("inherited", "Inherits"), ("(at Faulty.java:", "Throws"), ("job.maps=", "OldApiSkipsHeader")]
        {
            let said = ran.said.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(said.contains(phrase) == (class == only_for) || anomaly == "crash", "{class}\n{}", ran.said);
        }
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn a_finding_stays_known_though_the_writer_makes_other_bytes_each_time() {
    let project = Project::with_formats();
    let check =
        |code| project.check_format(code, "acme.Faulty.RepeatsLineAtCut", "--output-format acme.Sound.WritesAtRandom");
    check(1);
    project.tool(Command::new(env!("CARGO_BIN_EXE_splitcheck")).arg("accept"));
    assert!(check(0).said.contains("signature only"));
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn what_cannot_be_checked_gets_one_sentence() {
    let project = Project::new();
    let empty = project.0.path().to_str().unwrap();
    let class = |class: &str| format!("check hadoop:3.3.4 --corpus text --input-format {class}");
    for (arguments, variables, advice) in [
        (class("acme.Absent"), &[][..], "is not found"),
        (class("java.lang.String"), &[], "is not an InputFormat"),
        (class("org.apache.hadoop.mapred.FileInputFormat"), &[], "is abstract"),
        (format!("check hadoop:3.3.4 --input-format {TEXT_INPUT_FORMAT}"), &[], "--output-format"),
        ("check hadoop:0.0.0".into(), &[], "check the version"),
        ("check hadoop:3.3.4".into(), &[("JAVA_HOME", empty)], "install a JDK"),
        ("check hadoop:3.3.4".into(), &[("PATH", empty), ("SPLITCHECK_CACHE", empty)], "install Maven"),
        ("check hadoop".into(), &[("PATH", empty)], "name a version"),
    ] {
        let ran = project.run_with(&format!("{arguments} --quiet"), variables);
        assert!(
            ran.code == 2 && ran.said.contains(advice) && ran.said.lines().count() == 1,
            "{arguments}\n{}",
            ran.said
        );
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn an_emitted_test_fails_where_the_finding_does() {
    let project = Project::new();
    let (old, new) = (project.jars("3.3.4"), project.jars("3.5.0"));
    let found = |case: &str| {
        project.expect(1, &format!("check hadoop:3.3.4 --corpus {case}")).snapshots(&["duplicated"])[0].to_string()
    };
    // A check reports this fault at a plain cut, so its form under short reads is kept here.
    std::fs::write(project.0.path().join("short-reads.snap"), include_str!("fixtures/short-reads.snap")).unwrap();
    let snapshots =
        [(found("bzip2/tiny-blocks"), true), (found("text/empty-records"), false), ("short-reads.snap".into(), false)];
    for (index, (snapshot, fixed)) in snapshots.into_iter().enumerate() {
        project.expect(1, &format!("replay {snapshot} --emit-junit test-{index}"));
        let source = project.0.path().join(format!("test-{index}")).read_dir().unwrap().next().unwrap().unwrap().path();
        project.compile(&old, [source.clone()].into_iter());
        for (jars, passes) in [(&old, false), (&new, fixed)] {
            let mut junit = Command::new("java");
            junit
                .args(["-cp", &format!("classes:{jars}"), "org.junit.runner.JUnitCore"])
                .arg(source.file_stem().unwrap());
            let (_, said) = project.tool(&mut junit);
            assert!(
                said.contains(if passes { "OK (1 test)" } else { "AssertionError: On hadoop:3.3.4" }),
                "{snapshot}\n{said}"
            );
        }
    }
}
