//! The arena, the balls, the plates and the walls.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::{Peaks, palette};
use crate::kernels::geometry::{Pose, Region, Segment};
use crate::model::*;
use crate::physics::{PlateHull, TotalsQuery};
use crate::scene::{built_in, excerpt};
use crate::text::{human, round_up};

pub const WALL_WIDTH: f64 = 3.0;
const MOST_NAMES: usize = 40;

pub fn draw_floor(arena: Res<Enclosure>, mut canvas: Canvas) {
    let everywhere = Region::around(DVec2::ZERO, DVec2::splat(limits::LARGEST));
    let floor = arena.map_or(everywhere, |arena| Region::between(DVec2::ZERO, arena.size));
    canvas.rectangle(floor, Paint(canvas.palette.floor, 1.0));
}

type Drawn<'a> = (
    &'a Id,
    &'a Position,
    &'a Velocity,
    &'a Turning,
    &'a PreviousPose,
    &'a Radius,
    &'a Appearance,
    &'a Roles,
);

pub fn draw_balls(
    balls: Query<Drawn, Without<PlateHull>>,
    (playback, view): (Res<Playback>, Res<ViewSettings>),
    (selection, hand): (Res<Selection>, Res<Hand>),
    mut peaks: ResMut<Peaks>,
    mut canvas: Canvas,
) {
    // A planet is far smaller than a pixel. Specks are drawn larger, the more so the fewer they are.
    let least = canvas.viewport.metres((40.0 / (balls.iter().len() as f64).sqrt()).clamp(1.0, 4.0));
    let mut selected = Vec::new();
    // The scale ends at twice the greatest rms speed so far.
    let squares =
        view.speed_colors.then(|| balls.iter().map(|ball| ball.2.length_squared()).sum::<f64>());
    let fast = squares
        .map(|sum| 2.0 * (sum / balls.iter().len() as f64).sqrt())
        .filter(|fast| fast.is_finite());
    peaks.speed = fast.map_or(0.0, |fast| fast.max(peaks.speed));

    balls.iter().for_each(
        |(&id, position, velocity, turning, previous, radius, appearance, roles)| {
            let centre = previous.toward(position, playback.blend);
            let angle = previous.angle + (turning.angle - previous.angle) * playback.blend;
            let color = match peaks.speed {
                0.0 => appearance.color_of(id, roles),
                fast => palette::of_level(velocity.length() / fast),
            };
            let paint = Paint(color, 1.0);
            let radius = radius.max(least);
            canvas.ball(centre, radius, angle, roles.pinned, paint);
            if selection.contains(&Item::Ball(id)) {
                selected.push((id, centre, radius));
            }
        },
    );
    let paint = Paint(canvas.palette.accent, 1.0);
    for (id, centre, radius) in selected {
        canvas.ring(centre, radius + canvas.viewport.metres(4.0), paint);
        if let Some(grip) = hand.0.filter(|grip| grip.ball == id) {
            canvas.line(centre, grip.target, 2.0, paint);
        }
    }
}

pub fn draw_plates(
    plates: Query<(Drawn, &PlateHull)>,
    (playback, selection, hand): (Res<Playback>, Res<Selection>, Res<Hand>),
    peaks: Res<Peaks>,
    mut canvas: Canvas,
) {
    for ((&id, position, velocity, turning, previous, _, appearance, roles), hull) in &plates {
        let pose = Pose::of(previous.place_toward(position, turning, playback.blend));
        let color = match peaks.speed {
            0.0 => appearance.color_of(id, roles),
            fast => palette::of_level(velocity.length() / fast),
        };
        for corners in hull.parts.iter().map(|part| &part.vertices) {
            for pair in corners[1..].windows(2) {
                canvas.triangle(
                    [corners[0], pair[0], pair[1]].map(|corner| pose.place(corner)),
                    Paint(color, 1.0),
                );
            }
        }
        // The darker rim also smooths the edges.
        let is_selected = selection.contains(&Item::Ball(id));
        let (width, rim) = if is_selected {
            (3.5, canvas.palette.accent)
        } else {
            (1.5, color.map(|part| (0.75 * f64::from(part)) as u8))
        };
        canvas.polyline(
            &hull.outline.iter().map(|&corner| pose.place(corner)).collect::<Vec<_>>(),
            width,
            Paint(rim, 1.0),
        );
        if let Some(grip) = hand.0.filter(|grip| grip.ball == id) {
            canvas.line(
                pose.place(grip.anchor),
                grip.target,
                2.0,
                Paint(canvas.palette.accent, 1.0),
            );
        }
    }
}

