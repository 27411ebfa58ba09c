//! The colours of the scene and of the panels, in a light and a dark theme.

use bevy::prelude::Resource;

use crate::lab::chart::{Series, Style};
use crate::model::{BALL_COLORS, Rgb};

/// The window has it as a resource for the scene, which may be dark while the panels are light.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    pub is_dark: bool,
    /// Around the arena, and inside it.
    pub outside: Rgb,
    pub floor: Rgb,
    pub panel: Rgb,
    pub button: Rgb,
    pub ink: Rgb,
    pub faint_ink: Rgb,
    pub accent: Rgb,
    pub alarm: Rgb,
    /// The ground of a warning.
    pub caution: Rgb,
    pub link: Rgb,
    pub instrument: Rgb,
    pub water: Rgb,
    pub water_edge: Rgb,
}

/// Of curves and arrows. The first six are the balls' colours, made darker, and they stay apart for
/// most who are colour-blind.
const HUES: [Rgb; 10] = [
    [0x1f, 0x6f, 0xc5],
    [0xd5, 0x5e, 0x00],
    [0x00, 0x8a, 0x64],
    [0xa8, 0x7c, 0x00],
    [0x7a, 0x55, 0xc2],
    [0xc4, 0x3d, 0x80],
    [0x1a, 0x9b, 0xb8],
    [0x7a, 0x4b, 0x2e],
    [0xb3, 0x3a, 0x2b],
    [0x5b, 0x7a, 0x12],
];

impl Palette {
    /// The usual one, since a projector in a lit room has no black.
    pub const LIGHT: Self = Self {
        is_dark: false,
        outside: [0xdc, 0xe8, 0xf4],
        floor: [0xf8, 0xfb, 0xff],
        panel: [0xff, 0xff, 0xff],
        button: [0xe9, 0xee, 0xf5],
        ink: [0x22, 0x2e, 0x3d],
        faint_ink: [0x5c, 0x6a, 0x7b],
        accent: [0x17, 0x69, 0xd0],
        alarm: [0xbf, 0x30, 0x25],
        caution: [0xff, 0xe9, 0xb0],
        link: [0x55, 0x61, 0x6d],
        instrument: [0x8a, 0x4b, 0x00],
        water: [0x8f, 0xc9, 0xf2],
        water_edge: [0x35, 0x8f, 0xd6],
    };

    pub const DARK: Self = Self {
        is_dark: true,
        outside: [0x08, 0x0c, 0x15],
        floor: [0x10, 0x17, 0x26],
        panel: [0x1c, 0x24, 0x34],
        button: [0x2d, 0x38, 0x4d],
        ink: [0xe6, 0xec, 0xf4],
        faint_ink: [0x9c, 0xaa, 0xbd],
        accent: [0x62, 0xac, 0xff],
        alarm: [0xff, 0x86, 0x78],
        caution: [0x5c, 0x45, 0x0c],
        link: [0xa9, 0xb5, 0xc4],
        instrument: [0xf2, 0xb8, 0x5c],
        water: [0x22, 0x68, 0xa8],
        water_edge: [0x7c, 0xc4, 0xff],
    };

    pub fn of(is_dark: bool) -> Self {
        if is_dark { Self::DARK } else { Self::LIGHT }
    }

    pub fn of_hue(&self, hue: usize) -> Rgb {
        mix(HUES[hue % HUES.len()], [255; 3], if self.is_dark { 0.35 } else { 0.0 })
    }

    /// A body's colour, taken toward the ink if a thin line of it would be lost on the floor.
    pub fn legible(&self, color: Rgb) -> Rgb {
        let contrast = (brightness(color) - brightness(self.floor)).abs();
        mix(color, self.ink, (2.0 * (0.35 - contrast)).max(0.0))
    }

    pub fn of_series(&self, series: &Series) -> Rgb {
        let paleness = match series.style {
            Style::Ghost => 0.62,
            Style::Bars => 0.4,
            _ => 0.0,
        };
        let color = series.color.map_or(self.of_hue(series.hue), |color| self.legible(color));
        mix(color, self.floor, paleness)
    }
}

/// The colour of a map, from 0 to 1. It grows steadily lighter, so it can be read in grey too. The stops are those of viridis.
pub fn shade(share: f64) -> Rgb {
    const STOPS: [Rgb; 5] =
        [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
    let place = share.clamp(0.0, 1.0) * 4.0;
    let stop = (place as usize).min(3);
    mix(STOPS[stop], STOPS[stop + 1], (place - stop as f64) as _)
}

/// The luma of Rec. 709, from 0 to 1.
fn brightness([red, green, blue]: Rgb) -> f64 {
    (0.21 * f64::from(red) + 0.72 * f64::from(green) + 0.07 * f64::from(blue)) / 255.0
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
    BALL_COLORS[((share * BALL_COLORS.len() as f64) as usize).min(BALL_COLORS.len() - 1)]
}
