//! splitcheck beside its baselines, whole process against whole process, on the same files.
//!
//! `cargo bench [-- sweeps|defaults|engines|assertions|failing|large|odd]` prints the figures of
//! `docs/performance.md`. It needs a JDK, Maven, pytest and lbzip2, 3 GB of temporary space, and an otherwise idle machine.

mod measure;

use measure::run;
use splitcheck::Reader;
use splitcheck::corpora::codecs::{bzip2, gzip};
use splitcheck::corpora::{Case, Random};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

const NEW_API: &str = "--input-format org.apache.hadoop.mapreduce.lib.input.TextInputFormat";

fn main() {
    let asked: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts = [
        ("sweeps", sweeps as fn(&Path)),
        ("defaults", defaults),
        ("engines", engines),
        ("assertions", assertions),
        ("failing", failing),
        ("large", large),
        ("odd", odd),
    ];
    for (name, part) in parts.into_iter().filter(|(name, _)| asked.is_empty() || asked.iter().any(|word| word == name))
    {
        println!("\n{name}");
        part(tempfile::tempdir().unwrap().path());
    }
}

/// Lines like a log's, of about 40 bytes.
fn write_text(mut to: impl Write, bytes: usize) {
    let mut random = Random::new("benchmark", 1);
    let words: Vec<_> = (0..5000).map(|_| random.letters(2..=9)).collect();
    let mut written = 0;
    while written < bytes {
        let mut line = random.within(0..=99_999).to_string().into_bytes();
        (0..random.within(1..=9)).for_each(|_| line.extend([b" ", &words[random.within(0..=4999)][..]].concat()));
        line.truncate(bytes - written - 1);
        line.push(b'\n');
        to.write_all(&line).unwrap();
        written += line.len();
    }
}

fn sweeps(folder: &Path) {
    let mut text = Vec::new();
    write_text(&mut text, 16 * 1024);
    fs::write(folder.join("text.txt"), &text).unwrap();
    fs::write(folder.join("blocks.bz2"), bzip2::encode(9, &text[..400].chunks(10).collect::<Vec<_>>())).unwrap();
    let sequence_files = Case::select("sequencefile").unwrap().0.into_iter().flat_map(|case| case.inputs());
    let uncompressed = sequence_files
        .filter(|input| !String::from_utf8_lossy(&input.files[0].content.slice(0, 200).unwrap()).contains("Codec"));
    let of_some_kilobytes = uncompressed.min_by_key(|input| input.bytes().abs_diff(4096)).unwrap();
    of_some_kilobytes.files[0].content.save(&folder.join("pairs.seq")).unwrap();
    fs::write(folder.join("pom.xml"), include_str!("pom.xml")).unwrap();
    fs::write(folder.join("PlainLoop.java"), include_str!("PlainLoop.java")).unwrap();
    run(folder, "mvn --batch-mode --quiet dependency:build-classpath -Dmdep.outputFile=jars", 0);
    let classpath = format!("-cp '{}:.'", fs::read_to_string(folder.join("jars")).unwrap());
    run(folder, &format!("javac {classpath} PlainLoop.java"), 0);
    let hadoop = format!("hadoop:3.5.0 {NEW_API}");
    run(folder, &format!("splitcheck check {hadoop} --corpus text/lf"), 0);
    for (file, subjects) in [
        ("text.txt", &["reference", &hadoop][..]),
        ("blocks.bz2", &["reference", &hadoop]),
        ("pairs.seq", &["reference"]),
    ] {
        let plain = run(folder, &format!("java {classpath} PlainLoop {file}"), 0);
        let reads: u64 = plain.output.trim().parse().unwrap();
        println!(
            "  {file}, {} bytes, {reads} reads: plain loop {:.2} s",
            fs::metadata(folder.join(file)).unwrap().len(),
            plain.seconds
        );
        for subject in subjects {
            let ours =
                run(folder, &format!("splitcheck check {subject} --file {file} --sweep every-size --report r.json"), 0);
            let report: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("r.json")).unwrap()).unwrap();
            assert!(report["results"][0]["reads"].as_u64() >= Some(reads), "both must read the same splits");
            let (name, share) = (subject.split(' ').next().unwrap(), ours.own_share * 100.0);
            println!(
                "    {name}: {:.3} s, {:.1} times as fast, {share:.0}% of the CPU in the harness",
                ours.seconds,
                plain.seconds / ours.seconds
            );
        }
    }
}

fn show(folder: &Path, arguments: &str, code: i32) -> f64 {
    let ours = run(folder, &format!("splitcheck {arguments}"), code);
    println!(
        "  {:6.2} s {:5} MB {:3.0}% own CPU  {arguments}",
        ours.seconds,
        ours.peak_megabytes,
        ours.own_share * 100.0
    );
    ours.seconds
}

fn defaults(folder: &Path) {
    run(folder, "splitcheck check hadoop:3.3.4 hadoop:3.5.0 --corpus avro --split-size 9", 0);
    show(folder, "check reference", 0);
    show(folder, "check hadoop:3.3.4 --corpus bzip2/tiny-blocks", 1);
    show(folder, &format!("check hadoop:3.5.0 {NEW_API} --corpus text"), 0);
    show(folder, "check reference --corpus parquet", 0);
    let started = std::time::Instant::now();
    splitcheck::assert_exactly_once(|file, range, sink| splitcheck::Reference.read(file, range, sink));
    println!("  {:6.2} s  assert_exactly_once, in this process", started.elapsed().as_secs_f64());
}

