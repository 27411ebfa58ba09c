//! Rulers, protractors and probes, with their readings, the apparatus, and words in the scene.

use crate::kernels::geometry::Region;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use crate::maths;
use crate::measure::ProbeReading;
use crate::model::{Instrument, InstrumentKind, Item, Lab, Parcel, Position, Rgb, Selection};
use crate::text::{human, round_up, text};
use crate::tools::LABEL_HEIGHT;

pub fn draw_instruments(
    (lab, selection): (Res<Lab>, Res<Selection>),
    water: Query<(&Position, &Parcel)>,
    mut canvas: Canvas,
) {
    for instrument in &lab.instruments {
        let is_selected = selection.contains(&Item::Instrument(instrument.id));
        let color = if is_selected { canvas.palette.accent } else { canvas.palette.instrument };
        match instrument.kind {
            InstrumentKind::Ruler => draw_ruler(instrument, color, &mut canvas),
            InstrumentKind::Protractor => draw_protractor(instrument, color, &mut canvas),
            InstrumentKind::Probe => {
                let reading = ProbeReading::at(instrument.position, water.iter());
                draw_probe(instrument.position, reading, color, &mut canvas);
            }
            InstrumentKind::Tap => draw_tap(instrument, color, &mut canvas),
            InstrumentKind::Drain => draw_drain(instrument, color, &mut canvas),
            InstrumentKind::Emitter => draw_emitter(instrument, color, &mut canvas),
            InstrumentKind::Field | InstrumentKind::Pair => {
                if let Some((from, to)) = instrument.law.from.zip(instrument.law.to) {
                    canvas.rectangle(Region::between(from, to), Paint(color, 0.05));
                    canvas.polyline(&Region::between(from, to).outline(), 1.5, Paint(color, 0.7));
                }
                if !is_selected {
                    continue;
                }
            }
            InstrumentKind::Label => {
                let color = if is_selected { color } else { canvas.palette.ink };
                let size = LABEL_HEIGHT * canvas.magnification();
                canvas.inscription(instrument.position, instrument.name.clone(), size, color);
                continue;
            }
        }
        for &mut handle in instrument.clone().handles() {
            canvas.dot(handle, 10.0, Paint(color, 1.0));
            canvas.dot(handle, 5.0, Paint(canvas.palette.floor, 1.0));
        }
    }
}

fn draw_ruler(
    &Instrument { position: from, to, .. }: &Instrument,
    color: Rgb,
    canvas: &mut Canvas,
) {
    let (along, length) = ((to - from).normalize_or(DVec2::X), from.distance(to));
    let spacing = round_up(canvas.viewport.metres(7.0));
    canvas.line(from, to, 2.0, Paint(color, 1.0));
    for tick in 0..=(length / spacing).min(1000.0) as u32 {
        let foot = from + along * spacing * f64::from(tick);
        let height = canvas.viewport.metres(if tick % 5 == 0 { 10.0 } else { 5.0 });
        canvas.line(foot, foot + along.perp() * height, 1.2, Paint(color, 1.0));
    }
    canvas.label(from.midpoint(to), -along.perp(), format!("{} m", human(length, 4)), color);
}

fn draw_protractor(protractor: &Instrument, color: Rgb, canvas: &mut Canvas) {
    let corner = protractor.position;
    let [from, to] =
        [protractor.from, protractor.to].map(|end| (end - corner).normalize_or(DVec2::X));
    let (angle, radius) = (maths::angle_between(from, to), canvas.viewport.metres(34.0));
    let way = |share: f64| maths::direction(angle * share).rotate(from);
    let arc: Vec<_> = (0..=24).map(|step| corner + way(f64::from(step) / 24.0) * radius).collect();
    canvas.polyline(&[protractor.from, corner, protractor.to], 2.0, Paint(color, 1.0));
    canvas.polyline(&arc, 1.5, Paint(color, 1.0));
    canvas.label(arc[12], way(0.5), format!("{:.1}°", angle.abs().to_degrees()), color);
}

fn draw_probe(place: DVec2, sounding: ProbeReading, color: Rgb, canvas: &mut Canvas) {
    canvas.label(
        place,
        DVec2::X,
        text!("probe-pressure", pressure = human(sounding.pressure, 3)),
        color,
    );
    if let Some(height) = sounding.surface {
        let (surface, arm) = (place.with_y(height), DVec2::X * canvas.viewport.metres(8.0));
        canvas.line(place, surface, 1.0, Paint(color, 1.0));
        canvas.line(surface - arm, surface + arm, 2.5, Paint(color, 1.0));
        canvas.label(surface, DVec2::Y, text!("probe-height", height = human(height, 3)), color);
    }
}

/// A pipe that is open at its mouth, with a flange at its other end.
fn draw_tap(tap: &Instrument, color: Rgb, canvas: &mut Canvas) {
    let [mouth, back] = tap.pipe();
    let half = (mouth - back).normalize_or_zero().perp() * (tap.jet.width / 2.0);
    canvas.polyline(
        &[mouth + half, back + half, back - half, mouth - half],
        3.5,
        Paint(color, 1.0),
    );
    canvas.line(back + 1.5 * half, back - 1.5 * half, 5.0, Paint(color, 1.0));
}

/// A grating.
fn draw_drain(drain: &Instrument, color: Rgb, canvas: &mut Canvas) {
    let region = Region::between(drain.position, drain.to);
    let bars = (region.size().x / canvas.viewport.metres(9.0)).ceil().min(300.0);
    for bar in 1..bars as u32 {
        let x = region.min.x + region.size().x * f64::from(bar) / bars;
        canvas.line(region.min.with_x(x), region.max.with_x(x), 1.5, Paint(color, 0.5));
    }
    canvas.polyline(&region.outline(), 2.0, Paint(color, 1.0));
}

/// A ring, and the edges of its fan.
fn draw_emitter(
    Instrument { position, emission, .. }: &Instrument,
    color: Rgb,
    canvas: &mut Canvas,
) {
    let radius = (1.2 * emission.ball.radius).max(canvas.viewport.metres(9.0));
    canvas.ring(*position, radius, Paint(color, 1.0));
    for side in [-0.5, 0.5] {
        let way = maths::direction(side * emission.spread)
            .rotate(emission.ball.velocity.normalize_or_zero());
        canvas.arrow(
            position + way * radius,
            position + way * (radius + canvas.viewport.metres(18.0)),
            2.0,
            Paint(color, 1.0),
        );
    }
}
