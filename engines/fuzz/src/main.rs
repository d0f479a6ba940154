//! Coverage-guided fuzzing of the property that `PROPERTY` names. `run` starts it.
#![no_main]

#[path = "../../tests/damaged/properties.rs"]
mod properties;

use nix::sys::signal::{SigSet, Signal};
use properties::{PROPERTIES, Property};
use std::path::Path;
use std::sync::LazyLock;

static CHOSEN: LazyLock<&Property> = LazyLock::new(|| {
    let name = std::env::var("PROPERTY").unwrap_or_default();
    PROPERTIES.iter().find(|property| property.name == name).expect("PROPERTY is file, snapshot or replies")
});

fn prepare() {
    // A Rust `main` ignores this signal, which a child that ends early raises; libFuzzer's does not.
    SigSet::from(Signal::SIGPIPE).thread_block().expect("any signal but two can be blocked");
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (index, sample) in (CHOSEN.samples)(&here.join("..")).iter().enumerate() {
        std::fs::write(here.join(format!("corpus/{}/{index}", CHOSEN.name)), sample).expect("`run` makes the folder");
    }
}

libfuzzer_sys::fuzz_target!(init: prepare(), |bytes: &[u8]| (CHOSEN.check)(bytes));
