//! The Maven wrapper, settings and repositories of the folder that splitcheck runs in.

use super::setup::{USER_FIRST, reading, take_log, with_own_tools, write, write_script};
use std::process::Command;

#[test]
fn a_wrapper_runs_for_a_subject_that_the_user_names_and_never_for_a_snapshots() {
    let folder = with_own_tools();
    write_script(&folder, "bin/mvn", r#"echo "mvn in $MAVEN_BASEDIR" >> "$LOG"; exit 1"#);
    write(&folder, "mvnw", r#"echo mvnw >> "$LOG"; exit 1"#);
    write(&folder, "pom.xml", "<project><repositories/></project>");
    folder.write("mailed.snap", include_str!("../fixtures/short-reads.snap"));

    folder.run(&["replay", "mailed.snap"], "").exits(2);
    let runs = take_log(&folder);
    let here = folder.path("mvnw").parent().unwrap().display().to_string();
    assert!(runs.len() == 1 && runs[0].starts_with("mvn in /") && !runs[0].ends_with(&here), "{runs:?}");

    folder.run(&["replay", "mailed.snap", "hadoop:3.3.4"], "").exits(2);
    assert_eq!(take_log(&folder), ["mvnw"]);
}

#[test]
fn jars_are_fetched_again_for_another_project_or_other_settings() {
    let mut folder = with_own_tools();
    // Without a JDK the run ends as soon as it has its jars.
    folder.export("JAVA_HOME", "/nowhere");
    let wrapper = r#"echo mvnw >> "$LOG"; for last; do :; done; echo "$0" > "${last#*=}""#;
    for project in ["one", "two"] {
        write(&folder, &format!("{project}/mvnw"), wrapper);
        write(&folder, &format!("{project}/pom.xml"), "<project/>");
        write(&folder, &format!("{project}/module/splitcheck.toml"), "[subjects.a]\nsubject = 'hadoop:3.3.4'");
    }
    let fetches = |project: &str| {
        assert!(folder.check("a", &format!("--config {project}/module/splitcheck.toml")).says("install a JDK"));
        take_log(&folder).len()
    };
    assert_eq!([fetches("one"), fetches("one"), fetches("two")], [1, 0, 1]);
    write(&folder, "one/.mvn/maven.config", "--settings=other.xml");
    assert_eq!([fetches("one"), fetches("one")], [1, 0]);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn a_package_comes_from_the_projects_repository_without_its_own_hadoop() {
    let folder = with_own_tools();
    // Maven's local repository must not have it from an earlier run.
    let version = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis();
    let pom = |name: &str, rest: &str| {
        let id =
            format!("<groupId>splitcheck.test</groupId><artifactId>{name}</artifactId><version>{version}</version>");
        format!("<project><modelVersion>4.0.0</modelVersion>{id}{rest}</project>")
    };
    let old_hadoop =
        "<groupId>org.apache.hadoop</groupId><artifactId>hadoop-client</artifactId><version>2.7.3</version>";
    let package = format!("jars/splitcheck/test/reader/{version}/reader-{version}");
    let dependencies = format!("<dependencies><dependency>{old_hadoop}</dependency></dependencies>");
    write(&folder, &format!("{package}.pom"), &pom("reader", &dependencies));
    let mut jar = Command::new("jar");
    jar.arg("cf").arg(folder.path(&format!("{package}.jar"))).args(["-C", &super::setup::CLASSES, "."]);
    assert!(jar.status().unwrap().success());

    let repository = "<repository><id>own</id><url>${project.baseUri}${jars.folder}</url></repository>";
    write(&folder, "pom.xml", &pom("project", &format!("<repositories>{repository}</repositories>")));
    write(&folder, ".mvn/maven.config", "-Djars.folder=jars");
    let flags = reading("Needs.Hadoop334").replace(&*super::setup::CLASSES, "nothing");
    folder.check("hadoop:3.3.4", &format!("{flags} --packages splitcheck.test:reader:{version} {USER_FIRST}")).exits(0);
}
