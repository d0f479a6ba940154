//! Runs the commands of the README and of each page under `docs/`.

use super::Folder;
use std::path::Path;
use std::process::Command;

/// The lines of a page's `sh` blocks. `.ci/run` runs Cargo's own commands.
fn commands(page: &str) -> Vec<String> {
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap().replace("\\\n", ""));
    let lines = blocks
        .flat_map(|block| block.lines().map(|line| line.replace("cargo xtask", "splitcheck")).collect::<Vec<_>>());
    lines.filter(|line| !line.starts_with("cargo ")).collect()
}

#[test]
#[ignore = "needs a JDK, Maven and Python"]
fn each_command_exits_as_its_page_says() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_splitcheck")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut ran = 0;
    for page in pages.chain([root.join("README.md")]).filter(|page| page.extension().unwrap_or_default() == "md") {
        let folder = Folder::new();
        for name in ["harness", "engines"] {
            std::os::unix::fs::symlink(root.join(name), folder.path(name)).unwrap();
        }
        let example = format!("cp -r harness/examples/maven-gate/. '{}'", folder.path("").display());
        for line in [example].into_iter().chain(commands(&std::fs::read_to_string(&page).unwrap())) {
            let output = Command::new("bash")
                .args(["-c", &line])
                .current_dir(folder.path(""))
                .env("PATH", &path)
                .output()
                .unwrap();
            let code = line.split_once("# exits ").map_or(0, |(_, rest)| rest[..1].parse().unwrap());
            let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            assert_eq!(output.status.code(), Some(code), "{}: {line}\n{said}", page.display());
            ran += usize::from(line.starts_with("splitcheck"));
        }
    }
    assert!(ran > 20, "only {ran} commands were found");
}
