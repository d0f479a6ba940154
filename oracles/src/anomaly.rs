//! The ways in which a subject can be wrong.

use serde::{Deserialize, Serialize};
use std::fmt;

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Anomaly {
    /// No range returned a record.
    Lost,
    /// A record came back more often than it was written.
    Duplicated,
    /// Records came back with other bytes.
    Altered,
    /// A record came back that was never written.
    Invented,
    /// The right records came back in the wrong order.
    Reordered,
    /// The right values came back under the wrong keys.
    WrongKey,
    /// The splits leave bytes out.
    Gap,
    /// The splits cover bytes twice, or run past the end of the file.
    Overlap,
    /// The same range gave different answers.
    Unstable,
    /// The subject reported an error.
    Error,
    /// The subject stopped answering, or never stopped.
    Hang,
    /// The subject panicked, or its process died.
    Crash,
}

impl Anomaly {
    /// Whether other records come back than should, with no error.
    pub fn changes_records(self) -> bool {
        matches!(self, Self::Lost | Self::Duplicated | Self::Altered | Self::Invented)
    }

    /// Whether meeting it costs a timeout or a new process.
    pub fn is_hang_or_crash(self) -> bool {
        matches!(self, Self::Hang | Self::Crash)
    }
}

impl fmt::Display for Anomaly {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Lost => "lost",
            Self::Duplicated => "duplicated",
            Self::Altered => "altered",
            Self::Invented => "invented",
            Self::Reordered => "reordered",
            Self::WrongKey => "wrong-key",
            Self::Gap => "gap",
            Self::Overlap => "overlap",
            Self::Unstable => "unstable",
            Self::Error => "error",
            Self::Hang => "hang",
            Self::Crash => "crash",
        })
    }
}

/// Why a read, or a request for splits, did not finish.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// [`Anomaly::Error`], [`Anomaly::Hang`] or [`Anomaly::Crash`].
    pub anomaly: Anomaly,
    /// The exception's class or the like. Failures are compared by this, since messages vary.
    pub class: String,
    /// The subject's own words, unescaped.
    pub message: String,
}

impl Failure {
    /// The class of the error with which a subject declines a split size.
    pub const DECLINED: &str = "declined size";

    /// A subject's word that it does not take a split size. For any other request that is an error.
    pub fn declined(message: impl Into<String>) -> Self {
        Self::new(Anomaly::Error, Self::DECLINED, message)
    }

    pub fn is_declined(&self) -> bool {
        self.class == Self::DECLINED
    }

    /// A failure of the given kind.
    pub fn new(anomaly: Anomaly, class: impl Into<String>, message: impl Into<String>) -> Self {
        Self { anomaly, class: class.into(), message: message.into() }
    }

    /// The class and the message, cut short, since a message can be a whole stack trace.
    pub fn in_words(&self) -> String {
        const MAX_CHARS: usize = 300;
        let parts: Vec<_> = [&self.class[..], &self.message].into_iter().filter(|part| !part.is_empty()).collect();
        let words = parts.join(": ");
        words.char_indices().nth(MAX_CHARS).map_or(words.clone(), |(end, _)| format!("{}...", &words[..end]))
    }
}
