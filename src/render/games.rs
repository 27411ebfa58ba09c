//! A billiard table and its numbered balls, the ground under a bottle, and what a player is about to do.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use crate::games::billiards::{HARDEST, number};
use crate::kernels::geometry::Region;
use crate::model::*;
use crate::text::{human, text};
use crate::tools::{Aim, Intent};

const CLOTH: Rgb = [0x1f, 0x8a, 0x62];
const WOOD: Rgb = [0x7a, 0x4a, 0x2b];
const PALE_WOOD: Rgb = [0xd9, 0xae, 0x78];
pub const IVORY: Rgb = [0xfb, 0xf8, 0xee];
pub const EBONY: Rgb = [0x16, 0x1a, 0x20];
const CUE: Rgb = [0xe9, 0xcf, 0x9c];

/// The table top that a bottle is flipped on.
pub fn draw_ground(game: Res<Match>, mut canvas: Canvas) {
    if let Some(game) = game.as_ref().as_ref().filter(|game| !game.is_billiards()) {
        let (reach, edge) = (DVec2::X * limits::LARGEST, DVec2::Y * canvas.viewport.metres(16.0));
        let below = |depth: DVec2| Region::between(game.home - reach - depth, game.home + reach);
        canvas.rectangle(below(reach.perp()), Paint(WOOD, 1.0));
        canvas.rectangle(below(edge), Paint(PALE_WOOD, 1.0));
    }
}

pub fn draw_table(
    (table, arena): (Res<Tabletop>, Res<Enclosure>),
    walls: Query<&Outline>,
    mut canvas: Canvas,
) {
    let whole = arena.map(|arena| Region::between(DVec2::ZERO, arena.size));
    if let Some(whole) = whole.filter(|_| table.cloth.is_some()) {
        let pockets = Region::of_points(table.pockets.iter().map(|pocket| pocket.position))
            .filter(|_| table.pockets.len() >= 4);
        let cushions = Region::of_points(walls.iter().flat_map(|line| line.points.iter().copied()));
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
            Paint(EBONY, 1.0),
        );
    }
}

/// Over the plain balls: a band on white for those from 9 up, and each one's number in a white spot.
pub fn draw_numbers(
    balls: Query<(&Id, &Position, &PreviousPose, &Radius, &Appearance, &Roles)>,
    (game, playback): (Res<Match>, Res<Playback>),
    mut canvas: Canvas,
) {
    if !game.as_ref().as_ref().is_some_and(Game::is_billiards) {
        return;
    }
    for (&id, position, previous, radius, appearance, roles) in &balls {
        let Some(number) = number(&appearance.name) else { continue };
        let (centre, pixels) = (
            previous.toward(position, playback.blend),
            radius.0 * canvas.viewport.pixels_per_metre,
        );
        let (color, along) =
            (Paint(appearance.color_of(id, roles), 1.0), DVec2::X * 0.3 * radius.0);
        if number > 8 {
            canvas.dot(centre, 1.86 * pixels, Paint(IVORY, 1.0));
            canvas.line(centre - along, centre + along, 1.36 * pixels, color);
        } else {
            canvas.dot(centre, 1.7 * pixels, color);
        }
        canvas.dot(centre, 1.14 * pixels, Paint(IVORY, 1.0));
        if pixels >= 5.0 {
            canvas.inscription(
                centre,
                number.to_string(),
                (0.86 * pixels).min(60.0).round(),
                EBONY,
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
                Paint(if *has_room { IVORY } else { canvas.palette.alarm }, 0.7),
            );
        }
        Intent::Aim(aim) => draw_aim(aim, &mut canvas),
        &Intent::Flick(from, to, motion) => {
            canvas.arrow(from, to, 3.5, Paint(canvas.palette.accent, 1.0));
            let label = text!(
                "flick-motion",
                speed = human(motion.y, 3),
                spin = human(motion.z.abs().to_degrees().round(), 4)
            );
            canvas.label(to, to - from, label, canvas.palette.accent);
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
        Paint(EBONY, 1.0),
    );
}
