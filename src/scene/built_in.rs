//! The scenes inside the program.

use std::collections::HashMap;
use std::sync::LazyLock;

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
    "classroom",
    "rolling-race",
    "driven-oscillator",
    "coupled-oscillators",
    "atwood",
    "double-pendulum",
    "rope-bridge",
    "flag",
    "hammock",
    "soft-body",
    "bottle",
    "beads",
    "tank",
    "sloshing",
    "dam-break",
    "pouring",
    "floating",
    "bottle-flight",
    "orbit",
    "comet",
    "figure-eight",
    "solar-system",
    "galaxies",
    "cloud",
];

/// What the window opens with when it is given nothing.
pub const FIRST: (&str, &str) = ALL[0];

pub fn find(name: &str) -> Option<&'static str> {
    ALL.iter().find(|scene| scene.0 == name).map(|scene| scene.1)
}

/// Each one's name and scene.
pub fn load_all() -> impl Iterator<Item = (&'static str, super::Scene)> {
    let load = |name, text| super::from_text(name, text, &[]).expect("a built-in scene is valid");
    ALL.iter().map(move |&(name, text)| (name, load(name, text)))
}

/// The title or the description of a built-in scene in the user's language, and any other text as it
/// is. Scenes hold the English, so that they are saved alike in every language.
pub fn translated(words: &str) -> String {
    static KEYS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
        let keyed = ALL.iter().flat_map(|(name, text)| {
            let top: toml::Table = text.parse().expect("a built-in scene is valid");
            let words = |key: &str| top[key].as_str().unwrap_or_default().to_owned();
            [
                (words("title"), format!("scene-{name}")),
                (words("description"), format!("scene-{name}.description")),
            ]
        });
        keyed.collect()
    });
    KEYS.get(words)
        .and_then(|key| lookup(Language::current(), key, &[]))
        .unwrap_or_else(|| words.to_owned())
}
