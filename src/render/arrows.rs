//! Arrows for the balls' motion, and the free-body diagram of the selected one.

use bevy::ecs::query::QueryData;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::{Peaks, palette};
use crate::model::*;
use crate::physics::{ForceParts, Slot};
use crate::text::{readable, text};

/// The pixels of an arrow that is as great as any has been.
const FULL: f64 = 110.0;
/// One that would be more than so many times that, as in an impact, is cut short and trails off.
const LONGEST: f64 = 1.6;
/// Among more balls than this, only the selected one has numbers.
const MOST_NUMBERED: usize = 8;
const MOST_ARROWS: usize = 5000;

#[derive(QueryData)]
pub struct Moving {
    id: &'static Id,
    position: &'static Position,
    previous: &'static PreviousPose,
    velocity: &'static Velocity,
    mass: &'static Mass,
    force: &'static MeanForce,
    slot: &'static Slot,
    roles: &'static Roles,
}

impl MovingItem<'_, '_> {
    /// Velocity, momentum, acceleration or force.
    fn vector(&self, kind: usize) -> DVec2 {
        [self.velocity.0, self.velocity.0 * self.mass.0, self.force.0 / self.mass.0, self.force.0]
            [kind]
    }

    /// What sets the scale. A blow would dwarf all else for good, so contacts do not.
    fn lasting(&self, kind: usize, parts: &ForceParts) -> f64 {
        if kind < 2 {
            return self.vector(kind).length();
        }
        let parts = parts.of(*self.slot);
        let lasting = Source::ALL
            .into_iter()
            .filter(|source| ![Source::Contact, Source::Friction, Source::Hand].contains(source));
        let force = lasting.map(|source| parts[source].length()).fold(0.0, f64::max);
        if kind == 2 { force / self.mass.0 } else { force }
    }
}

/// `share` is of a full arrow.
fn draw(from: DVec2, share: DVec2, color: Rgb, label: Option<String>, canvas: &mut Canvas) {
    let (full, paint) = (canvas.viewport.metres(FULL), Paint(color, 1.0));
    if share.length() * FULL < 1.0 || !share.is_finite() {
        return;
    }
    let mut tip = from + share.clamp_length_max(LONGEST) * full;
    canvas.arrow(from, tip, 2.5, paint);
    for _ in (0..3).filter(|_| share.length() > LONGEST) {
        tip += share.normalize() * canvas.viewport.metres(6.0);
        canvas.dot(tip, 3.0, paint);
    }
    if let Some(label) = label {
        canvas.label(tip, share, label, color);
    }
}

pub fn draw_arrows(
    (balls, parts): (Query<Moving>, ForceParts),
    (view, playback, selection): (Res<ViewSettings>, Res<Playback>, Res<Selection>),
    mut peaks: ResMut<Peaks>,
    mut canvas: Canvas,
) {
    let Arrows { velocity, momentum, acceleration, force, scale, .. } = view.arrows;
    let kinds = [
        (velocity, "v", "m/s"),
        (momentum, "p", "kg·m/s"),
        (acceleration, "a", "m/s²"),
        (force, "F", "N"),
    ];
    let is_selected = |ball: &MovingItem| selection.0 == Some(Item::Ball(*ball.id));
    for (kind, (shown, symbol, unit)) in kinds.into_iter().enumerate() {
        let peak = &mut peaks.arrows[kind];
        if !shown {
            *peak = 0.0;
            continue;
        }
        let free = || balls.iter().filter(|ball| !ball.roles.pinned);
        *peak = free().map(|ball| ball.lasting(kind, &parts)).fold(*peak, f64::max);
        let full = if *peak > 0.0 {
            *peak
        } else {
            free().map(|ball| ball.vector(kind).length()).fold(0.0, f64::max)
        };
        let count = free().count();
        // A crowd gets shorter arrows, and each kind its own length, so that none hides another.
        let length =
            scale * [1.0, 0.8, 0.7, 0.55][kind] * (30.0 / count as f64).sqrt().clamp(0.25, 1.0);
        for (index, ball) in free().enumerate() {
            if index % count.div_ceil(MOST_ARROWS) == 0 || is_selected(&ball) {
                let vector = ball.vector(kind);
                let label = (count <= MOST_NUMBERED || is_selected(&ball))
                    .then(|| format!("{symbol} = {} {unit}", readable(vector.length(), 3)));
                let centre = ball.previous.toward(ball.position, playback.blend);
                draw(centre, vector / full * length, palette::of_hue(kind), label, &mut canvas);
            }
        }
    }
}

/// Each force on the selected ball, and their sum, on the scale of the greatest.
pub fn draw_free_body(
    (balls, parts): (Query<Moving>, ForceParts),
    (view, playback, selection): (Res<ViewSettings>, Res<Playback>, Res<Selection>),
    mut canvas: Canvas,
) {
    let (true, Some(Item::Ball(id))) = (view.arrows.free_body, selection.0) else { return };
    let Some(ball) = balls.iter().find(|ball| *ball.id == id) else { return };
    let by_source = parts.of(*ball.slot);
    let parts = Source::ALL
        .into_iter()
        .enumerate()
        .map(|(hue, source)| (source.message(), by_source[source], palette::of_hue(hue)));
    let forces: Vec<_> = parts.chain([("readout-net-force", ball.force.0, palette::INK)]).collect();
    let greatest = forces.iter().map(|force| force.1.length()).fold(0.0, f64::max);
    let centre = ball.previous.toward(ball.position, playback.blend);
    for (message, force, color) in forces {
        let label = format!("{} {} N", text!(message), readable(force.length(), 3));
        draw(centre, force / greatest * view.arrows.scale, color, Some(label), &mut canvas);
    }
}
