//! A billiard table, its striped balls, and what a player is about to do.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::palette;
use crate::games::billiards::{HARDEST, number};
use crate::kernels::geometry::Region;
use crate::maths;
use crate::model::*;
use crate::text::{readable, text};
use crate::tools::{Aim, Intent};

const CLOTH: Rgb = [0x4f, 0x9c, 0x78];
const WOOD: Rgb = [0x8a, 0x5f, 0x3c];
const IVORY: Rgb = [0xf6, 0xf3, 0xe8];
const CUE: Rgb = [0xe9, 0xcf, 0x9c];

pub fn draw_table(
    (table, arena): (Res<Tabletop>, Res<Enclosure>),
    walls: Query<&Outline>,
    mut canvas: Canvas,
) {
    let whole = arena.map(|arena| Region::between(DVec2::ZERO, arena.size));
    if let Some(whole) = whole.filter(|_| table.cloth.is_some()) {
        let pockets = Region::of_points(table.pockets.iter().map(|pocket| pocket.position))
            .filter(|_| table.pockets.len() >= 4);
        let cushions = Region::of_points(walls.iter().flat_map(|line| line.iter().copied()));
        canvas.rectangle(whole, Paint(WOOD, 1.0));
        canvas.rectangle(
            pockets.map_or(whole, |bed| cushions.map_or(bed, |cushions| cushions.union(bed))),
            Paint(CLOTH, 1.0),
        );
    }
    for pocket in &table.pockets {
        canvas.dot(
            pocket.position,
            2.0 * pocket.radius * canvas.viewport.pixels_per_metre,
            Paint(palette::INK, 1.0),
        );
    }
}

/// Over the plain balls: a white one with a band of its colour, for those numbered from 9.
pub fn draw_stripes(
    balls: Query<(&Id, &Position, &PreviousPose, &Turning, &Radius, &Appearance, &Roles)>,
    (game, playback): (Res<Match>, Res<Playback>),
    mut canvas: Canvas,
) {
    if !game.as_ref().as_ref().is_some_and(Game::is_billiards) {
        return;
    }
    for (&id, position, previous, turning, radius, appearance, roles) in &balls {
        if number(&appearance.name).is_some_and(|number| number > 8) {
            let (centre, pixels) = (
                previous.toward(position, playback.blend),
                radius.0 * canvas.viewport.pixels_per_metre,
            );
            let along = maths::direction(turning.angle) * 0.5 * radius.0;
            canvas.dot(centre, 1.8 * pixels, Paint(IVORY, 1.0));
            canvas.line(
                centre - along,
                centre + along,
                pixels,
                Paint(palette::of_ball(id, appearance, roles), 1.0),
            );
        }
    }
}

pub fn draw_intent(intent: Res<Intent>, mut canvas: Canvas) {
    match &*intent {
        Intent::None => {}
        Intent::Place(cue, has_room) => {
            canvas.ball(
                cue.position,
                cue.radius,
                0.0,
                false,
                Paint(if *has_room { IVORY } else { palette::ALARM }, 0.7),
            );
        }
        Intent::Aim(aim) => draw_aim(aim, &mut canvas),
        &Intent::Flick(from, to, motion) => {
            canvas.arrow(from, to, 3.5, Paint(palette::ACCENT, 1.0));
            let label = text!(
                "flick-motion",
                speed = readable(motion.y, 3),
                spin = readable(motion.z.abs().to_degrees().round(), 4)
            );
            canvas.label(to, to - from, label, palette::ACCENT);
        }
    }
}

fn draw_aim(&Aim { ref cue, way, speed, ghost, onward }: &Aim, canvas: &mut Canvas) {
    let (chalk, radius) = (Paint(IVORY, 0.85), cue.radius);
    canvas.line(cue.position + way * radius, ghost, 1.2, chalk);
    canvas.ring(ghost, radius, chalk);
    if let Some(onward) = onward {
        // The share of the speed that each ball takes away is the cosine and the sine of the cut.
        let (full, target) = (12.0 * radius, ghost + onward * 2.0 * radius);
        canvas.line(target, target + way.project_onto_normalized(onward) * full, 1.6, chalk);
        canvas.line(
            ghost,
            ghost + way.reject_from_normalized(onward) * full / 2.0,
            1.2,
            Paint(IVORY, 0.45),
        );
    }
    let tip = cue.position - way * radius * (1.5 + 9.0 * (speed / HARDEST).sqrt());
    let width = (0.55 * radius * canvas.viewport.pixels_per_metre).max(3.0);
    canvas.line(tip, tip - way * 24.0 * radius, width, Paint(CUE, 1.0));
    canvas.line(
        tip - way * 24.0 * radius,
        tip - way * 34.0 * radius,
        1.3 * width,
        Paint(palette::INK, 1.0),
    );
    if speed > 0.0 {
        canvas.label(
            cue.position + way.perp() * radius,
            way.perp(),
            format!("{} m/s", readable(speed, 2)),
            palette::INK,
        );
    }
}