/// Under each body that has one.
pub fn draw_names(
    balls: Query<(Drawn, Option<&PlateHull>)>,
    bottles: Query<(&Bottle, &PreviousPose)>,
    (view, playback, clock): (Res<ViewSettings>, Res<Playback>, Res<Clock>),
    mut canvas: Canvas,
) {
    let balls =
        balls.iter().map(|((_, position, _, turning, previous, radius, appearance, _), hull)| {
            let place = previous.place_toward(position, turning, playback.blend);
            let lowest = hull.map(|hull| {
                hull.outline
                    .iter()
                    .map(|&corner| Pose::of(place).place(corner).y)
                    .fold(f64::INFINITY, f64::min)
            });
            (&appearance.name, DVec2::new(place.x, lowest.unwrap_or(place.y - radius.0)))
        });
    let bottles = bottles.iter().map(|(bottle, previous)| {
        (&bottle.name, previous.position.lerp(bottle.place(clock.time).truncate(), playback.blend))
    });
    let named = bottles.chain(balls).filter(|(name, _)| !name.is_empty());
    for (name, foot) in named.take(if view.names { MOST_NAMES } else { 0 }) {
        canvas.label(foot, DVec2::NEG_Y, excerpt(&built_in::translated(name)), canvas.palette.ink);
    }
}

pub fn draw_walls(
    walls: Query<(&Id, &Wall, &Outline)>,
    (arena, selection): (Res<Enclosure>, Res<Selection>),
    (clock, solver, playback): (Res<Clock>, Res<SolverSettings>, Res<Playback>),
    mut canvas: Canvas,
) {
    if let Some(arena) = arena.0 {
        canvas.polyline(&arena.outline(), WALL_WIDTH, Paint(canvas.palette.ink, 1.0));
    }
    let time = (clock.time - solver.step * (1.0 - playback.blend)).max(0.0);
    for (&id, wall, outline) in &walls {
        let selected = selection.contains(&Item::Wall(id));
        let (width, color) =
            if selected { (5.0, canvas.palette.accent) } else { (WALL_WIDTH, canvas.palette.ink) };
        let points = wall.points_at(outline, time);
        canvas.polyline(
            &points,
            if wall.belt == 0.0 { width } else { 2.5 * WALL_WIDTH },
            Paint(color, 1.0),
        );
        if wall.belt != 0.0 {
            draw_belt_marks(&points, wall.belt * time, &mut canvas);
        }
    }
}

/// Evenly spaced along a belt, which has run this far.
fn draw_belt_marks(points: &[DVec2], run: f64, canvas: &mut Canvas) {
    let length: f64 = Segment::along(points).map(|piece| piece.from.distance(piece.to)).sum();
    let spacing = round_up(canvas.viewport.metres(20.0).max(length / 2000.0));
    let mut next = run.rem_euclid(spacing);
    for Segment { from, to } in Segment::along(points) {
        while next < from.distance(to) {
            canvas.dot(
                from.move_towards(to, next),
                WALL_WIDTH + 1.0,
                Paint(canvas.palette.floor, 1.0),
            );
            next += spacing;
        }
        next -= from.distance(to);
    }
}

/// What the colours of speed stand for, in the stage's bottom right corner.
pub fn draw_speed_scale(peaks: Res<Peaks>, mut canvas: Canvas) {
    if peaks.speed == 0.0 {
        return;
    }
    let (stage, length) = (canvas.viewport.stage, canvas.viewport.metres(120.0));
    let end = canvas.viewport.place_at(DVec2::new(stage.max.x - 90.0, stage.max.y - 14.0));
    let start = end - DVec2::X * length;
    for share in (0..=40).map(|step| f64::from(step) / 40.0) {
        canvas.dot(start.lerp(end, share), 10.0, Paint(palette::of_level(share), 1.0));
    }
    canvas.label(start, DVec2::NEG_X, "0".to_owned(), canvas.palette.ink);
    canvas.label(end, DVec2::X, format!("{} m/s", human(peaks.speed, 3)), canvas.palette.ink);
}

pub fn draw_centre_of_mass(
    (view, playback): (Res<ViewSettings>, Res<Playback>),
    scales: TotalsQuery,
    bodies: Query<(&Position, &PreviousPose, &Mass), Without<Bottle>>,
    mut canvas: Canvas,
) {
    if view.center_of_mass {
        let totals = scales.without_fields();
        // The bodies are drawn a little behind where they are.
        let lag = |(now, then, mass): (&Position, &PreviousPose, &Mass)| {
            (then.toward(now, playback.blend) - now.0) * mass.0
        };
        let centre = totals.centre() + bodies.iter().map(lag).sum::<DVec2>() / totals.mass;
        if centre.is_finite() {
            canvas.target(centre, Paint(canvas.palette.ink, 1.0));
        }
    }
}
