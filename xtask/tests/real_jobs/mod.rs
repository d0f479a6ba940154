//! A class runs in the Hadoop adapter as it does in a real job, and only its own failures are held against it.

mod calls;
mod child;
mod differential;
mod setup;

use crate::support::folder::{Folder, lines};
use crate::support::installs;
use crate::support::ran::Ran;

/// A path under `xtask/tests`.
fn source(name: &str) -> String {
    format!("{}/tests/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A folder with `lines.txt`, and our own formats compiled into `classes`.
fn project() -> Folder {
    let folder = Folder::with("lines.txt", lines(6, 10));
    let sources = ["hadoop/Lines.java", "real_jobs/fixtures/Tasks.java", "real_jobs/fixtures/Needs.java"].map(source);
    let hadoop = installs::jars(&["org.apache.hadoop:hadoop-client-api:3.5.0"]);
    installs::compile(&sources.each_ref().map(String::as_str), &hadoop, &folder.path("classes"));
    folder
}

fn check_class(project: &Folder, class: &str) -> Ran {
    project.check("hadoop:3.5.0", &format!("--classpath classes --input-format acme.{class} --file lines.txt"))
}
