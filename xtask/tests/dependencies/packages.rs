//! `--packages` as it is typed, stored and passed on.

use super::setup::{take_log, with_own_tools, write_script};
use crate::support::folder::{Folder, check};

#[test]
fn packages_that_a_subject_cannot_take_are_refused() {
    for (subject, packages, advice) in [
        ("reference", "a:b:1", "--packages is for beam, "),
        ("exec:cat {file}", "a:b:1", "--packages is for beam, "),
        ("hadoop:3.5.0", "a:b:1,guava", "\"guava\" in --packages is not a Maven coordinate"),
        ("spark:4.3.0", "a:b:<1>", "cannot be a Maven artifact"),
        ("beam:2.79.0", "a,--pre", "\"--pre\" in --packages is not a pip requirement"),
    ] {
        let ran = check(subject, &format!("--packages '{packages}'")).exits(2);
        assert!(ran.says(advice), "{}", ran.said);
    }
    let folder = Folder::with("splitcheck.toml", "[subjects.mine]\nsubject = 'reference'\npackages = ['a:b:1']\n");
    assert!(folder.check("mine", "").exits(2).says("--packages is for beam, "));
}

#[test]
fn pip_gets_each_requirement_whole_and_after_its_options() {
    let folder = with_own_tools();
    let python = r#"case $3 in
        venv) mkdir "$4/bin" && ln -s "$0" "$4/bin/python" ;;
        pip) printf '%s\n' "$@" >> "$LOG" ;;
        *) exit 1 ;;
    esac"#;
    write_script(&folder, "bin/python3", python);
    let installs = |packages: &str| {
        folder.check("beam:2.79.0", &format!("--corpus text/lf {packages}"));
        take_log(&folder).into_iter().skip_while(|word| word != "--").collect::<Vec<_>>()
    };
    let words = installs("--packages 'a>=1,<2,b[x,y]' --packages c");
    assert!(words.ends_with(&["a>=1,<2", "b[x,y]", "c"].map(String::from)), "{words:?}");
    assert!(installs("--packages 'a>=1,<2,b[x,y],c'").is_empty(), "the same packages are installed once");
    assert!(installs("").contains(&"apache-beam==2.79.0".into()), "other packages get another environment");
}
