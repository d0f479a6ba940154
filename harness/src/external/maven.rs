//! Jars, resolved once through the user's Maven and kept in the cache.

use super::{cache, process};
use crate::Error;
use splitcheck_oracles::text::{printable, slug};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The jars' names, in class path order.
const LIST: &str = "jars.txt";
const MOVING_VERSIONS: [&str; 3] = ["-SNAPSHOT", ":LATEST", ":RELEASE"];

/// The jars of `artifacts` and of all that they need, in class path order. An artifact is
/// `group:name:version`, perhaps with `:classifier`.
pub(super) fn resolve(artifacts: &[String]) -> Result<Vec<PathBuf>, Error> {
    let pom = pom(artifacts)?;
    if artifacts.iter().any(|artifact| MOVING_VERSIONS.iter().any(|version| artifact.contains(version))) {
        // The next `mvn install` changes these jars, so Maven is asked every time.
        let folder = crate::leftovers::temporary_folder().map_err(Error::at(&std::env::temp_dir()))?;
        return Ok(std::env::split_paths(fetch(folder.path(), &pom, artifacts)?.trim()).collect());
    }
    let first = artifacts[0].split_once(':').map_or("", |(_, name_and_version)| name_and_version);
    let folder = cache::entry(&format!("{}-{}", slug(first), cache::digest([&pom])), |folder| {
        keep(&fetch(folder, &pom, artifacts)?, folder).map_err(Error::at(folder))
    })?;
    let list = fs::read_to_string(folder.join(LIST)).map_err(Error::at(&folder))?;
    Ok(list.lines().map(|name| folder.join(name)).collect())
}

fn pom(artifacts: &[String]) -> Result<String, Error> {
    let mut dependencies = String::new();
    for artifact in artifacts {
        let plain =
            |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
        if !artifact.split(':').all(plain) || artifact.split(':').count() > 4 {
            let artifact = printable(artifact);
            return Err(Error::Setup(format!("{artifact} cannot be a Maven artifact; give a version such as 3.5.0")));
        }
        let parts = ["groupId", "artifactId", "version", "classifier"].iter().zip(artifact.split(':'));
        let elements: String = parts.map(|(element, text)| format!("<{element}>{text}</{element}>")).collect();
        dependencies += &format!("<dependency>{elements}</dependency>\n");
    }
    Ok(format!(
        "<project>\n<modelVersion>4.0.0</modelVersion>\n\
         <groupId>splitcheck</groupId><artifactId>subject</artifactId><version>0</version>\n\
         <dependencies>\n{dependencies}</dependencies>\n</project>\n"
    ))
}

/// Returns the class path in Maven's local repository.
fn fetch(folder: &Path, pom: &str, artifacts: &[String]) -> Result<String, Error> {
    fs::write(folder.join("pom.xml"), pom).map_err(Error::at(folder))?;
    // Two Mavens that download at once can damage their local repository.
    let _lock = cache::lock("maven")?;
    let mut maven = Command::new(if cfg!(windows) { "mvn.cmd" } else { "mvn" });
    maven.current_dir(folder).args(["--batch-mode", "--quiet", "dependency:build-classpath"]);
    maven.args(["-Dmdep.outputFile=classpath.txt", "-DincludeScope=runtime"]);
    if let Err(output) = process::run(&mut maven, "install Maven, or name jars that you have with --classpath")? {
        let cause = output.lines().find_map(|line| Some(line.split_once("[ERROR] ")?.1)).unwrap_or(output.trim());
        let cause = cause.rsplit_once("subject:jar:0: ").map_or(cause, |(_, cause)| cause);
        let cause = printable(cause.trim_end_matches(" -> [Help 1]"));
        let wanted = artifacts.join(" and ");
        return Err(Error::Setup(format!("Maven cannot get {wanted}; check the version and the network ({cause})")));
    }
    fs::read_to_string(folder.join("classpath.txt")).map_err(Error::at(folder))
}

/// Links or copies the jars into `folder`, so that emptying the local repository breaks nothing.
fn keep(classpath: &str, folder: &Path) -> std::io::Result<()> {
    let mut list = String::new();
    for (index, jar) in std::env::split_paths(classpath.trim()).enumerate() {
        let name = format!("{index}-{}", jar.file_name().unwrap_or_default().display());
        fs::hard_link(&jar, folder.join(&name)).or_else(|_| fs::copy(&jar, folder.join(&name)).map(drop))?;
        list += &(name + "\n");
    }
    fs::write(folder.join(LIST), list)
}
