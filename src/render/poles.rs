//! The sign on a charge, and the two poles of a magnet.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use crate::maths;
use crate::model::*;
use crate::physics::PlateHull;

const WHITE: Paint = Paint([0xff; 3], 1.0);
const NORTH: Paint = Paint([0xd9, 0x34, 0x2b], 1.0);
const SOUTH: Paint = Paint([0x1f, 0x4f, 0xb8], 1.0);
/// The least and the greatest half-width of a sign, in pixels.
const SIGN: (f64, f64) = (2.0, 8.0);

type Marked<'a> =
    (&'a Poles, &'a Position, &'a Turning, &'a PreviousPose, &'a Radius, Has<PlateHull>);

pub fn draw_poles(bodies: Query<Marked>, playback: Res<Playback>, mut canvas: Canvas) {
    for (poles, position, turning, previous, radius, is_plate) in
        bodies.iter().filter(|body| *body.0 != default())
    {
        let place = previous.place_toward(position, turning, playback.blend);
        let (centre, pixel) = (place.truncate(), canvas.viewport.metres(1.0));
        let room = radius.0 / pixel * if is_plate { 0.5 } else { 1.0 };
        if let Some(north) = maths::direction(place.z).rotate(poles.magnet).try_normalize() {
            let (reach, width) =
                (north * (0.65 * room.max(5.0) * pixel), (0.45 * room).clamp(2.0, 12.0));
            canvas.line(centre - reach, centre + reach, width + 2.0, WHITE);
            canvas.line(centre, centre - reach, width, SOUTH);
            canvas.line(
                centre + reach.clamp_length_max(width * pixel / 2.0),
                centre + reach,
                width,
                NORTH,
            );
        }
        let arm = (0.55 * room).min(SIGN.1);
        if poles.charge != 0.0 && arm >= SIGN.0 {
            for way in [DVec2::X, DVec2::Y].into_iter().take(if poles.charge > 0.0 { 2 } else { 1 })
            {
                canvas.line(
                    centre - way * arm * pixel,
                    centre + way * arm * pixel,
                    (0.4 * arm).max(1.3),
                    WHITE,
                );
            }
        }
    }
}
