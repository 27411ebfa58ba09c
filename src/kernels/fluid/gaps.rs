//! The gaps between a body and the solids round it, measured by ray casting. Where one is too thin for particles to
//! flow through, a film stands in for them, and [`super::films`] gives its force.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use bevy::math::{DMat2, DVec2};

use super::solids::Solid;
use super::surface::{Opposite, Patch, Surface};
use super::{Particle, SUPPORT_IN_SPACINGS, Water, kernel, solids};
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;

/// In spacings: a gap is filled by a film up to the first of these, and by particles alone from the second.
const GAPS: (f64, f64) = (2.0, 4.0);
/// The same where the gap has particles in it, which jam in wider ones. A dry gap that wide is truly empty.
const WET_GAPS: (f64, f64) = (3.0, 6.0);
/// In spacings: a ray starts this far inside its body, which may have sunk a little into another.
const SUNK: f64 = 0.25;
/// A patch is wet if particles fill this much of the kernel before it. They fill half of it in a square corner.
const WET_FILL: f64 = 0.3;
/// A film's end is wet if one of this many patches beyond it is.
const NEAR_END: usize = 6;
/// Two patches are on the same side if the cosine between their normals is above this.
const SAME_SIDE: f64 = 0.99;
/// A direction counts as across the gaps if more than about this share of the films face that way.
const LEAST_SHARE: f64 = 0.02;

enum Obstacle {
    Piece(Segment),
    Ball(Circle),
}

impl Obstacle {
    /// How far a ray goes before it meets this, and the normal there.
    fn meet(&self, start: DVec2, direction: DVec2) -> Option<(f64, DVec2)> {
        let (distance, normal) = match *self {
            Self::Piece(piece @ Segment { from, to }) => {
                let across = direction.perp_dot(to - from);
                let share = (from - start).perp_dot(direction) / across;
                let meeting = || ((from - start).perp_dot(to - from) / across, piece.left());
                (0.0..=1.0).contains(&share).then(meeting)?
            }
            Self::Ball(Circle { centre, radius }) => {
                let half_chord_squared =
                    radius.powi(2) - direction.perp_dot(centre - start).powi(2);
                let half_chord = (half_chord_squared >= 0.0).then(|| half_chord_squared.sqrt())?;
                let distance = direction.dot(centre - start) - half_chord;
                (distance, (start + direction * distance - centre) / radius)
            }
        };
        (distance >= 0.0).then_some((distance, normal))
    }
}

impl Water {
    /// A body of less than the support radius across is not resolved anyway.
    pub(super) fn is_resolved(&self, solid: u32) -> bool {
        2.0 * self.solids[solid as usize].radius > self.support_radius
    }

    /// A body's surface in patches of half a spacing, with what each one touches and faces.
    pub(super) fn survey(&self, index: u32, wetting: &[&Particle], walls: &Walls) -> Surface {
        let (solid, spacing) =
            (&self.solids[index as usize], self.support_radius / SUPPORT_IN_SPACINGS);
        let mut surface =
            Surface::new(solid, walls.movers.get(index as usize - 1), spacing / 2.0, walls);
        let obstacles = self.obstacles(index, walls);
        let others: BTreeSet<u32> =
            obstacles.iter().map(|each| each.0).filter(|&other| other != index).collect();
        for patch in &mut surface.patches {
            let point = solid.centre + patch.offset;
            let [start, outside] =
                [-SUNK, SUNK].map(|depth| point + patch.normal * (depth * spacing));
            // Bodies that share a joint may overlap. Where their faces coincide, the earlier has the surface.
            let buries = |&other: &u32| {
                self.is_in(other, start, walls)
                    && (other < index || self.is_in(other, outside, walls))
            };
            if others.iter().any(buries) {
                continue;
            }
            patch.is_wet = self.fill_before(point, patch.normal, wetting) > WET_FILL;
            let met = obstacles.iter().filter_map(|(other, obstacle)| {
                let (distance, normal) = obstacle.meet(start, patch.normal)?;
                Some(Opposite { solid: *other, distance: distance - SUNK * spacing, normal })
            });
            // The ray leaves the body's own surface first, and may meet it again across a hollow.
            let is_gap = |&Opposite { solid: other, distance, .. }: &Opposite| {
                (other != index || distance > SUNK * spacing) && distance < 2.0 * solid.radius
            };
            patch.faces = met
                .filter(is_gap)
                .min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.solid.cmp(&b.solid)));
            let gap = patch.faces.map_or(f64::INFINITY, |opposite| opposite.distance / spacing);
            let (thin, wide) = if patch.is_wet { WET_GAPS } else { GAPS };
            patch.film = ((wide - gap) / (wide - thin)).clamp(0.0, 1.0);
        }
        surface.for_each_run(
            |patch| patch.faces.is_some(),
            |_, run, _| run.chunk_by_mut(|a, b| !is_rim(a, b, spacing)).for_each(fill_pockets),
        );
        surface
    }

    /// Whether a point is inside a ball, a box or a polygon.
    fn is_in(&self, solid: u32, point: DVec2, walls: &Walls) -> bool {
        let Solid { centre, radius, is_round, .. } = self.solids[solid as usize];
        let outline = (solid as usize).checked_sub(1).and_then(|mover| walls.movers.get(mover));
        is_round && point.distance_squared(centre) < radius * radius
            || outline.is_some_and(|mover| mover.plate.is_some() && walls.encloses(mover, point))
    }

    /// The share of the half of the kernel before a point of a surface that these particles fill.
    fn fill_before(&self, point: DVec2, normal: DVec2, particles: &[&Particle]) -> f64 {
        let weigh = |particle: &&Particle| {
            let offset = (particle.position - point) / self.support_radius;
            let is_before = offset.length_squared() < 1.0 && offset.dot(normal) > 0.0;
            if is_before { particle.area * kernel::wendland(offset.length()) } else { 0.0 }
        };
        2.0 * particles.iter().map(weigh).sum::<f64>() / self.support_radius.powi(2)
    }

    /// What lies within a body's diameter of it, each with its solid. One that is not resolved bounds no film: it
    /// would get the reaction, which could be thousands of times its own weight.
    fn obstacles(&self, index: u32, walls: &Walls) -> Vec<(u32, Obstacle)> {
        let (solid, balls) = (&self.solids[index as usize], &self.boundary.balls);
        let around = Circle { centre: solid.centre, radius: 3.0 * solid.radius };
        let mut obstacles: Vec<(u32, Obstacle)> = walls
            .near_now(around.centre, around.radius)
            .map(|piece| (solids::of_piece(piece, walls), Obstacle::Piece(walls.segment(piece))))
            .collect();
        balls.overlapping(around, |ball| {
            let other = walls.movers.len() as u32 + 1 + ball;
            obstacles.push((other, Obstacle::Ball(balls.circle(ball))));
            ControlFlow::Continue(())
        });
        obstacles.retain(|&(other, _)| other == solids::GROUND || self.is_resolved(other));
        obstacles
    }
}

