//! `--packages`: what a subject needs beyond its engine.

use crate::Settings;
use splitcheck::Error;
use splitcheck_oracles::text::printable;

/// The packages as Maven coordinates.
pub(crate) fn coordinates(settings: &Settings) -> Result<Vec<String>, Error> {
    let is_coordinate = |package: &str| matches!(package.split(':').count(), 3 | 4);
    all(
        settings,
        is_coordinate,
        "a Maven coordinate; write group:name:version, as in com.google.guava:guava:33.4.8-jre",
    )
}

/// The packages as pip requirements. Each starts with a name, so pip cannot take it for an option.
pub(crate) fn requirements(settings: &Settings) -> Result<Vec<String>, Error> {
    let is_requirement = |package: &str| {
        let after_name = package.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._-".contains(c));
        package.starts_with(|c: char| c.is_ascii_alphanumeric())
            && after_name.trim_start().chars().next().is_none_or(|c| "[(<>=!~;@".contains(c))
    };
    all(settings, is_requirement, "a pip requirement; write a name and perhaps its versions, as in 'fastavro>=1.9,<2'")
}

fn all(settings: &Settings, is_valid: impl Fn(&str) -> bool, wanted: &str) -> Result<Vec<String>, Error> {
    let checked = |package: &str| match is_valid(package) {
        true => Ok(package.into()),
        false => Err(Error::Setup(format!("\"{}\" in --packages is not {wanted}", printable(package)))),
    };
    settings.packages.iter().flat_map(|list| split(list)).map(checked).collect()
}

/// Cuts a list at its commas, apart from those that belong to a requirement: between its extras,
/// in a marker's quotes, and before another bound on its version.
fn split(list: &str) -> Vec<&str> {
    let (mut packages, mut start, mut closer) = (Vec::new(), 0, None);
    for (at, c) in list.char_indices() {
        match (closer, c) {
            (Some(awaited), _) if c == awaited => closer = None,
            (None, '[') => closer = Some(']'),
            (None, '\'' | '"') => closer = Some(c),
            (None, ',') if !list[at + 1..].trim_start().starts_with(['<', '>', '=', '!', '~']) => {
                packages.push(&list[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    packages.push(&list[start..]);
    packages.into_iter().map(str::trim).filter(|package| !package.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(list: &str) -> Settings {
        Settings { packages: vec![list.into()], ..Settings::default() }
    }

    #[test]
    fn a_requirement_keeps_its_own_commas() {
        let each = ["a>=1,<2", "b[x,y] >=1, !=1.5", "c; os_name in 'posix,nt'", "d @ file:///d.whl", "e"];
        assert_eq!(requirements(&given(&each.join(", "))).unwrap(), each);
    }

    #[test]
    fn an_option_or_a_path_is_no_requirement() {
        for list in ["--pre", "a,-rlist.txt", "a, --no-deps", "./a", "a/b", "a --pre", "g:a:1"] {
            assert!(requirements(&given(list)).unwrap_err().to_string().contains("not a pip requirement"), "{list}");
        }
    }
}
