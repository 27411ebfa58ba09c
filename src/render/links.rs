//! Springs as coils, rods as bars, strings as cords, and cloth as a shaded sheet.

use std::f64::consts::{PI, TAU};

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::{palette, sheets};
use crate::model::*;
use crate::physics::{PlacedLink, PlacedLinks};

/// The strain that gets the full colour, in a spring that has no breaking strain.
const FULL_STRAIN: f64 = 0.25;
const TURNS: u32 = 10;
/// Corners in each turn of a coil.
const CORNERS: u32 = 12;

/// Those that are `CENTRAL` go behind the balls, and the rest in front, where their anchors show.
pub fn draw_links<const CENTRAL: bool>(
    links: PlacedLinks,
    (playback, view, selection): (Res<Playback>, Res<ViewSettings>, Res<Selection>),
    mut canvas: Canvas,
) {
    let links: Vec<PlacedLink> = links
        .chosen(playback.blend, |link| !link.kind.is_joint() && link.is_central() == CENTRAL)
        .collect();
    let greatest =
        links.iter().map(|placed| placed.tension.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let plain = canvas.palette.link;
    let color = |placed: &PlacedLink| {
        let link = placed.link;
        match link.kind {
            _ if !view.strain => link.color.unwrap_or(plain),
            LinkKind::Spring => palette::of_strain(
                placed.stretch() / (link.length * link.breaking_strain.unwrap_or(FULL_STRAIN)),
            ),
            // These have no strain to speak of, so they show their share of the greatest tension.
            _ => palette::of_strain(placed.tension / greatest),
        }
    };
    let triangles = sheets::draw_sheets(&links, color, &mut canvas);
    for (placed, triangles) in links.iter().zip(triangles) {
        if selection.contains(&Item::Link(placed.link.id)) && placed.link.look != Look::Hidden {
            for [from, to] in placed.stretches() {
                canvas.line(from, to, 12.0, Paint(canvas.palette.accent, 0.35));
            }
        }
        let ([from, to], paint) = (placed.ends.map(|end| end.centre), Paint(color(placed), 1.0));
        // A solid link is drawn as thick as it is.
        let girth = if placed.link.solid {
            2.0 * placed.ends[0].radius.min(placed.ends[1].radius)
        } else {
            0.0
        };
        let girth = girth * canvas.viewport.pixels_per_metre;
        match (placed.link.look, placed.link.kind) {
            (Look::Hidden, _) => {}
            (Look::Sheet, _) if triangles > 1 => {}
            (_, LinkKind::String) => draw_string(placed, girth.max(2.0), paint, &mut canvas),
            (Look::Plain, LinkKind::Spring) => draw_coil(placed, paint, &mut canvas),
            (Look::Plain, _) => canvas.line(from, to, girth.max(5.0), paint),
            (Look::Cord | Look::Sheet, _) => canvas.line(from, to, girth.max(2.0), paint),
        }
    }
}

/// A helix seen a little from one end, between the rims of the two balls.
fn draw_coil(placed: &PlacedLink, paint: Paint, canvas: &mut Canvas) {
    let ([a, b], route) = (placed.ends, placed.route());
    let along = route.directions()[0];
    let room = route.length - a.radius - b.radius;
    if room < canvas.viewport.metres(12.0) {
        return canvas.line(a.centre, b.centre, 2.0, paint);
    }
    let wide = (0.09 * placed.link.length)
        .clamp(canvas.viewport.metres(4.0), canvas.viewport.metres(13.0));
    let (start, run) = (a.centre + along * (a.radius + 0.1 * room), 0.8 * room);
    let corner = |index: u32| {
        let share = f64::from(index) / f64::from(TURNS * CORNERS);
        let (sin, cos) = libm::sincos(TAU * f64::from(TURNS) * share);
        start + along.rotate(DVec2::new(run * share + 0.3 * wide * (1.0 - cos), wide * sin))
    };
    let coil = (0..=TURNS * CORNERS).map(corner);
    canvas.polyline(
        &[a.centre].into_iter().chain(coil).chain([b.centre]).collect::<Vec<_>>(),
        2.0,
        paint,
    );
}

fn draw_string(placed: &PlacedLink, width: f64, paint: Paint, canvas: &mut Canvas) {
    let parts: Vec<[DVec2; 2]> = placed.stretches().collect();
    let slack = (-placed.stretch()).max(0.0) / parts.len() as f64;
    for &[from, to] in &parts {
        // An arch of height d over a chord c is longer than it by about (π d)² / 4 c.
        let height = 2.0 / PI * (slack * (from.distance(to) + slack / 2.0)).sqrt();
        let across = (to - from).normalize_or(DVec2::X).perp();
        let bulge = across * height * if across.y > 0.0 { -1.0 } else { 1.0 };
        let shares = (0..=24).map(|index| f64::from(index) / 24.0);
        let arch: Vec<_> =
            shares.map(|share| from.lerp(to, share) + bulge * libm::sin(PI * share)).collect();
        canvas.polyline(&arch, width, paint);
    }
    for wheel in &placed.wheels {
        canvas.ring(wheel.centre, wheel.radius, paint);
    }
}
