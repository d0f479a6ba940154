//! The flags that the user gives to every JVM through the environment.

use std::process::Command;

/// In the order in which Java reads them.
const VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

/// Each flag as one word, so that it can be left out alone.
pub(crate) fn of_environment() -> Vec<String> {
    let mut flags: Vec<String> = Vec::new();
    let values = VARIABLES.into_iter().flat_map(std::env::var);
    // To Java a backslash is an ordinary character.
    for word in values.flat_map(|value| shlex::split(&value.replace('\\', "\\\\")).unwrap_or_default()) {
        match flags.last_mut() {
            // The second word of `--add-opens MODULE/PACKAGE=TARGET`.
            Some(flag) if !word.starts_with(['-', '@']) => *flag += &format!("={word}"),
            _ => flags.push(word),
        }
    }
    flags
}

/// Gives `java` these flags in place of the environment's.
pub(super) fn replace(java: &mut Command, flags: &[String]) {
    for variable in VARIABLES {
        java.env_remove(variable);
    }
    java.args(flags);
}
