//! Sizes, seeds, durations and the like, as people type them.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use splitcheck::oracles::Shard;
use std::ops::Range;
use std::time::Duration;

/// `2749`, `64k`, `128M`, `128MB` or `1GiB`. The units are powers of 1024, as in Hadoop.
pub fn size(text: &str) -> Result<u64, String> {
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit = unit.trim().to_uppercase();
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|prefix| ["", "B", "IB"].iter().any(|tail| unit == format!("{prefix}{tail}")));
    let bytes = digits.parse::<u64>().ok().zip(power).and_then(|(number, power)| number.checked_mul(1 << (10 * power)));
    bytes
        .filter(|bytes| (1..=i64::MAX as u64).contains(bytes))
        .ok_or_else(|| format!("{text:?} is not a size of at least one byte, such as 2749 or 128M"))
}

/// `A..B` stops before B, and `A..=B` takes it in.
pub fn seeds(text: &str) -> Result<Range<u64>, String> {
    let bounds = text.split_once("..").and_then(|(start, end)| {
        let end = end
            .strip_prefix('=')
            .map_or(end.trim().parse().ok(), |last| last.trim().parse::<u64>().ok()?.checked_add(1));
        Some(start.trim().parse().ok()?..end?)
    });
    bounds
        .filter(|seeds| !seeds.is_empty())
        .ok_or_else(|| format!("{text:?} is not a range of seeds such as 0..50, which stops before 50"))
}

pub fn seed(text: &str) -> Result<u64, String> {
    text.parse()
        .ok()
        .filter(|seed| *seed < u64::MAX)
        .ok_or_else(|| format!("{text:?} is not a seed, which is a whole number"))
}

/// `10m`, `500ms`, or a number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    let sensible = |duration: &Duration| !duration.is_zero() && duration.as_secs() < 1 << 32;
    duration.filter(sensible).ok_or_else(|| format!("{text:?} is not a time such as 30s or 10m"))
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let shard = text
        .split_once('/')
        .and_then(|(index, count)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? }));
    shard
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or_else(|| format!("{text:?} is not a shard K/N with K from 1 to N"))
}

pub fn define(text: &str) -> Result<(String, String), String> {
    let pair = text.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    pair.map(|(key, value)| (key.trim().into(), value.into())).ok_or_else(|| format!("{text:?} is not key=value"))
}

/// `KEY=VALUE`. The value is JSON or TOML, in which words need no quotes: `4096`, `never`, `[bom, utf-16]`.
pub fn declaration(text: &str) -> Result<(String, serde_json::Value), String> {
    fn value(text: &str) -> serde_json::Value {
        let as_toml = || text.parse::<toml::Value>().ok().and_then(|value| serde_json::to_value(value).ok());
        let as_list =
            || Some(text.strip_prefix('[')?.strip_suffix(']')?.split(',').map(|item| value(item.trim())).collect());
        serde_json::from_str(text).ok().or_else(as_toml).or_else(as_list).unwrap_or_else(|| text.into())
    }
    define(text).map(|(key, text)| with_sizes(key, value(text.trim())))
}

/// A declared key with each of its sizes as a number, so that `128M` is understood here as in any flag.
pub fn with_sizes(key: String, mut value: serde_json::Value) -> (String, serde_json::Value) {
    let items = match &mut value {
        _ if !key.ends_with("-split-size") && !key.ends_with("-sizes") => &mut [],
        serde_json::Value::Array(items) => &mut items[..],
        one => std::slice::from_mut(one),
    };
    for item in items {
        if let Some(Ok(bytes)) = item.as_str().map(size) {
            *item = bytes.into();
        }
    }
    (key, value)
}

/// One of an enum's words, spelled as in `splitcheck.toml`.
pub fn word<T: for<'de> Deserialize<'de>>(text: String) -> Result<T, serde::de::value::Error> {
    T::deserialize(text.into_deserializer())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_people_type_them() {
        assert_eq!(
            ["7", "64k", "128M", "128 MB", "1GiB"].map(size),
            [7, 64 << 10, 128 << 20, 128 << 20, 1 << 30].map(Ok)
        );
        assert!(["0", "", "M", "1.5G", "-1", "12X", "99999999999T"].iter().all(|text| size(text).is_err()));
        assert_eq!(["0..50", "3..=4"].map(seeds), [Ok(0..50), Ok(3..5)]);
        assert!(["5..5", "5", "a..b"].iter().all(|text| seeds(text).is_err()));
        assert_eq!(["2", "10m", "0.5"].map(duration), [2000, 600_000, 500].map(|ms| Ok(Duration::from_millis(ms))));
        assert!(["0/4", "5/4", "1"].iter().all(|text| shard(text).is_err()));
        assert_eq!(define("a=b=c"), Ok(("a".into(), "b=c".into())));
    }
}
