//! Inputs that cross a format's features. A format lists its features as a [`Menu`], and this module does the rest.
//!
//! The default seed gives a small sample that keeps every pair of features, and then an input for each pair in
//! each order under each terminator. Other seeds draw deeper combinations.

mod choose;
#[cfg(test)]
mod tests;
mod write;

use super::DEFAULT_SEED;
use crate::{Format, Input, Random, Sampling};

/// The name of the crossed case, in each corpus that has one.
pub(crate) const NAME: &str = "crossed";

/// The features of one corpus.
pub(crate) struct Menu {
    pub format: Format,
    pub file_name: &'static str,
    /// The template of a line that has no feature.
    pub plain: &'static [u8],
    /// Each input has one terminator, and the first of them is the plainest. Lines that come
    /// before all others do so in the order of this list.
    pub items: &'static [Item],
}

/// One feature that an input can switch on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub effect: Effect,
    /// The option that announces it, and its value.
    pub option: Option<(&'static str, &'static str)>,
    /// Whether sound readers may lack or refuse it. Such a reader must still meet every pair of the others.
    pub is_rare: bool,
}

/// What a feature does to an input.
///
/// In a template, `%` stands for the line's number and `@` for a word of its own. `$` is the terminator,
/// `(` is the terminator without its last byte, and `)` is the terminator without its first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// What ends each line.
    Terminator(&'static str),
    /// A line that is a record.
    Record(&'static [u8]),
    /// A record with a terminator of its own.
    EndedBy(&'static [u8], &'static str),
    /// A line among the records that is none.
    Ignored(&'static [u8]),
    /// A line before all of those, which is no record.
    Opening(&'static [u8]),
    /// The same after them.
    Closing(&'static [u8]),
    /// A byte order mark comes first.
    Bom,
    /// The last line has no terminator.
    Unterminated,
    /// Each line loses its first field.
    OneColumn,
    /// The file is in UTF-16LE.
    Utf16,
}

impl Item {
    pub const fn common(effect: Effect) -> Self {
        Self { effect, option: None, is_rare: false }
    }

    pub const fn rare(effect: Effect) -> Self {
        Self { is_rare: true, ..Self::common(effect) }
    }

    pub const fn with_option(self, key: &'static str, value: &'static str) -> Self {
        Self { option: Some((key, value)), ..self }
    }

    fn is_terminator(&self) -> bool {
        matches!(self.effect, Effect::Terminator(_))
    }

    /// Whether it is a line that can stand anywhere, as opposed to a property of the whole file.
    fn is_line(&self) -> bool {
        matches!(self.effect, Effect::Record(_) | Effect::EndedBy(..) | Effect::Ignored(_))
    }
}

/// The features of one input, as indices of a menu's items. Exactly one is a terminator.
/// Those that are lines come in this order.
type Combination = Vec<usize>;

impl Menu {
    pub fn inputs(&self, random: &mut Random) -> Vec<Input> {
        let (core, further) = match random.seed() {
            DEFAULT_SEED => (choose::covering_sample(self), choose::every_pair(self)),
            _ => choose::deeper(self, random),
        };
        let core = core.into_iter().map(|combination| (combination, Sampling::Core));
        let all = core.chain(further.into_iter().map(|combination| (combination, Sampling::Further)));
        all.map(|(combination, sampling)| Input { sampling, ..write::input(self, &combination, random) }).collect()
    }

    fn indices(&self, is_wanted: impl Fn(&Item) -> bool) -> Vec<usize> {
        (0..self.items.len()).filter(|index| is_wanted(&self.items[*index])).collect()
    }
}
