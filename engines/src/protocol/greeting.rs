//! What an adapter says about itself: a declaration for each reader, and how to talk to that reader.

use indexmap::IndexMap;
use serde::Deserialize;
use splitcheck::driver::Amendment;
use splitcheck::{Declaration, Error, Feature, Pace, Scope};
use splitcheck_oracles::text::printable;

pub(super) struct Declared {
    pub name: String,
    pub keys: ProtocolKeys,
    pub declaration: Declaration,
}

/// The keys that concern the protocol. `docs/adapters.md` describes each.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct ProtocolKeys {
    pub reads: Reads,
    pub extends: Option<String>,
    pub confirms_by_jobs: bool,
    pub packages: Vec<String>,
    pub needs_libraries_for: Vec<Feature>,
    pub template: serde_json::Value,
    #[serde(flatten)]
    declaration: Amendment,
}

/// Which requests a reader answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Reads {
    #[default]
    Ranges,
    Splits,
    Jobs,
    Decoded,
}

#[derive(Deserialize)]
struct Greeting {
    /// Each reader has the shared keys, but for those that it gives itself.
    #[serde(default)]
    readers: IndexMap<String, Amendment>,
    #[serde(flatten)]
    shared: Amendment,
}

/// The readers of the adapter `subject`, in the order of its greeting.
pub(super) fn readers(subject: &str, json: &[u8]) -> Result<Vec<Declared>, Error> {
    let wrongly = |cause: String| Error::Setup(printable(&format!("{subject} is declared wrongly: {cause}")));
    let Greeting { mut readers, shared } = serde_json::from_slice(json).map_err(|cause| wrongly(cause.to_string()))?;
    if readers.is_empty() {
        readers.insert(String::new(), Amendment::new());
    }
    let reader = |(name, own): (String, Amendment)| {
        // Of several readers, each that names corpora is given no others.
        let scope = own.contains_key("corpora").then_some(Scope::OwnFormats);
        let all = Amendment::from_iter(shared.clone().into_iter().chain(own));
        let keys = ProtocolKeys::deserialize(all).map_err(|cause| cause.to_string())?;
        let declaration = Declaration { scope, ..Declaration::default() }.amended(&keys.declaration)?;
        Ok(Declared { name, keys, declaration })
    };
    readers.into_iter().map(reader).collect::<Result<_, _>>().map_err(wrongly)
}

impl Declared {
    pub fn pace(&self) -> Pace {
        self.declaration.pace.unwrap_or(self.keys.reads.pace())
    }
}

impl Reads {
    fn pace(self) -> Pace {
        if self == Self::Jobs { Pace::Engine } else { Pace::Adapter }
    }

    pub fn with_defaults(self, mut declaration: Declaration) -> Declaration {
        declaration.pace.get_or_insert(self.pace());
        declaration.injectable.get_or_insert(false);
        declaration
    }
}
