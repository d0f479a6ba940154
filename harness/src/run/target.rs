//! A subject's readers, and what they are asked to do.

use crate::error::Error;
use crate::subject::{Amendment, Subject};
use crate::sweep::Request;

/// A row's order has one byte for its reader.
const MAX_READERS: usize = 256;

/// A subject and what it is asked to do.
#[derive(Clone)]
pub struct Target {
    /// Its readers, which share one name. Never empty.
    pub readers: Vec<Subject>,
    /// What it reads.
    pub request: Request,
    /// The arguments that open it on a command line, quoted for a shell. Empty if its name is enough.
    pub arguments: String,
    /// What follows its name in the names of its snapshots, where several subjects may share that name.
    pub qualifier: String,
    /// The flag of `replay` that writes a reproduction which needs no splitcheck, if it has one.
    pub emit_flag: Option<&'static str>,
}

impl Target {
    /// One that is opened by its name alone. Each reader brings its variants, under its declaration with `amendment` laid over it.
    pub fn new(readers: Vec<Subject>, amendment: &Amendment, request: Request) -> Result<Self, Error> {
        let declared = readers.into_iter().map(|reader| reader.declared(amendment)).collect::<Result<Vec<_>, _>>()?;
        let readers = declared.concat();
        match readers.len() {
            1..=MAX_READERS => {
                Ok(Self { readers, request, arguments: String::new(), qualifier: String::new(), emit_flag: None })
            }
            count => Err(Error::Setup(format!("a subject has 1 to {MAX_READERS} readers and variants, not {count}"))),
        }
    }

    /// The subject's name.
    pub fn name(&self) -> &str {
        &self.readers[0].name
    }

    /// Whether one of its readers has this name.
    pub fn has_reader(&self, name: &str) -> bool {
        self.readers.iter().any(|reader| reader.reader_name == name)
    }

    /// Gives it the name that the user knows it by.
    pub fn rename(&mut self, name: &str) {
        self.readers.iter_mut().for_each(|reader| reader.name = name.into());
    }
}