/// A pocket lies between two thin gaps, in a run of patches that all face something. Only those gaps let water in,
/// so it is as much a film as the wider of them is.
fn fill_pockets(run: &mut [Patch]) {
    let (mut thinnest_before, mut thinnest_after) = (Vec::with_capacity(run.len()), 0.0);
    for patch in &*run {
        thinnest_before.push(patch.film.max(thinnest_before.last().copied().unwrap_or(0.0)));
    }
    for (patch, before) in run.iter_mut().zip(thinnest_before).rev() {
        thinnest_after = patch.film.max(thinnest_after);
        patch.film = thinnest_after.min(before);
    }
}

/// Whether a wall ends between two neighbouring patches of one side, at a dry hole. Such a drain is no pocket.
fn is_rim(a: &Patch, b: &Patch, spacing: f64) -> bool {
    let is_step = |on_rim: &Patch, over_hole: &Patch| {
        on_rim.faces.zip(over_hole.faces).is_some_and(|(rim, beyond)| {
            rim.solid == solids::GROUND
                && !over_hole.is_wet
                && beyond.distance - rim.distance > GAPS.0 * spacing
        })
    };
    a.normal.dot(b.normal) > SAME_SIDE && (is_step(a, b) || is_step(b, a))
}

/// Takes out each film that has no wet end, or a dry end under the water's level, as a plug has.
pub fn seal(surface: &mut Surface, is_under_level: impl Fn(&Patch) -> bool) {
    let seal = |before: &[Patch], film: &mut [Patch], after: &[Patch]| {
        let ends = [
            (
                before.iter().rev().take(NEAR_END).any(|patch| patch.is_wet),
                &before[before.len() - 1],
            ),
            (after.iter().take(NEAR_END).any(|patch| patch.is_wet), &after[0]),
        ];
        if ends.iter().all(|(is_wet, _)| !is_wet)
            || ends.iter().any(|(is_wet, end)| !is_wet && is_under_level(end))
        {
            film.iter_mut().for_each(|patch| patch.film = 0.0);
        }
    };
    surface.for_each_run(|patch| patch.film > 0.0, seal);
}

/// That of a body's films, taken together.
pub struct Shape {
    /// The largest share that a film has in a patch.
    pub weight: f64,
    /// The mean width of the gaps, and the films' mean offset from the body's centre.
    pub width: f64,
    pub middle: DVec2,
    /// It projects a vector on the directions across the gaps.
    pub across: DMat2,
}

impl Shape {
    /// Particles flow through no less than a `spacing`, so a thinner gap counts as that wide.
    pub fn of(solid: u32, surface: &Surface, spacing: f64) -> Option<Self> {
        let facing = surface.patches.iter().filter_map(|patch| Some((patch, patch.faces?)));
        let facing = facing.filter(|(_, opposite)| opposite.solid != solid);
        let weight = facing.clone().map(|(patch, _)| patch.film).fold(0.0, f64::max);
        let length: f64 = facing.clone().map(|(patch, _)| patch.film * patch.length).sum();
        let (mut width, mut middle, mut spread) = (0.0, DVec2::ZERO, DMat2::ZERO);
        for (patch, opposite) in facing {
            let (share, normal) = (patch.film * patch.length / length, opposite.normal);
            width += share * opposite.distance.clamp(spacing, SUPPORT_IN_SPACINGS * spacing);
            middle += share * patch.offset;
            spread += share * DMat2::from_cols(normal * normal.x, normal * normal.y);
        }
        (length > 0.0).then(|| {
            let square = spread * spread;
            let across = square * (square + DMat2::IDENTITY * LEAST_SHARE.powi(2)).inverse();
            Self { weight, width, middle, across }
        })
    }
}
