//! The marks of hinges, sliders, welds and gears, and of the anchors of other links.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use crate::maths;
use crate::model::*;
use crate::physics::{PlacedLink, PlacedLinks};

fn paint(placed: &PlacedLink, selection: &Selection, canvas: &Canvas) -> Paint {
    let is_selected = selection.contains(&Item::Link(placed.link.id));
    Paint(
        if is_selected {
            canvas.palette.accent
        } else {
            placed.link.color.unwrap_or(canvas.palette.ink)
        },
        1.0,
    )
}

/// Behind the bodies: the rail of each slider, and a stand under each hinge in the world.
pub fn draw_rails(
    links: PlacedLinks,
    (playback, selection): (Res<Playback>, Res<Selection>),
    mut canvas: Canvas,
) {
    for placed in links.chosen(playback.blend, |link| link.kind.is_joint()) {
        let (at, faint) =
            (placed.ends[0].centre, Paint(paint(&placed, &selection, &canvas).0, 0.35));
        // A bracket shows what holds a joint that lies outside its body.
        for (id, body) in placed
            .link
            .ends
            .into_iter()
            .zip(placed.bodies)
            .filter(|_| placed.link.kind == LinkKind::Hinge)
        {
            if id != Id::WORLD {
                canvas.line(at, body.place.truncate(), 4.0, Paint(canvas.palette.link, 1.0));
            }
        }
        if placed.link.kind == LinkKind::Slider {
            let (reach, travel) = (placed.bodies[1].radius, placed.stretch());
            let ends = placed
                .link
                .settings()
                .limits
                .unwrap_or(DVec2::new(travel.min(0.0) - reach, travel.max(0.0) + reach));
            canvas.line(
                at + placed.axis() * (ends.x - reach),
                at + placed.axis() * (ends.y + reach),
                5.0,
                faint,
            );
        } else if placed.link.kind == LinkKind::Hinge && placed.link.ends[0] == Id::WORLD {
            let foot = |side: f64| at + DVec2::new(0.6 * side, -1.0) * canvas.viewport.metres(20.0);
            canvas.triangle([at, foot(-1.0), foot(1.0)], faint);
        }
    }
}

pub fn draw_joints(
    links: PlacedLinks,
    (playback, selection): (Res<Playback>, Res<Selection>),
    mut canvas: Canvas,
) {
    for placed in links.chosen(playback.blend, |link| !link.is_central()) {
        let (paint, pale) = (paint(&placed, &selection, &canvas), Paint(canvas.palette.floor, 1.0));
        let ([from, at], angle) = (placed.ends.map(|end| end.centre), placed.bodies[1].place.z);
        let pixel = canvas.viewport.metres(1.0);
        let toward = |turn: f64, pixels: f64| at + maths::direction(turn) * (pixels * pixel);
        match placed.link.kind {
            LinkKind::Hinge => {
                canvas.dot(at, 11.0, paint);
                canvas.dot(at, 6.0, pale);
                let settings = placed.link.settings();
                if let Some(way) =
                    settings.speed.or((settings.torque != 0.0).then_some(settings.torque))
                {
                    let arc: Vec<DVec2> = (0..=12)
                        .map(|step| toward(angle + way.signum() * 0.35 * f64::from(step), 12.0))
                        .collect();
                    canvas.polyline(&arc[..12], 1.8, paint);
                    canvas.arrow(arc[10], arc[12], 1.8, paint);
                }
            }
            LinkKind::Weld => {
                for turn in [1.0, 3.0].map(|eighths| angle + eighths * std::f64::consts::FRAC_PI_4)
                {
                    canvas.line(toward(turn, -6.0), toward(turn, 6.0), 2.5, paint);
                }
            }
            LinkKind::Slider => canvas.arrow(at, at + placed.axis() * (9.0 * pixel), 2.0, paint),
            LinkKind::Gear => (1..12)
                .for_each(|step| canvas.dot(from.lerp(at, f64::from(step) / 12.0), 3.0, paint)),
            _ => placed
                .ends
                .iter()
                .filter(|end| end.radius == 0.0)
                .for_each(|end| canvas.dot(end.centre, 7.0, paint)),
        }
    }
}
