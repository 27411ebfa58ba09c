//! The scenes inside the program.

macro_rules! scenes {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../scenes/", $name, ".toml")))),*]
    };
}

/// Each one's name and text, in the gallery's order.
pub const ALL: &[(&str, &str)] = &scenes![
    "sandbox",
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
