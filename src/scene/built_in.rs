//! The scenes inside the program.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Source;
use super::draft::Table;
use crate::text::{Language, lookup};

macro_rules! scenes {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../scenes/", $name, ".toml")))),*]
    };
}

/// Each one's name and text, in the gallery's order.
pub const ALL: &[(&str, &str)] = &scenes![
    "sandbox",
    "eight-ball",
    "billiards",
    "bottle-flip",
    "projectiles",
    "wind-and-drag",
    "bounce",
    "glancing-blow",
    "cradle",
    "galperin",
    "gas",
    "galton",
    "galton-stream",
    "classroom",
    "incline",
    "ladder",
    "rolling-race",
    "loop",
    "brachistochrone",
    "dominoes",
    "overhang",
    "seesaw",
    "block-and-tackle",
    "crank",
    "metronomes",
    "trebuchet",
    "car",
    "pendulum",
    "driven-oscillator",
    "coupled-oscillators",
    "atwood",
    "double-pendulum",
    "kapitza",
    "rope-bridge",
    "flag",
    "hammock",
    "soft-body",
    "bottle",
    "beads",
    "tank",
    "free-decay",
    "sloshing",
    "resonance",
    "dam-break",
    "pouring",
    "floating",
    "capsize",
    "bottle-flight",
    "torricelli",
    "siphon",
    "water-wheel",
    "dripping-tap",
    "capillary",
    "cyclotron",
    "spectrometer",
    "rutherford",
    "millikan",
    "paul-trap",
    "magnetic-pendulum",
    "gauss-rifle",
    "melting",
    "orbit",
    "comet",
    "figure-eight",
    "solar-system",
    "mercury",
    "galaxies",
    "cloud",
];

/// The gallery's groups: the key of each one's heading, and its first scene.
pub const GROUPS: [(&str, &str); 9] = [
    ("gallery-play", "sandbox"),
    ("gallery-motion", "projectiles"),
    ("gallery-blocks", "incline"),
    ("gallery-machines", "seesaw"),
    ("gallery-swings", "pendulum"),
    ("gallery-nets", "rope-bridge"),
    ("gallery-water", "bottle"),
    ("gallery-fields", "cyclotron"),
    ("gallery-space", "orbit"),
];

/// What the window opens with when it is given nothing.
pub const FIRST: (&str, &str) = ALL[0];

pub fn find(name: &str) -> Option<&'static str> {
    ALL.iter().find(|scene| scene.0 == name).map(|scene| scene.1)
}

/// Each one's name and scene.
pub fn load_all() -> impl Iterator<Item = (&'static str, super::Scene)> {
    let load = |name, text| Source::new(name, text).load().expect("a built-in scene is valid");
    ALL.iter().map(move |&(name, text)| (name, load(name, text)))
}

/// The English words of the built-in scenes, each with the key of its translation.
pub static KEYS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let mut keys = HashMap::new();
    for (name, text) in ALL {
        let top: toml::Table = text.parse().expect("a built-in scene is valid");
        let words = |key: &str| top[key].as_str().unwrap_or_default().to_owned();
        keys.insert(words("title"), format!("scene-{name}"));
        keys.insert(words("description"), format!("scene-{name}.description"));
        let entries = |table: &str, key: &'static str| {
            let list = top.get(table).and_then(toml::Value::as_array).into_iter().flatten();
            list.filter_map(move |entry| entry.get(key)?.as_str())
        };
        for title in entries("plot", "title") {
            let key = title.to_lowercase().replace([':', ','], "").replace(' ', "-");
            keys.insert(title.to_owned(), format!("scene-plot-{key}"));
        }
        let names = Table::ALL.into_iter().flat_map(|table| entries(table.name(), "name"));
        for name in names.filter(|name| name.starts_with(char::is_alphabetic)) {
            keys.insert(
                name.to_owned(),
                format!("scene-name-{}", name.to_lowercase().replace(' ', "-")),
            );
        }
    }
    keys
});

/// A built-in scene's title, description, plot title or name of a body in the user's language, and any
/// other text as it is. Scenes hold the English, so that they are saved alike in every language.
pub fn translated(words: &str) -> String {
    KEYS.get(words)
        .and_then(|key| lookup(Language::current(), key, &[]))
        .unwrap_or_else(|| words.to_owned())
}
