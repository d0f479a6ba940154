//! Our snapshots in a Rust package whose owner also uses `cargo insta`.

use super::Folder;
use std::process::Command;

const CHECK: &str = "check known-bug:IMPALA-1578 reference --corpus text/crlf --pin";

fn in_package(folder: Folder) -> Folder {
    folder.write("Cargo.toml", "[package]\nname = 'scratch'\nedition = '2024'\n[workspace]\n");
    folder.write("src/lib.rs", "");
    folder
}

fn cargo_insta(folder: &Folder, line: &str) {
    let mut cargo = Command::new("cargo");
    cargo.arg("insta").args(line.split(' ')).current_dir(folder.path("")).env_remove("CARGO_TARGET_DIR");
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Asserts that insta deletes a stale snapshot of its own, and none of ours.
fn delete_unreferenced(folder: &Folder) {
    let ours = folder.snapshots();
    folder.write("src/snapshots/stale.snap", "---\nsource: src/lib.rs\n---\nstale\n");
    cargo_insta(folder, "test --unreferenced=delete");
    assert!(!folder.path("src/snapshots/stale.snap").exists());
    assert_eq!(folder.snapshots(), ours);
}

#[test]
#[ignore = "needs cargo-insta"]
fn what_either_tool_accepts_is_not_deleted_as_unreferenced() {
    let by_us: fn(&Folder) = |folder| _ = folder.run("accept").is(0, &["accepted"]);
    for accept in [by_us, |folder| cargo_insta(folder, "accept")] {
        let folder = in_package(Folder::new());
        folder.run(CHECK).is(1, &["Pinned 1 case"]);
        accept(&folder);
        assert_eq!(folder.snapshots().iter().filter(|path| path.ends_with(".snap")).count(), 2);
        delete_unreferenced(&folder);
        folder.run(CHECK).is(0, &["known"]);
    }
}

#[test]
#[ignore = "needs cargo-insta"]
fn renewed_snapshots_of_the_first_release_are_not_deleted() {
    let folder = in_package(Folder::stored_by("0.1.0"));
    folder.run("accept").is(0, &["renewed"]);
    delete_unreferenced(&folder);
}

#[test]
fn check_warns_of_old_headers_in_a_package_and_accept_renews_nothing_else() {
    let warns = |folder: &Folder| folder.run("check reference --corpus text/lf").is(0, &[]).err.contains("insta");
    let folder = Folder::stored_by("0.1.0");
    assert!(!warns(&folder));
    let folder = in_package(folder);
    let paths = folder.snapshots();
    folder.write(&paths[0], folder.read(&paths[0]).replace('\n', "\r\n"));
    let before: Vec<_> = paths.iter().map(|path| folder.read(path)).collect();
    assert!(warns(&folder));

    folder.run("accept").is(0, &["renewed the header of"]);
    for (path, old) in paths.iter().zip(before) {
        assert_eq!(folder.read(path), old.replace("source: splitcheck", "description: written by splitcheck"));
    }
    assert!(!warns(&folder));
    folder.run("check").is(0, &["known"]);
}
