//! The library stays one-way and light.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use walkdir::WalkDir;

/// The code of each file under `src`, by its path there, without comments or tests.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let is_code = |path: &std::path::PathBuf| {
        path.extension().is_some_and(|end| end == "rs")
            && !path.strip_prefix(&root).unwrap().to_string_lossy().contains("tests")
    };
    let read = |path: std::path::PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        (path.strip_prefix(&root).unwrap().display().to_string(), Vec::from_iter(code).join("\n"))
    };
    paths.filter(is_code).map(read).collect()
}

#[test]
fn each_module_uses_only_those_declared_before_it() {
    let sources = sources();
    let lib = &sources.iter().find(|(path, _)| path == "lib.rs").unwrap().1;
    let order = Vec::from_iter(
        lib.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')),
    );
    let layers = ["subject", "execute", "judge", "sweep", "shrink", "run", "gate"];
    assert_eq!(Vec::from_iter(order.iter().copied().filter(|module| layers.contains(module))), layers);
    for (path, code) in sources.iter().filter(|(path, _)| path != "lib.rs") {
        let rank = |module: &str| order.iter().position(|each| *each == module);
        let own = rank(path.split(['/', '.']).next().unwrap()).unwrap();
        for rest in code.split("crate::").skip(1) {
            // A name that the crate's root re-exports is no module, and would hide where it comes from.
            let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            assert!(rank(used).is_some_and(|used| used <= own), "{path} uses crate::{}", rest.lines().next().unwrap());
        }
        let is_top = !path.contains('/') || path.ends_with("/mod.rs") && path.matches('/').count() == 1;
        assert!(!code.contains(if is_top { "super::" } else { "super::super" }), "{path} goes round the crate's root");
    }
}

#[test]
fn it_starts_no_process_opens_no_socket_and_leaves_the_panic_hook_alone() {
    for (path, code) in sources() {
        for forbidden in ["process::", "net::", "set_hook"] {
            assert!(!code.contains(forbidden), "{path} has {forbidden}");
        }
    }
}

#[test]
fn without_default_features_it_needs_at_most_70_crates() {
    let tree = "tree --locked --package splitcheck --no-default-features --edges normal,build --prefix none";
    let output = Command::new(env!("CARGO")).args(tree.split(' ')).output().unwrap();
    let listed = String::from_utf8(output.stdout).unwrap();
    let crates = BTreeSet::from_iter(listed.lines().map(|line| Vec::from_iter(line.split(' ').take(2))));
    assert!(
        (10..=70).contains(&crates.len()),
        "{} crates: {listed}{}",
        crates.len(),
        String::from_utf8_lossy(&output.stderr)
    );
}
