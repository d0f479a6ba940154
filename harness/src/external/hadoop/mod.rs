//! `hadoop[:VERSION]`: real Hadoop's stock InputFormats, or the user's own.

mod install;
mod junit;
mod stock;
mod writer;

use super::adapter::Declaration;
use super::pool::Pool;
use super::remote::Remote;
use crate::{Error, Pace, Settings, Subject};
use install::Installation;
use std::sync::Arc;

/// A class, as a test that runs it must know it.
#[derive(Clone)]
pub(crate) struct InputFormat {
    class: String,
    /// Whether it is of the old API.
    mapred: bool,
}

impl InputFormat {
    /// What else must be set for `key` to give splits of `size`.
    pub fn setting_beside(&self, key: &str, size: u64, input_bytes: u64) -> Option<String> {
        // The old API's size is the larger of the minimum and the input's share for each map.
        (self.mapred && key == stock::MIN_SIZE).then(|| format!("mapreduce.job.maps={}", input_bytes.div_ceil(size)))
    }
}

pub(super) fn open(spec: &str, version: Option<&str>, settings: &Settings) -> Result<Vec<Subject>, Error> {
    if settings.output_format.is_some() && settings.input_format.is_none() {
        return Err(Error::Setup("--output-format needs --input-format, the class that reads what it writes".into()));
    }
    let hadoop = Arc::new(Installation::find(version, settings)?);
    let pool = Pool::new(spec, settings, Pace::Adapter, {
        let hadoop = Arc::clone(&hadoop);
        move || hadoop.command(&[])
    });
    let declaration = pool.declaration()?;
    Ok(match &settings.input_format {
        Some(class) => vec![users_class(class, &pool, &declaration, settings)],
        None => stock::subjects(&hadoop, &pool, &declaration, settings),
    })
}

/// A class that may parse, filter or transform, so it has no dialect, even if it is a stock one.
fn users_class(class: &str, pool: &Arc<Pool>, declaration: &Declaration, settings: &Settings) -> Subject {
    let subject = |class: &str| Subject { corpora: Vec::new(), ..declaration.subject(Remote::new(pool, class)) };
    Subject {
        input_format: Some(InputFormat { class: class.into(), mapred: declaration.mapred }),
        parent: declaration.extends.as_deref().map(|parent| Arc::new(subject(parent))),
        writer: settings
            .output_format
            .as_ref()
            .map(|class| writer::new(class, Remote::new(pool, ""), &settings.defines)),
        ..subject(class)
    }
}
