//! Which version of a library, and of Hadoop, a user's class meets.

use super::setup::{CLASSES, NEW_GUAVA, USER_FIRST, reading, with_sample};
use crate::support::installs;

#[test]
#[ignore = "needs a JDK and Maven"]
fn hadoops_jackson_is_of_one_version() {
    with_sample().check("hadoop:3.5.0", &reading("Needs.Jackson")).exits(0);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn a_users_guava_wins_only_when_the_key_is_set() {
    let (folder, flags) = (with_sample(), format!("{} --packages {NEW_GUAVA}", reading("Needs.NewGuava")));
    let hidden = folder.check("hadoop:3.3.4", &flags);
    assert!(hidden.code != 0 && hidden.says("buildOrThrow"), "{}", hidden.said);
    folder.check("hadoop:3.3.4", &format!("{flags} {USER_FIRST}")).exits(0);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn the_named_hadoop_runs_though_the_user_brings_another_and_goes_first() {
    let other = installs::jars(&["org.apache.hadoop:hadoop-common:2.7.3"]);
    let flags = reading("Needs.Hadoop334").replace(&*CLASSES, &format!("{other}:{}", *CLASSES));
    with_sample().check("hadoop:3.3.4", &format!("{flags} {USER_FIRST}")).exits(0);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn a_name_that_is_not_ascii_opens_in_any_locale() {
    let mut folder = with_sample();
    folder.write("größe", "");
    for locale in ["POSIX", "xx_XX.UTF-8"] {
        folder.export("LC_ALL", locale).check("hadoop:3.3.4", &reading("Needs.NonAsciiName")).exits(0);
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn packages_are_in_the_replay_command_and_not_in_the_snapshot() {
    let mut folder = with_sample();
    let ran = folder
        .export("FAULT", "lossy")
        .check("hadoop:3.3.4", &format!("{} --packages {NEW_GUAVA}", reading("Switched")));
    let snapshot = std::fs::read_to_string(folder.path(ran.finds("lost")["snapshot"].as_str().unwrap())).unwrap();
    assert!(ran.says(&format!("--packages {NEW_GUAVA}")) && !snapshot.contains("guava"), "{}", ran.said);
}
