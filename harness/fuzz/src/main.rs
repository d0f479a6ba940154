//! Coverage-guided fuzzing of the property that `PROPERTY` names. `run` starts it.
#![no_main]

#[path = "../../tests/damaged/properties.rs"]
mod properties;

use properties::{PROPERTIES, Property};
use std::path::Path;
use std::sync::LazyLock;

static CHOSEN: LazyLock<&Property> = LazyLock::new(|| {
    let name = std::env::var("PROPERTY").unwrap_or_default();
    PROPERTIES.iter().find(|property| property.name == name).expect("PROPERTY is file, snapshot or replies")
});

fn write_samples() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (index, sample) in (CHOSEN.samples)(&here.join("..")).iter().enumerate() {
        std::fs::write(here.join(format!("corpus/{}/{index}", CHOSEN.name)), sample).expect("`run` makes the folder");
    }
}

libfuzzer_sys::fuzz_target!(init: write_samples(), |bytes: &[u8]| (CHOSEN.check)(bytes));
