//! The adapters and their libraries are embedded whole, so Cargo must be told to watch their folders.

fn main() {
    for folder in ["adapters", "jvm", "python"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
