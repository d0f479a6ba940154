//! Times whole processes.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub struct Measured {
    pub seconds: f64,
    pub output: String,
    /// How long after its start it first announced a finding.
    pub first_finding: Option<f64>,
    /// Of the process itself, not of its children. Zero where there is no `/proc`.
    pub peak_megabytes: u64,
    /// Its own share of the processor time that it and its children used.
    pub own_share: f64,
}

/// Runs a command line in `folder`, expecting this exit code. A quick one gets the best of five runs.
pub fn run(folder: &Path, line: &str, code: i32) -> Measured {
    let first = run_once(folder, line, code);
    let repeats = if first.seconds < 1.0 { 4 } else { usize::from(first.seconds < 5.0) };
    (0..repeats)
        .map(|_| run_once(folder, line, code))
        .fold(first, |best, next| if next.seconds < best.seconds { next } else { best })
}

fn run_once(folder: &Path, line: &str, code: i32) -> Measured {
    let words = shlex::split(line).expect("the line is quoted properly");
    let program = if words[0] == "splitcheck" { env!("CARGO_BIN_EXE_splitcheck") } else { &words[0] };
    let output = folder.join("output");
    let stdout = if words.contains(&"-dc".into()) || words.contains(&"dumptb".into()) {
        Stdio::null()
    } else {
        std::fs::File::create(&output).unwrap().into()
    };
    let started = Instant::now();
    let mut child = Command::new(program)
        .args(&words[1..])
        .current_dir(folder)
        .stdout(stdout)
        .stderr(std::fs::File::create(folder.join("errors")).unwrap())
        .spawn()
        .unwrap_or_else(|error| panic!("{program}: {error}"));
    let (mut peak_megabytes, mut own_share, mut first_finding) = (0, 1.0, None);
    let about = |file: &str| std::fs::read_to_string(format!("/proc/{}/{file}", child.id())).ok();
    // A process that has ended keeps its totals until it is waited for.
    while let Some(stat) = about("stat") {
        let fields: Vec<_> = stat.rsplit_once(')').unwrap().1.split_whitespace().collect();
        if fields[0] == "Z" {
            let ticks = |range: std::ops::Range<usize>| {
                fields[range].iter().map(|field| field.parse::<f64>().unwrap()).sum::<f64>()
            };
            own_share = ticks(11..13) / ticks(11..15).max(1.0);
            break;
        }
        if first_finding.is_none()
            && std::fs::read_to_string(folder.join("errors")).is_ok_and(|text| text.contains("found: "))
        {
            first_finding = Some(started.elapsed().as_secs_f64());
        }
        let peak = about("status")
            .and_then(|status| status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok());
        peak_megabytes = peak.map_or(peak_megabytes, |kilobytes| kilobytes / 1024);
        std::thread::sleep(Duration::from_millis(1).max(started.elapsed() / 200));
    }
    let status = child.wait().unwrap();
    let seconds = started.elapsed().as_secs_f64();
    let output = String::from_utf8_lossy(&std::fs::read(output).unwrap_or_default()).into_owned();
    assert_eq!(
        status.code(),
        Some(code),
        "{line}\n{output}{}",
        std::fs::read_to_string(folder.join("errors")).unwrap()
    );
    Measured { seconds, output, first_finding, peak_megabytes, own_share }
}
