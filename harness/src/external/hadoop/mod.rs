//! `hadoop[:VERSION]`: real Hadoop's stock InputFormats, or the user's own.

mod install;
mod junit;
mod readers;
mod stock;
mod writer;

use super::adapter::Greeting;
use super::remote::Remote;
use crate::{Declaration, Error, Settings, Subject};
use install::Installation;
use readers::Readers;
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
    let readers = Readers::new(spec, settings, {
        let hadoop = Arc::clone(&hadoop);
        move || hadoop.command(&[])
    });
    let greeting = readers.pool.greeting()?;
    let declaration = greeting.declaration(spec)?;
    Ok(match &settings.input_format {
        Some(class) => vec![users_class(class, &readers, &greeting, declaration, settings)],
        None => stock::subjects(&hadoop, &readers, &declaration, settings),
    })
}

/// A class that may parse, filter or transform, so it has no dialect, even if it is a stock one.
fn users_class(
    class: &str,
    readers: &Readers,
    greeting: &Greeting,
    declaration: Declaration,
    settings: &Settings,
) -> Subject {
    let declaration = Declaration { corpora: Some(Vec::new()), ..declaration };
    let subject = |class: &str| readers.subject(class, declaration.clone());
    Subject {
        input_format: Some(InputFormat { class: class.into(), mapred: greeting.mapred }),
        parent: greeting.extends.as_deref().map(|parent| Arc::new(subject(parent))),
        writer: settings
            .output_format
            .as_ref()
            .map(|class| writer::new(class, Remote::new(&readers.pool, ""), &settings.defines)),
        ..subject(class)
    }
}
