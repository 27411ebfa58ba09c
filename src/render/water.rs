//! Water, as a liquid or as its particles, and bottles.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::liquid::Liquid;
use super::palette;
use super::scene::WALL_WIDTH;
use crate::kernels::geometry::Pose;
use crate::measure::Gauge;
use crate::model::*;

pub fn draw_water(
    particles: Query<(&Position, &PreviousPose, &Velocity, &Parcel)>,
    (view, playback): (Res<ViewSettings>, Res<Playback>),
    mut liquid: Local<Liquid>,
    mut canvas: Canvas,
) {
    let placed = || {
        particles.iter().map(|(now, then, velocity, parcel)| {
            (then.toward(now, playback.blend), velocity, parcel)
        })
    };
    let value = |velocity: &Velocity, parcel: &Parcel| match view.water {
        WaterLook::Liquid => None,
        WaterLook::Speed => Some(velocity.length()),
        WaterLook::Pressure => Some(parcel.pressure),
        WaterLook::Layer => Some(parcel.layer),
    };
    let mut values: Vec<f64> =
        placed().filter_map(|(_, velocity, parcel)| value(velocity, parcel)).collect();
    if values.is_empty() {
        return liquid.draw(placed().map(|(place, _, parcel)| (place, parcel.gap())), &mut canvas);
    }
    // The scale ends short of the few greatest, and does not magnify the last stirrings.
    let rank = values.len() * 49 / 50;
    let high = *values.select_nth_unstable_by(rank, f64::total_cmp).1;
    for (place, velocity, parcel) in placed() {
        let share = value(velocity, parcel).unwrap_or_default();
        let color = match view.water {
            WaterLook::Layer => palette::of_layer(share),
            WaterLook::Speed => palette::of_level(share / high.max(10.0 * parcel.gap())),
            _ => palette::of_level(share / high.max(f64::MIN_POSITIVE)),
        };
        canvas.dot(
            place,
            (1.05 * parcel.gap() * canvas.viewport.pixels_per_metre).max(2.0),
            Paint(color, 1.0),
        );
    }
}

pub fn draw_bottles(
    bottles: Query<(&Bottle, &PreviousPose)>,
    water: Query<(&Position, &Parcel)>,
    (clock, playback, selection): (Res<Clock>, Res<Playback>, Res<Selection>),
    mut canvas: Canvas,
) {
    for (bottle, previous) in &bottles {
        let pose = Pose::of(
            previous.position.extend(previous.angle).lerp(bottle.place(clock.time), playback.blend),
        );
        let inside: Vec<DVec2> =
            bottle.inside().into_iter().map(|point| pose.place(point)).collect();
        let is_selected = bottle.id.is_some_and(|id| selection.contains(&Item::Bottle(id)));
        let paint =
            Paint(if is_selected { canvas.palette.accent } else { canvas.palette.ink }, 1.0);
        canvas.polyline(&inside, WALL_WIDTH, paint);
        if let ([first, .., last], true) = (&inside[..], bottle.sealed) {
            canvas.line(*first, *last, 2.0 * WALL_WIDTH, paint);
        }
        if !bottle.free {
            canvas.dot(pose.position, 9.0, paint);
        }
        if let Some(centre) = Gauge::of(bottle, clock.time, water.iter()).centre {
            canvas.target(
                pose.place(bottle.pose(clock.time).own(centre)),
                Paint(canvas.palette.alarm, 1.0),
            );
        }
    }
}
