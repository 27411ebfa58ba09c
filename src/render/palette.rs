//! The colours. They are dark on light, since a projector in a lit room has no black.

use crate::model::{Appearance, Id, Rgb, Roles};

pub const OUTSIDE: Rgb = [0xe7, 0xe4, 0xdc];
pub const FLOOR: Rgb = [0xfb, 0xfa, 0xf6];
pub const INK: Rgb = [0x2f, 0x3a, 0x45];
pub const FAINT_INK: Rgb = [0x66, 0x70, 0x7a];
pub const ACCENT: Rgb = [0x1f, 0x6f, 0xb5];
pub const ALARM: Rgb = [0xb3, 0x3a, 0x2b];
const PINNED: Rgb = [0x8a, 0x93, 0x9c];

const BALLS: [Rgb; 6] = [
    [0x3d, 0x7e, 0xa6],
    [0xe0, 0x7a, 0x5f],
    [0x5f, 0xa8, 0x8b],
    [0xe6, 0xb3, 0x4f],
    [0x8d, 0x77, 0xb5],
    [0xcf, 0x6f, 0x8e],
];

pub fn of_ball(id: Id, appearance: &Appearance, roles: &Roles) -> Rgb {
    let chosen = if roles.pinned { PINNED } else { BALLS[id.0 as usize % BALLS.len()] };
    appearance.color.unwrap_or(chosen)
}
