//! `--storage gcs`: a JVM subject reads through the real Cloud Storage connector, from a loopback
//! server of ours. `Gcs.java` is the other half, and holds the connector's settings.

mod server;
mod stored;

use crate::Settings;
use crate::jvm::maven;
use crate::protocol::Remote;
use server::Server;
use splitcheck::{Declaration, Error, Pace};
use splitcheck_oracles::text::printable;
use std::ffi::OsString;
use std::process::Command;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;
use stored::{Meter, Stored};

pub(super) const SOURCE: &str = include_str!("Gcs.java");
const CONNECTOR: &str = "com.google.cloud.bigdataoss:gcs-connector:4.0.4:shaded";
/// The connector's default comes first.
const MODES: [&str; 4] = ["AUTO", "SEQUENTIAL", "RANDOM", "AUTO_RANDOM"];
/// The connector looks for each of its settings under these.
const PREFIXES: [&str; 2] = ["fs.gs.", "google.cloud."];
/// The connector takes seconds to load, and sleeps before it tries again.
pub(super) const TIMEOUT: Duration = Duration::from_secs(20);

/// What `--storage gcs[:MODE][,drop][,replace]` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Wanted {
    mode: &'static str,
    /// Whether every read meets a dropped connection, not just a few.
    drops_all: bool,
    /// Whether the object is replaced once its first split has been read.
    replaces: bool,
}

/// The storage that one engine's readers share.
#[derive(Clone)]
pub(super) struct Storage {
    wanted: Wanted,
    server: &'static Server,
    meter: Arc<Mutex<Meter>>,
}

impl Storage {
    pub fn of(settings: &Settings) -> Result<Option<Self>, Error> {
        Wanted::of(settings)?.map(|wanted| Ok(Self { wanted, server: server()?, meter: Arc::default() })).transpose()
    }

    pub fn under(&self, remote: Remote) -> Stored {
        Stored { storage: self.clone(), remote }
    }

    /// A read now costs milliseconds, and how many bytes it returns is the connector's choice.
    pub fn slowed(&self, declaration: Declaration) -> Declaration {
        Declaration { pace: declaration.pace.max(Some(Pace::Engine)), injectable: Some(false), ..declaration }
    }
}

impl Wanted {
    fn of(settings: &Settings) -> Result<Option<Self>, Error> {
        let Some(text) = &settings.storage else { return Ok(None) };
        let storage = Self::parse(text).ok_or_else(|| {
            let (text, modes) = (printable(text), MODES.join(", "));
            Error::Setup(format!("--storage {text} is not gcs[:MODE][,drop][,replace], where MODE is one of {modes}"))
        })?;
        match settings.defines.keys().find(|key| PREFIXES.iter().any(|prefix| key.contains(prefix))) {
            None => Ok(Some(storage)),
            Some(key) => Err(Error::Setup(format!(
                "-D {} cannot go with --storage gcs: splitcheck makes all the connector's settings, to keep it on loopback",
                printable(key)
            ))),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split(',');
        let mode = match parts.next()?.strip_prefix("gcs")? {
            "" => MODES[0],
            rest => MODES.into_iter().find(|mode| rest.eq_ignore_ascii_case(&format!(":{mode}")))?,
        };
        parts.try_fold(Self { mode, drops_all: false, replaces: false }, |storage, part| match part {
            "drop" => Some(Self { drops_all: true, ..storage }),
            "replace" => Some(Self { replaces: true, ..storage }),
            _ => None,
        })
    }
}

/// Tells an adapter's JVM whether to use the connector, and where that and the server are.
pub(super) fn prepare(java: &mut Command, settings: &Settings) -> Result<(), Error> {
    const VARIABLE: &str = "SPLITCHECK_GCS";
    java.env_remove(VARIABLE);
    if let Some(Storage { wanted, server, .. }) = Storage::of(settings)? {
        let mut setup = OsString::from(format!("{} {} {} ", server.port, server.bucket(), wanted.mode));
        setup.push(&maven::resolve(&[CONNECTOR.into()], settings)?[0]);
        // Without this a proxy that the user gives to every JVM could be used for loopback too.
        java.env(VARIABLE, setup).args(["-Dhttp.nonProxyHosts=127.*", "-DsocksNonProxyHosts=127.*"]);
    }
    Ok(())
}

fn server() -> Result<&'static Server, Error> {
    static SERVER: LazyLock<std::io::Result<Server>> = LazyLock::new(Server::start);
    SERVER.as_ref().map_err(|cause| Error::Setup(format!("--storage gcs cannot listen on 127.0.0.1: {cause}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn storage(text: &str, key: &str) -> Result<Option<Wanted>, Error> {
        let defines = [(key.into(), "127.0.0.1".into())].into();
        Wanted::of(&Settings { storage: Some(text.into()), defines, ..Settings::default() })
    }

    #[test]
    fn reads_the_mode_and_the_faults() {
        assert_eq!(storage("gcs", "a").unwrap(), Some(Wanted { mode: "AUTO", drops_all: false, replaces: false }));
        let all = Wanted { mode: "AUTO_RANDOM", drops_all: true, replaces: true };
        assert_eq!(storage("gcs:auto_random,replace,drop", "a").unwrap(), Some(all));
        for wrong in ["", "s3", "gcs:", "gcsRANDOM", "gcs:FAST", "gcs,", "gcs:RANDOM,slow"] {
            assert!(storage(wrong, "a").unwrap_err().to_string().contains("MODE is one of"), "{wrong}");
        }
    }

    #[test]
    fn refuses_every_setting_of_the_connector() {
        let keys = "fs.gs.auth.type fs.gs.storage.root.url fs.gs.proxy.address fs.gs.client.type fs.gs.metrics.sink \
                    google.cloud.auth.type spark.hadoop.fs.gs.storage.root.url";
        for key in keys.split_whitespace() {
            assert!(storage("gcs", key).unwrap_err().to_string().starts_with(&format!("-D {key} cannot")));
        }
    }
}
