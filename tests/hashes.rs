//! The same bytes on every machine, and after every change that is not meant to alter the physics.

use std::fmt::Write;

use crate::harness::*;

const PINNED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/hashes.txt");

/// FNV-1a. The standard library's hashers may change from one release of Rust to the next.
fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// A change of method updates the file in a commit of its own: `UPDATE_HASHES=1 cargo test --release hashes`.
#[test]
fn each_built_in_scene_comes_to_its_pinned_state() {
    // No built-in scene is large enough to be solved as a pile.
    let folder =
        Folder::with(&(room(12.0, 12.0, 0.2, 0.3) + "[[scatter]]\ncount = 2500\nradius = 0.1"));
    let (names, mut found) = (folder.run("scenes"), String::new());
    for name in names.lines().filter_map(|line| line.split(' ').next()).chain(["scene.toml"]) {
        let bodies = folder.run(&format!("run {name} --seconds 3 --bodies - --totals totals.csv"));
        writeln!(found, "{:016x} {:016x} {name}", hash(&bodies), hash(&folder.read("totals.csv")))
            .unwrap();
    }
    if std::env::var_os("UPDATE_HASHES").is_some() {
        std::fs::write(PINNED, &found).unwrap();
    }
    let pinned = std::fs::read_to_string(PINNED).unwrap();
    let changed: Vec<_> =
        found.lines().filter(|line| !pinned.lines().any(|old| old == *line)).collect();
    assert!(changed.is_empty(), "{changed:#?}");
}
