//! The fixtures, and stand-ins for the tools that splitcheck runs.

use crate::support::folder::Folder;
use crate::support::installs;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::LazyLock;

pub const NEW_GUAVA: &str = "com.google.guava:guava:33.4.8-jre";
pub const USER_FIRST: &str = "-D mapreduce.job.user.classpath.first=true";

/// Hadoop 3.3.4 and JUnit, which is all that an emitted test may need.
pub static HADOOP_AND_JUNIT: LazyLock<String> = LazyLock::new(|| {
    ["org.apache.hadoop:hadoop-client:3.3.4", "junit:junit:4.13.2"].map(installs::jar_with_dependencies).join(":")
});

/// The folder of the compiled fixtures.
pub static CLASSES: LazyLock<String> = LazyLock::new(|| {
    let classes = format!("{}/dependencies", env!("CARGO_TARGET_TMPDIR"));
    let source = |class| format!("{}/tests/dependencies/{class}.java", env!("CARGO_MANIFEST_DIR"));
    let classpath = format!("{}:{}", installs::jars(&[NEW_GUAVA]), *HADOOP_AND_JUNIT);
    installs::compile(&[&source("Needs"), &source("Switched")], &classpath, Path::new(&classes));
    classes
});

/// A folder with a small sample.
pub fn with_sample() -> Folder {
    Folder::with("sample.txt", "a\nb\nc\nd\n")
}

/// The flags that give that sample to a fixture, at one split size.
pub fn reading(class: &str) -> String {
    format!("--input-format {class} --classpath {} --file sample.txt --split-size 4 --jobs 1", *CLASSES)
}

pub fn write(folder: &Folder, name: &str, text: &str) {
    fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    folder.write(name, text);
}

pub fn write_script(folder: &Folder, name: &str, commands: &str) {
    write(folder, name, &format!("#!/bin/sh\n{commands}\n"));
    fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// A folder with an empty cache, whose `bin` comes first on `PATH`. Scripts note their runs in `$LOG`.
pub fn with_own_tools() -> Folder {
    let mut folder = with_sample();
    let [cache, bin, log] = ["cache", "bin", "log"].map(|name| folder.path(name).display().to_string());
    folder.export("SPLITCHECK_CACHE", &cache);
    folder.export("PATH", &format!("{bin}:{}", std::env::var("PATH").unwrap()));
    folder.export("LOG", &log);
    folder
}

/// The lines that scripts have noted since the last call.
pub fn take_log(folder: &Folder) -> Vec<String> {
    let log = fs::read_to_string(folder.path("log")).unwrap_or_default();
    folder.write("log", "");
    log.lines().map(String::from).collect()
}
