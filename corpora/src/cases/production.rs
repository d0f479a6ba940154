//! Cases at the sizes of real buffers, batches and splits, for any format of lines.
//!
//! Most repeat one unit, so that a snapshot holds them in a few bytes, and so that what a reader should
//! return follows from what it returns for a few units.

use crate::cases::Generator;
use crate::{Input, Sampling};
use splitcheck_oracles::Plan;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;
/// Every power of two from here on is a multiple of it.
const PAGE: usize = 4 * KIB;
/// Of an ordinary record. It is a prime, so that no round size ends between two.
const WIDTH: usize = 499;
const BATCHES: [usize; 12] = [100, 256, 512, 1000, 1024, 2048, 4096, 8192, 10_000, 16_384, 32_768, 65_536];
/// The batches and buffers that a slow subject meets too.
const USUAL_SIZES: [usize; 3] = [2048, 8192, MIB];

/// How a corpus writes its lines.
pub(crate) trait LineStyle {
    /// What comes before a record's free text, and what follows it, with the terminator.
    const FRAME: (&str, &str);
    const TERMINATOR: &str;
    /// A short record with each thing that a buffer's edge can tear: a character, a terminator, a quote.
    const DELICATE: &str;
    /// The offsets in that record at which an edge tears each of them.
    const TEARS: &[usize];

    fn input(bytes: Vec<u8>) -> Input;
}

pub(crate) const fn small_buffers<S: LineStyle>() -> Generator {
    let about = "each delicate byte at the edge of any buffer of up to 64 KiB";
    Generator::large("small-buffers", about, |_| any_buffer::<S>(S::DELICATE, 64 * KIB))
}

pub(crate) const fn large_buffers<S: LineStyle>() -> Generator {
    Generator::large("large-buffers", "the same for any buffer of up to 1 MiB", |_| any_buffer::<S>(S::DELICATE, MIB))
}

pub(crate) const fn round_buffers<S: LineStyle>() -> Generator {
    Generator::large("round-buffers", "the same for each power of two from 4 KiB to 8 MiB", |_| {
        S::TEARS.iter().map(|tear| torn_at_each_page::<S>(*tear)).collect()
    })
}

pub(crate) const fn round_batches<S: LineStyle>() -> Generator {
    Generator::large("round-batches", "ranges of 100 to 65,536 records, and of one more", |_| {
        BATCHES.map(|count| of_size(count, batch::<S>(count))).into()
    })
}

pub(crate) const fn round_ranges<S: LineStyle>() -> Generator {
    Generator::large("round-ranges", "ranges of 4 KiB to 8 MiB, and of a byte more", |_| {
        round_sizes().map(|size| of_size(size, range::<S>(size))).collect()
    })
}

pub(crate) const fn round_records<S: LineStyle>() -> Generator {
    Generator::large("round-records", "records of those lengths", |_| {
        round_sizes().map(|size| of_size(size, long_records::<S>(size))).collect()
    })
}

pub(crate) const fn round_files<S: LineStyle>() -> Generator {
    Generator::large("round-files", "files that end at a buffer's edge, with a last terminator and without", |_| {
        // Every power of two divides the largest.
        let sizes = round_sizes().filter(|size| *size <= MIB).chain([8 * MIB]);
        sizes.flat_map(|size| ["", S::TERMINATOR].map(|missing| of_size(size, file::<S>(size, missing)))).collect()
    })
}

fn of_size(size: usize, input: Input) -> Input {
    if USUAL_SIZES.contains(&size) { input } else { Input { sampling: Sampling::AimedFurther, ..input } }
}

/// The powers of two and of ten from a page to 8 MiB, ascending.
pub(crate) fn round_sizes() -> impl Iterator<Item = usize> {
    let mut sizes = Vec::from_iter((12..=23).map(|power| 1 << power).chain([10_000, 100_000, 1_000_000]));
    sizes.sort_unstable();
    sizes.into_iter()
}

/// A record of exactly `length` bytes, its frame included.
fn record<S: LineStyle>(letter: char, length: usize) -> String {
    let (before, after) = S::FRAME;
    [before, &letter.to_string().repeat(length - before.len() - after.len()), after].concat()
}

fn shortest<S: LineStyle>() -> usize {
    S::FRAME.0.len() + 1 + S::FRAME.1.len()
}

