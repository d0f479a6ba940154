//! Users' text and bytes as Java expressions.

/// A setting whose name has a word that ends in one of these is taken to be a secret.
const SECRET_WORDS: [&str; 9] =
    ["secret", "password", "passwd", "passphrase", "token", "credential", "credentials", "accesskey", "apikey"];

/// The value of a setting. A secret is never written down: the test takes it from the environment.
pub(super) fn setting(key: &str, value: &str) -> String {
    let key = key.to_ascii_lowercase();
    let words: Vec<_> = key.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_secret = words.iter().any(|word| SECRET_WORDS.iter().any(|secret| word.ends_with(secret)))
        || words.last().is_some_and(|word| word.ends_with("key"))
        || key.contains("account.key");
    if is_secret { format!("secret({})", text(&words.join("_").to_ascii_uppercase())) } else { text(value) }
}

/// A JVM flag. One that sets a property is a setting like any other.
pub(super) fn flag(flag: &str) -> String {
    match flag.strip_prefix("-D").and_then(|property| property.split_once('=')) {
        Some((key, value)) => format!("{} + {}", text(&format!("-D{key}=")), setting(key, value)),
        None => text(flag),
    }
}

pub(super) fn arguments(arguments: Vec<String>) -> String {
    let line = arguments.join(", ");
    if line.len() <= 60 { line } else { format!("\n        {}", arguments.join(",\n        ")) }
}

pub(super) fn bytes(bytes: &[u8]) -> String {
    literal(bytes.iter().map(|byte| u16::from(*byte)))
}

pub(super) fn text(text: &str) -> String {
    literal(text.encode_utf16())
}

/// A Java string. Java reads `\u` escapes before anything else, so a quote or a line end never has one.
fn literal(units: impl Iterator<Item = u16>) -> String {
    let escaped = units.map(|unit| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\' | b'\n' | b'\r' | b'\t')) => byte.escape_ascii().to_string(),
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        Ok(byte) => format!("\\{byte:03o}"),
        Err(_) => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
