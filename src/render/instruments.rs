//! Rulers, protractors and probes, with their readings.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::palette;
use crate::maths;
use crate::measure::ProbeReading;
use crate::model::{Instrument, InstrumentKind, Lab, Parcel, Position, Rgb};
use crate::text::{brief, readable, round_up, text};

const COLOR: Rgb = [0x8a, 0x4b, 0x00];
const PAINT: Paint = Paint(COLOR, 1.0);

pub fn draw_instruments(lab: Res<Lab>, water: Query<(&Position, &Parcel)>, mut canvas: Canvas) {
    for instrument in &lab.instruments {
        match instrument.kind {
            InstrumentKind::Ruler => draw_ruler(instrument, &mut canvas),
            InstrumentKind::Protractor => draw_protractor(instrument, &mut canvas),
            InstrumentKind::Probe => draw_probe(
                instrument.position,
                ProbeReading::at(instrument.position, water.iter()),
                &mut canvas,
            ),
        }
        for &mut handle in instrument.clone().handles() {
            canvas.dot(handle, 10.0, PAINT);
            canvas.dot(handle, 5.0, Paint(palette::FLOOR, 1.0));
        }
    }
}

fn draw_ruler(&Instrument { position: from, to, .. }: &Instrument, canvas: &mut Canvas) {
    let (along, length) = ((to - from).normalize_or(DVec2::X), from.distance(to));
    let spacing = round_up(canvas.viewport.metres(7.0));
    canvas.line(from, to, 2.0, PAINT);
    for tick in 0..=(length / spacing).min(1000.0) as u32 {
        let foot = from + along * spacing * f64::from(tick);
        let height = canvas.viewport.metres(if tick % 5 == 0 { 10.0 } else { 5.0 });
        canvas.line(foot, foot + along.perp() * height, 1.2, PAINT);
    }
    canvas.label(from.midpoint(to), -along.perp(), format!("{} m", brief(length)), COLOR);
}

fn draw_protractor(protractor: &Instrument, canvas: &mut Canvas) {
    let corner = protractor.position;
    let [from, to] =
        [protractor.from, protractor.to].map(|end| (end - corner).normalize_or(DVec2::X));
    let (angle, radius) = (maths::angle_between(from, to), canvas.viewport.metres(34.0));
    let way = |share: f64| maths::direction(angle * share).rotate(from);
    let arc: Vec<_> = (0..=24).map(|step| corner + way(f64::from(step) / 24.0) * radius).collect();
    canvas.polyline(&[protractor.from, corner, protractor.to], 2.0, PAINT);
    canvas.polyline(&arc, 1.5, PAINT);
    canvas.label(arc[12], way(0.5), format!("{:.1}°", angle.abs().to_degrees()), COLOR);
}

fn draw_probe(place: DVec2, sounding: ProbeReading, canvas: &mut Canvas) {
    canvas.label(
        place,
        DVec2::X,
        text!("probe-pressure", pressure = readable(sounding.pressure, 3)),
        COLOR,
    );
    if let Some(height) = sounding.surface {
        let (surface, arm) = (place.with_y(height), DVec2::X * canvas.viewport.metres(8.0));
        canvas.line(place, surface, 1.0, PAINT);
        canvas.line(surface - arm, surface + arm, 2.5, PAINT);
        canvas.label(surface, DVec2::Y, text!("probe-height", height = readable(height, 3)), COLOR);
    }
}
