//! The hard stops. Pressure keeps most water off a solid, but a lone drop has none, so no particle
//! may come nearer than a quarter of its gap.

use bevy::math::DVec2;
use rayon::prelude::*;

use super::packed::SHARE;
use super::solids::{GROUND, Solid};
use super::{LIGHT, Particle, REACH, Water};
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::{Region, Segment};
use crate::kernels::parallel;

/// In gaps.
const SKIN: f64 = 0.25;
/// In a sharp corner, each wall may push a particle into the other.
const ROUNDS: u32 = 4;

/// Stops a particle's approach to a solid that lies along `normal`, with no bounce.
fn halt(particle: &mut Particle, solid: &mut Solid, normal: DVec2) {
    let approach = (particle.velocity - solid.velocity_at(particle.position)).dot(normal).max(0.0);
    let way = solid.wrench(particle.position, normal);
    let yielding = match solid.yielding {
        // A bottle takes the blow with its skin of water, which is given its share afterward.
        Some(yielding) if !solid.is_round => yielding * way,
        _ => solid.inertia.map(|inertia| way / inertia).unwrap_or_default(),
    };
    let impulse = approach / (particle.area.recip() + yielding.dot(way));
    particle.velocity -= normal * (impulse / particle.area);
    solid.velocity += yielding * impulse;
    solid.blow += way * impulse;
    solid.lost += impulse * approach / 2.0;
}

impl Water {
    /// Call once the solids and the walls have made a substep `h` long. No water leaves the `arena`,
    /// even under a bottle that is driven into its floor.
    pub fn stop_at_solids(&mut self, walls: &Walls, arena: Region, h: f64) {
        for touch in &self.shore.touches {
            let (particle, ball) = (
                &mut self.particles[touch.particle as usize],
                &mut self.solids[touch.solid as usize],
            );
            let least = ball.radius + SKIN * particle.area.sqrt();
            if ball.is_round && particle.position.distance_squared(ball.centre) < least * least {
                let normal = (ball.centre - particle.position).normalize_or(touch.normal);
                particle.position = ball.centre - normal * least;
                halt(particle, ball, normal);
            }
        }
        let (walls_moved, widest, mut near) =
            (walls.moved(), SKIN * self.reach / REACH, Vec::new());
        // Most are too far from any wall to be worth a square root.
        let rows =
            (self.particles.par_chunks(SHARE), self.starts.par_chunks(SHARE), &self.shore.surveys);
        let shares = parallel::map(rows.into_par_iter().enumerate(), LIGHT, |(number, share)| {
            let ((particles, starts, survey), mut near) = (share, Vec::new());
            let rows = particles.iter().zip(starts).zip(&survey.clearances);
            for (row, ((particle, start), &clearance)) in rows.enumerate() {
                let room = clearance - walls_moved - widest;
                let may_touch =
                    (room <= 0.0) | (particle.position.distance_squared(*start) >= room * room);
                if may_touch | !arena.contains(particle.position) {
                    near.push((number * SHARE + row, clearance));
                }
            }
            near
        });
        for (index, clearance) in shares.into_iter().flatten() {
            let (particle, start) = (&mut self.particles[index], self.starts[index]);
            let (skin, moved) =
                (SKIN * particle.area.sqrt(), particle.position.distance(start) + walls_moved);
            if moved + skin > clearance {
                near.clear();
                let pieces = walls.near_now(particle.position, 2.0 * (moved + skin));
                near.extend(pieces.map(|piece| Barrier {
                    wall: walls.segment(piece),
                    start: walls.carry(piece, start, 0.0..h),
                    solid: walls.mover_of(piece).map_or(GROUND as usize, |mover| mover + 1),
                }));
                keep_behind(particle, &near, &mut self.solids, skin);
            }
            particle.position = particle.position.max(arena.min).min(arena.max);
        }
    }
}

struct Barrier {
    wall: Segment,
    /// Where the particle started, as this wall now sees it.
    start: DVec2,
    solid: usize,
}

fn keep_behind(particle: &mut Particle, barriers: &[Barrier], solids: &mut [Solid], skin: f64) {
    for _ in 0..ROUNDS {
        let mut clear = true;
        for Barrier { wall, start, solid } in barriers {
            let (normal, depth) = if wall.is_crossed(*start, particle.position) {
                let left = (wall.to - wall.from).perp().normalize();
                let normal = if left.dot(*start - wall.from) >= 0.0 { -left } else { left };
                (normal, normal.dot(particle.position - wall.from) + skin)
            } else {
                let gap = wall.gap(particle.position, skin);
                (gap.axes.normal, -gap.width)
            };
            if depth > 1e-6 * skin {
                particle.position -= normal * depth;
                halt(particle, &mut solids[*solid], normal);
                clear = false;
            }
        }
        if clear {
            return;
        }
    }
    // There is no room for it where it is going, so it stays where it was.
    if let Some(crossed) =
        barriers.iter().rfind(|barrier| barrier.wall.is_crossed(barrier.start, particle.position))
    {
        particle.position = crossed.start;
    }
}