fn engines(folder: &Path) {
    let subjects = "hadoop:3.5.0 spark:4.3.0 beam:2.79.0 beam-java flink duckdb datafusion polars pyarrow dask";
    for arguments in subjects.split(' ').chain(["duckdb --corpus csv"]) {
        let ours = run(folder, &format!("splitcheck check {arguments}"), 1);
        let first = ours.first_finding.map_or("none before the end".into(), |seconds| format!("{seconds:.1} s"));
        println!("  {:6.1} s  check {arguments}; first finding: {first}", ours.seconds);
    }
}

/// Copies an example from the repository, and the one with the InputFormat that the Java ones share.
fn example(folder: &Path, name: &str) {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../harness/examples");
    run(folder, &format!("cp -R '{0}/maven-gate' '{0}/{name}' .", examples.display()), 0);
}

/// Each time is that of the whole test command, with the test framework's own start.
fn assertions(folder: &Path) {
    let (root, binary) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), env!("CARGO_BIN_EXE_splitcheck"));
    example(folder, "pytest-gate");
    let variables = format!("SPLITCHECK_BINARY='{binary}' PYTHONPATH='{}/engines/python'", root.display());
    println!("  {:6.2} s  pytest", run(&folder.join("pytest-gate"), &format!("env {variables} pytest"), 0).seconds);
    example(folder, "maven-junit");
    run(folder, &format!("env SPLITCHECK_DIST=. '{}/.ci/jar' '{binary}'", root.display()), 0);
    run(folder, "mvn org.apache.maven.plugins:maven-install-plugin:3.1.3:install-file -Dfile=splitcheck.jar", 0);
    let project = folder.join("maven-junit");
    run(&project, "mvn --batch-mode test", 0);
    let output = run(&project, "mvn --batch-mode test", 0).output;
    output.lines().filter(|line| line.contains("Time elapsed")).for_each(|line| println!("  {line}"));
}

/// A class that reads a line at a cut twice, on files that must be shrunk.
fn failing(folder: &Path) {
    example(folder, "pytest-gate");
    let source = folder.join("maven-gate/src/main/java/com/example/LogReader.java");
    fs::write(&source, fs::read_to_string(&source).unwrap().replace("position >= end ||", "position > end ||"))
        .unwrap();
    run(&folder.join("maven-gate"), "mvn --batch-mode compile", 0);
    let class = "hadoop:3.5.0 --input-format com.example.LogInputFormat --classpath maven-gate/target/classes";
    for (name, bytes) in [("100k.txt", 100_000), ("5m.txt", 5_000_000)] {
        write_text(BufWriter::new(File::create(folder.join(name)).unwrap()), bytes);
        show(folder, &format!("check {class} --file {name}"), 1);
    }
}

fn large(folder: &Path) {
    write_text(BufWriter::new(File::create(folder.join("1g.txt")).unwrap()), 1 << 30);
    run(folder, "lbzip2 --keep --force 1g.txt", 0);
    for (file, baseline) in [("1g.txt", "wc -l"), ("1g.txt.bz2", "lbzip2 -dc")] {
        let theirs = run(folder, &format!("{baseline} {file}"), 0).seconds;
        let ours = show(folder, &format!("check reference --file {file} --split-size 128M"), 0);
        println!("    {:.1} times the {theirs:.2} s of {baseline}", ours / theirs);
        show(folder, &format!("check reference --file {file}"), 0);
    }
}

fn odd(folder: &Path) {
    fs::write(folder.join("one-record.txt"), vec![b'x'; 100 << 20]).unwrap();
    fs::write(folder.join("empty-lines.txt"), vec![b'\n'; 10_000_000]).unwrap();
    fs::create_dir(folder.join("many")).unwrap();
    (0..10_000).for_each(|index| {
        fs::write(folder.join(format!("many/{index}.txt")), format!("{index}\nline\r\nlast")).unwrap()
    });
    let mut text = Vec::new();
    write_text(&mut text, 4096);
    fs::write(folder.join("text.gz"), gzip::encode(&[text])).unwrap();
    for file in ["one-record.txt", "empty-lines.txt"] {
        show(folder, &format!("check --file {file}"), 0);
        show(folder, &format!("inspect {file} --split-size 4M"), 0);
        show(folder, &format!("dumptb {file}"), 0);
        show(folder, &format!("compare reference known-bug:HADOOP-13270 --file {file}"), 0);
    }
    show(folder, "check known-bug:MAPREDUCE-5862 --file one-record.txt --snapshots huge", 1);
    show(folder, "check --file many --report many.json", 0);
    show(folder, "merge many.json --report r.html --report r.xml --report r.md", 0);
    show(folder, "check known-bug:MAPREDUCE-2094 --file text.gz --sweep every-size --report r.html", 1);
    show(folder, "generate bzip2/hadoop-13270 -o generated.bz2", 0);
    show(folder, "check known-bug:HADOOP-13270 --corpus bzip2/hadoop-13270", 1);
    show(folder, "replay splitcheck-snapshots/known-bug-HADOOP-13270__duplicated-at-marker-end-two-cuts.snap.new", 1);
}
