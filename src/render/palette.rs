//! The colours. They are dark on light, since a projector in a lit room has no black.

use crate::lab::chart::{Series, Style};
use crate::model::{Appearance, Id, Rgb, Roles};

pub const OUTSIDE: Rgb = [0xe7, 0xe4, 0xdc];
pub const FLOOR: Rgb = [0xfb, 0xfa, 0xf6];
pub const INK: Rgb = [0x2f, 0x3a, 0x45];
pub const FAINT_INK: Rgb = [0x66, 0x70, 0x7a];
pub const ACCENT: Rgb = [0x1f, 0x6f, 0xb5];
pub const ALARM: Rgb = [0xb3, 0x3a, 0x2b];
pub const CAUTION: Rgb = [0xfc, 0xe8, 0xb2];
pub const LINK: Rgb = [0x55, 0x61, 0x6d];
pub const WATER: Rgb = [0x8f, 0xc6, 0xec];
pub const WATER_EDGE: Rgb = [0x3f, 0x8f, 0xcb];
const PINNED: Rgb = [0x8a, 0x93, 0x9c];

const BALLS: [Rgb; 6] = [
    [0x3d, 0x7e, 0xa6],
    [0xe0, 0x7a, 0x5f],
    [0x5f, 0xa8, 0x8b],
    [0xe6, 0xb3, 0x4f],
    [0x8d, 0x77, 0xb5],
    [0xcf, 0x6f, 0x8e],
];

/// Of curves and arrows. They stay apart for most who are colour-blind.
const HUES: [Rgb; 10] = [
    ACCENT,
    [0xd5, 0x5e, 0x00],
    [0x00, 0x8a, 0x64],
    [0xa0, 0x45, 0x9c],
    [0xa8, 0x7c, 0x00],
    [0x1a, 0x9b, 0xb8],
    [0x7a, 0x4b, 0x2e],
    LINK,
    ALARM,
    [0x5b, 0x7a, 0x12],
];

pub fn of_hue(hue: usize) -> Rgb {
    HUES[hue % HUES.len()]
}

pub fn of_series(series: &Series) -> Rgb {
    let paleness = match series.style {
        Style::Ghost => 0.62,
        Style::Bars => 0.4,
        Style::Line | Style::Theory | Style::Dots => 0.0,
    };
    mix(of_hue(series.hue), FLOOR, paleness)
}

pub fn of_ball(id: Id, appearance: &Appearance, roles: &Roles) -> Rgb {
    let chosen = if roles.pinned { PINNED } else { BALLS[id.0 as usize % BALLS.len()] };
    appearance.color.unwrap_or(chosen)
}

/// Blue for compression at −1, through grey, to red for tension at 1.
pub fn of_strain(share: f64) -> Rgb {
    let share = if share.is_nan() { 0.0 } else { share.clamp(-1.0, 1.0) };
    let full = if share < 0.0 { [0x1f, 0x5f, 0xd0] } else { [0xd8, 0x24, 0x18] };
    mix([0xb9, 0xb8, 0xb0], full, share.abs().sqrt())
}

pub fn mix(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|part| {
        (f64::from(from[part]) * (1.0 - share) + f64::from(to[part]) * share).round() as u8
    })
}

/// The mean of three colours, taken toward black by a `shade` of −1 and toward white by 1.
pub fn blend([a, b, c]: [Rgb; 3], shade: f64) -> Rgb {
    mix(mix(mix(a, b, 0.5), c, 1.0 / 3.0), [if shade < 0.0 { 0 } else { 255 }; 3], shade.abs())
}

/// From dark blue at 0, through green, to yellow at 1.
pub fn of_level(share: f64) -> Rgb {
    const STOPS: [Rgb; 4] =
        [[0x27, 0x3c, 0x8f], [0x2a, 0x8c, 0xb8], [0x63, 0xc0, 0x7a], [0xf5, 0xc8, 0x2b]];
    let place = share.clamp(0.0, 1.0) * 3.0;
    let stop = (place as usize).min(2);
    mix(STOPS[stop], STOPS[stop + 1], place - stop as f64)
}

/// Bands, from the bottom at 0 to the top at 1.
pub fn of_layer(share: f64) -> Rgb {
    BALLS[((share * BALLS.len() as f64) as usize).min(BALLS.len() - 1)]
}
