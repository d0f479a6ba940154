//! The user's Maven project, whose wrapper, settings and repositories say where jars come from.

use crate::{Settings, cache, process};
use splitcheck::Error;
use splitcheck_oracles::text::printable;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const WRAPPER: &str = if cfg!(windows) { "mvnw.cmd" } else { "mvnw" };
const SETTINGS_FOLDER: &str = ".mvn";
const POM: &str = "pom.xml";
/// The elements of a POM that name repositories.
const REPOSITORY_LISTS: [&str; 2] = ["repositories", "pluginRepositories"];
/// Where a cache entry keeps those elements.
const REPOSITORIES: &str = "repositories.xml";

/// The default is no project: the `mvn` on `PATH`, with the user's own settings.
#[derive(Default)]
pub(super) struct Project {
    /// The folder that holds the wrapper or `.mvn`.
    root: Option<PathBuf>,
    /// Its repositories, as elements of a POM.
    pub repositories: String,
}

impl Project {
    /// The project in the subject's folder. Learning its repositories may run its Maven, so for a
    /// subject that only a snapshot names, they are taken from the cache or left out.
    pub fn find(settings: &Settings) -> Result<Self, Error> {
        let given = Path::new(".").join(settings.folder.clone().unwrap_or_default());
        let folder = fs::canonicalize(&given).map_err(Error::at(&given))?;
        // A module belongs to the projects above it. Any other folder above may be someone else's.
        let parents = folder.ancestors().skip(1).take_while(|parent| parent.join(POM).is_file());
        let modules: Vec<_> = [folder.as_path()].into_iter().chain(parents).collect();
        let root =
            modules.iter().find(|module| module.join(WRAPPER).is_file() || module.join(SETTINGS_FOLDER).is_dir());
        let project = Self { root: root.map(PathBuf::from), repositories: String::new() };

        let poms: Vec<_> =
            modules.iter().filter_map(|module| Some((module.join(POM), text(&module.join(POM))?))).collect();
        let may_name_repositories =
            |pom: &str| REPOSITORY_LISTS.iter().chain(&["parent"]).any(|element| pom.contains(&format!("<{element}")));
        let Some((nearest, _)) = poms.first().filter(|(_, pom)| may_name_repositories(pom)) else { return Ok(project) };
        let name = format!("project-{}", cache::digest([format!("{poms:?}"), project.identity()]));
        let entry = match settings.named_by_snapshot {
            true => cache::existing(&name)?,
            false => Some(cache::entry(&name, |entry| project.save_repositories(nearest, entry))?),
        };
        Ok(Self {
            repositories: entry.and_then(|entry| text(&entry.join(REPOSITORIES))).unwrap_or_default(),
            ..project
        })
    }

    /// All that may change which jars it gets, so that one project's never serve another.
    pub fn identity(&self) -> String {
        let Some(root) = &self.root else { return self.repositories.clone() };
        let folders = [root.join(SETTINGS_FOLDER), root.join(SETTINGS_FOLDER).join("wrapper")];
        let files = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        // The wrapper downloads a jar to there, which must not count as a change.
        let is_setting =
            |path: &PathBuf| path.extension().is_some_and(|end| end == "config" || end == "xml" || end == "properties");
        let mut files: Vec<_> = files.filter(is_setting).chain([root.join(WRAPPER)]).collect();
        files.sort();
        format!("{:?} {}", Vec::from_iter(files.iter().map(|path| (path, text(path)))), self.repositories)
    }

    /// Runs a goal on `pom`, and returns what the goal wrote to the file that `output_property`
    /// names, or else Maven's complaint. `scratch` is a folder for that file.
    pub fn run(
        &self,
        goal: &str,
        output_property: &str,
        pom: &Path,
        scratch: &Path,
    ) -> Result<Result<String, String>, Error> {
        let mut maven = match self.root.as_ref().map(|root| root.join(WRAPPER)).filter(|wrapper| wrapper.is_file()) {
            Some(wrapper) if cfg!(windows) => Command::new(wrapper),
            Some(wrapper) => {
                // A checkout often loses the wrapper's permission to run.
                let mut shell = Command::new("sh");
                shell.arg(wrapper);
                shell
            }
            None => Command::new(if cfg!(windows) { "mvn.cmd" } else { "mvn" }),
        };
        // Left to itself, Maven would obey any `.mvn` in the folders above the POM.
        let base = self.root.as_deref().unwrap_or(scratch);
        maven.current_dir(base).env("MAVEN_BASEDIR", base);
        let output = scratch.join("output.txt");
        maven.args(["--batch-mode", "--quiet", "--non-recursive", "--file"]).arg(pom).arg(goal);
        maven.arg(format!("-D{output_property}={}", output.display()));
        // Two Mavens that download at once can damage their local repository.
        let _lock = cache::lock("maven")?;
        Ok(match process::run(&mut maven, "install Maven, or name jars that you have with --classpath")? {
            Ok(_) => Ok(fs::read_to_string(&output).map_err(Error::at(&output))?),
            Err(said) => Err(complaint(&said)),
        })
    }

    /// Only Maven can tell what a POM inherits, and what its properties and profiles come to.
    fn save_repositories(&self, pom: &Path, entry: &Path) -> Result<(), Error> {
        // The whole POM is not kept, since its properties may hold secrets.
        let scratch = splitcheck::driver::temporary_folder().map_err(Error::at(&std::env::temp_dir()))?;
        let effective = self.run("help:effective-pom", "output", pom, scratch.path())?.map_err(|cause| {
            let pom = printable(&pom.to_string_lossy());
            Error::Setup(format!("Maven cannot read the repositories of {pom}; mend it, or run elsewhere ({cause})"))
        })?;
        // Maven indents the project's own elements by two spaces, and a profile's by more.
        let element = |name: &str| {
            let (start, end) = (format!("\n  <{name}>"), format!("\n  </{name}>"));
            Some(format!("{start}{}{end}\n", effective.split_once(&start)?.1.split_once(&end)?.0))
        };
        let repositories: String = REPOSITORY_LISTS.into_iter().filter_map(element).collect();
        fs::write(entry.join(REPOSITORIES), repositories).map_err(Error::at(entry))
    }
}

fn text(path: &Path) -> Option<String> {
    fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into())
}

/// The line of Maven's output that gives the cause.
fn complaint(said: &str) -> String {
    let mut errors =
        said.lines().filter_map(|line| Some(line.rsplit_once("[ERROR] ").or(line.split_once("[FATAL] "))?.1));
    let cause = errors.find(|error| !error.starts_with("Some problems were encountered")).unwrap_or(said.trim());
    let cause = cause.rsplit_once("subject:jar:0: ").map_or(cause, |(_, cause)| cause);
    printable(cause.trim_end_matches(" -> [Help 1]"))
}