/// The plan with these cuts in `text`.
pub(crate) fn cut_at(text: &str, cuts: &[usize]) -> Plan {
    Plan::Bounds([&[0], cuts, &[text.len()]].concat().into_iter().map(|bound| bound as u64).collect())
}

fn aimed<S: LineStyle>(text: String, plans: impl IntoIterator<Item = Plan>) -> Input {
    S::input(text.into_bytes()).aimed_at(plans)
}

/// One input for each byte of `unit`, each with a first record that is a byte longer and a cut that is a byte
/// further into a unit. Whatever a buffer's size, each byte then comes at its edge once, counted from the
/// file's start, and once counted from the range's.
pub(crate) fn any_buffer<S: LineStyle>(unit: &str, largest: usize) -> Vec<Input> {
    let shifted = |shift: usize| {
        let first = record::<S>('h', shortest::<S>() + shift);
        let text = first.clone() + &unit.repeat(largest / unit.len() + 16);
        let plan = cut_at(&text, &[first.len() + unit.len() + shift]);
        aimed::<S>(text, [plan])
    };
    (0..unit.len()).map(shifted).collect()
}

/// Every multiple of a page falls `tear` bytes into a delicate record.
fn torn_at_each_page<S: LineStyle>(tear: usize) -> Input {
    let unit = S::DELICATE.to_string() + &record::<S>('x', PAGE - S::DELICATE.len());
    let text = record::<S>('h', PAGE - tear) + &unit.repeat(8 * MIB / PAGE + 3);
    // Readers seek to their range's start, or to the byte before it.
    let plans = [PAGE, PAGE + 1].map(|cut| cut_at(&text, &[cut]));
    aimed::<S>(text, plans)
}

/// Cuts inside records leave a known number of them between two, whichever end of a record decides its owner.
pub(crate) fn batch<S: LineStyle>(count: usize) -> Input {
    let width = shortest::<S>() + 1;
    let unit = String::from_iter(['a', 'b', 'c'].map(|letter| record::<S>(letter, width)));
    let mut text = unit.repeat(count / 3 + 3);
    text.truncate((count + 4) * width);
    let inside = |record: usize| record * width + 1;
    let plans = [&[inside(1), inside(count + 1)][..], &[inside(1), inside(count + 2)], &[inside(3)]];
    let plans = plans.map(|cuts| cut_at(&text, cuts));
    aimed::<S>(text, plans.into_iter().chain([Plan::Size((count * width) as u64)]))
}

/// Its last ranges have round lengths too, for a reader that seeks to its start or to the byte before.
fn file<S: LineStyle>(length: usize, missing: &str) -> Input {
    let count = length / WIDTH - 1;
    let mut text = record::<S>('h', length + missing.len() - count * WIDTH) + &record::<S>('x', WIDTH).repeat(count);
    text.truncate(length);
    let tails = [length / 2, length / 10].into_iter().filter(|_| length <= MIB).flat_map(|tail| [tail, tail - 1]);
    let plans = Vec::from_iter(tails.chain([3 * WIDTH]).map(|tail| cut_at(&text, &[length - tail])));
    aimed::<S>(text, plans)
}

fn range<S: LineStyle>(length: usize) -> Input {
    let text = record::<S>('x', WIDTH).repeat(length / WIDTH + 8);
    let plans = [cut_at(&text, &[length]), cut_at(&text, &[length + 1]), Plan::Size(length as u64)];
    aimed::<S>(text, plans)
}

/// Each long record is finished by a range that holds only its first bytes, and skipped by the next.
fn long_records<S: LineStyle>(length: usize) -> Input {
    let short = record::<S>('s', shortest::<S>() + 4);
    // The second fills a buffer with its text alone. Of the largest sizes, that one must do.
    let lengths = [length, length + S::FRAME.1.len()];
    let (mut text, mut plans) = (short.clone(), Vec::new());
    for length in &lengths[usize::from(length > MIB)..] {
        plans.push(text.len() + 2);
        text += &(record::<S>('x', *length) + &short);
    }
    if plans.len() > 1 || length == 8 * MIB {
        // So that one long record is the file's last.
        text.truncate(text.len() - short.len());
    }
    let plans = Vec::from_iter(plans.into_iter().map(|cut| cut_at(&text, &[cut])));
    aimed::<S>(text, plans)
}
