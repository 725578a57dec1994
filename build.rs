//! The built-in patterns are embedded as a folder, so a new file in it must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=patterns");
}
