//! What an adapter declares about itself, and the subject that this makes.

use super::pool::Pool;
use super::process;
use super::remote::{Remote, WholeJobs};
use crate::subject::{Amendment, Reach};
use crate::{Declaration, Error, Pace, Settings, Splitter, Subject};
use serde::Deserialize;
use splitcheck_oracles::text::printable;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The JSON that follows the greeting: a declaration, and how to talk to the readers that it is about.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Greeting {
    pub reads: Reads,
    /// The adapter's reader that the declared one is built on.
    pub extends: Option<String>,
    /// From the Hadoop adapter alone: whether the user's class is of the old API.
    pub mapred: bool,
    /// Its readers by name, if it has several. Each has these keys, but for those that it gives itself.
    readers: BTreeMap<String, Amendment>,
    #[serde(flatten)]
    declaration: Amendment,
}

/// Which requests an adapter answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Reads {
    #[default]
    Ranges,
    Splits,
    Jobs,
}

impl Greeting {
    pub fn declaration(&self, name: &str) -> Result<Declaration, Error> {
        Declaration::default().amended(&self.declaration).map_err(|cause| wrongly(name, &cause))
    }
}

fn wrongly(name: &str, cause: &str) -> Error {
    Error::Setup(printable(&format!("{name} is declared wrongly: {cause}")))
}

/// The subject that reads through `remote` as declared. It is named after the pool.
pub(super) fn subject(mut remote: Remote, reads: Reads, mut declaration: Declaration) -> Subject {
    remote.whole_jobs = reads == Reads::Jobs;
    declaration.pace.get_or_insert(if remote.whole_jobs { Pace::Engine } else { Pace::Adapter });
    declaration.injectable.get_or_insert(false);
    let splitter: Option<Arc<dyn Splitter>> = match reads {
        Reads::Ranges => None,
        Reads::Splits => Some(Arc::new(remote.clone())),
        Reads::Jobs => Some(Arc::new(WholeJobs)),
    };
    let plain = Subject::new(remote.pool.name(), remote.clone());
    Subject { reader_name: remote.reader, splitter, declaration, whole_jobs: remote.whole_jobs, ..plain }
}

/// The readers of `adapter:COMMAND`.
pub(super) fn open(spec: &str, command: &str, settings: &Settings) -> Result<Vec<Subject>, Error> {
    let (words, launch) = (process::words(command)?, settings.clone());
    let pool = Pool::new(spec, settings, Pace::Adapter, move || {
        let mut command = process::command(&words[0], &launch);
        command.args(&words[1..]);
        Ok(command)
    });
    let shared = pool.greeting()?;
    let reader = |(name, own): (&String, &Amendment)| {
        let greeting = Greeting::deserialize(own).map_err(|cause| wrongly(spec, &format!("{name}: {cause}")))?;
        let reads = if own.contains_key("reads") { greeting.reads } else { shared.reads };
        let declaration =
            shared.declaration(spec)?.amended(&greeting.declaration).map_err(|cause| wrongly(spec, &cause))?;
        let parent = greeting.extends.as_ref().or(shared.extends.as_ref()).map(|parent| {
            Arc::new(subject(Remote::new(&pool, parent), reads, Declaration { dialect: None, ..declaration.clone() }))
        });
        // Of several readers, each that names corpora is given no others.
        let reach = if own.contains_key("corpora") { Reach::OwnFormats } else { Reach::Anything };
        Ok(Subject { parent, reach, ..subject(Remote::new(&pool, name), reads, declaration) })
    };
    let readers: Vec<_> = match shared.readers.is_empty() {
        true => vec![reader((&String::new(), &Amendment::new()))?],
        false => shared.readers.iter().map(reader).collect::<Result<_, Error>>()?,
    };
    let slowest = readers.iter().map(Subject::pace).max_by_key(|pace| pace.budget().timeout);
    pool.timeouts.set_pace(slowest.expect("there is a reader"));
    Ok(readers)
}
