//! Jars, resolved once through the user's Maven and kept in the cache.

use super::maven_project::Project;
use crate::{Settings, cache};
use splitcheck::Error;
use splitcheck_oracles::text::{printable, slug};
use std::fs;
use std::path::{Path, PathBuf};

/// The jars' names, in class path order.
const LIST: &str = "jars.txt";
const MOVING_VERSIONS: [&str; 3] = ["-SNAPSHOT", ":LATEST", ":RELEASE"];

/// What to ask Maven for. An artifact is `group:name:version`, perhaps with `:classifier`.
#[derive(Default)]
pub(super) struct Wanted<'a> {
    pub artifacts: Vec<String>,
    /// The POM whose versions hold for all that the artifacts need. Without it Maven takes the
    /// version that it meets first, which gives a mix that the engine was never built with.
    pub versions_from: Option<String>,
    /// Groups that the artifacts may not bring with them.
    pub without_groups: &'a [String],
}

/// The jars of `artifacts` and of all that they need, in class path order.
pub(crate) fn resolve(artifacts: &[String], settings: &Settings) -> Result<Vec<PathBuf>, Error> {
    Wanted { artifacts: artifacts.into(), ..Wanted::default() }.resolve(settings)
}

/// The jars of `--packages`. They are resolved apart from the engine, as a job's own are, and
/// bring none of `engine_groups`.
pub(super) fn packages(engine_groups: &[String], settings: &Settings) -> Result<Vec<PathBuf>, Error> {
    let artifacts = crate::packages::coordinates(settings)?;
    Wanted { artifacts, versions_from: None, without_groups: engine_groups }.resolve(settings)
}

impl Wanted<'_> {
    pub fn resolve(&self, settings: &Settings) -> Result<Vec<PathBuf>, Error> {
        let Some(first) = self.artifacts.first() else { return Ok(Vec::new()) };
        let dependencies = self.dependencies()?;
        let name = |project: &Project| {
            let name_and_version = first.split_once(':').map_or("", |(_, rest)| rest);
            format!("{}-{}", slug(name_and_version), cache::digest([&dependencies, &project.identity()]))
        };
        let mut project = Project::find(settings)?;
        // A snapshot may arrive in a folder of its sender's making, and a wrapper or `.mvn` can run
        // anything. What an earlier run got through them is used, since the user asked for that run.
        if settings.named_by_snapshot && cache::existing(&name(&project))?.is_none() {
            project = Project::default();
        }
        if self.artifacts.iter().any(|artifact| MOVING_VERSIONS.iter().any(|version| artifact.contains(version))) {
            // The next `mvn install` changes these jars, so Maven is asked every time.
            return self.fetch(&dependencies, &project);
        }
        let folder = cache::entry(&name(&project), |folder| {
            keep(&self.fetch(&dependencies, &project)?, folder).map_err(Error::at(folder))
        })?;
        let list = fs::read_to_string(folder.join(LIST)).map_err(Error::at(&folder))?;
        Ok(list.lines().map(|name| folder.join(name)).collect())
    }

    /// The elements of a POM that ask for it.
    fn dependencies(&self) -> Result<String, Error> {
        let exclusion = |group| format!("<exclusion><groupId>{group}</groupId><artifactId>*</artifactId></exclusion>");
        let exclusions =
            format!("<exclusions>{}</exclusions>", String::from_iter(self.without_groups.iter().map(exclusion)));
        let direct = self.artifacts.iter().map(|artifact| dependency(artifact, &exclusions));
        let direct = direct.collect::<Result<String, _>>()?;
        let managed = self.versions_from.as_ref().map(|pom| dependency(pom, "<type>pom</type><scope>import</scope>"));
        Ok(format!(
            "<dependencyManagement><dependencies>\n{}</dependencies></dependencyManagement>\n\
             <dependencies>\n{direct}</dependencies>\n",
            managed.transpose()?.unwrap_or_default()
        ))
    }

    /// Returns the jars in Maven's local repository.
    fn fetch(&self, dependencies: &str, project: &Project) -> Result<Vec<PathBuf>, Error> {
        log::info!("fetching {} with Maven", self.artifacts.join(", "));
        let folder = splitcheck::driver::temporary_folder().map_err(Error::at(&std::env::temp_dir()))?;
        let pom = folder.path().join("pom.xml");
        let text = format!(
            "<project>\n<modelVersion>4.0.0</modelVersion>\n\
             <groupId>splitcheck</groupId><artifactId>subject</artifactId><version>0</version>\n\
             {dependencies}{}</project>\n",
            project.repositories
        );
        fs::write(&pom, text).map_err(Error::at(&pom))?;
        // Every scope is taken, since an engine's POM calls `provided` what its own download holds.
        let classpath = project.run("dependency:build-classpath", "mdep.outputFile", &pom, folder.path())?;
        let classpath = classpath.map_err(|cause| {
            let wanted = self.artifacts.join(" and ");
            Error::Setup(format!("Maven cannot get {wanted}; check the version and the network ({cause})"))
        })?;
        Ok(std::env::split_paths(classpath.trim()).collect())
    }
}

/// A `<dependency>` element, which ends with the elements in `more`.
fn dependency(artifact: &str, more: &str) -> Result<String, Error> {
    let plain = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-+".contains(c));
    if !artifact.split(':').all(plain) || artifact.split(':').count() > 4 {
        let artifact = printable(artifact);
        return Err(Error::Setup(format!("{artifact} cannot be a Maven artifact; give a version such as 3.5.0")));
    }
    let parts = ["groupId", "artifactId", "version", "classifier"].iter().zip(artifact.split(':'));
    let elements: String = parts.map(|(element, text)| format!("<{element}>{text}</{element}>")).collect();
    Ok(format!("<dependency>{elements}{more}</dependency>\n"))
}

/// Links or copies the jars into `folder`, so that emptying the local repository breaks nothing.
fn keep(jars: &[PathBuf], folder: &Path) -> std::io::Result<()> {
    let mut list = String::new();
    for (index, jar) in jars.iter().enumerate() {
        // Two groups may use one name.
        let name = format!("{index}-{}", jar.file_name().unwrap_or_default().display());
        fs::hard_link(jar, folder.join(&name)).or_else(|_| fs::copy(jar, folder.join(&name)).map(drop))?;
        list += &(name + "\n");
    }
    fs::write(folder.join(LIST), list)
}
