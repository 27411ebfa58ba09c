//! The pressure in a gap between two solids that is too thin for a particle.
//!
//! Real water creeps under a cork that lies on the bottom, and lifts it. Particles cannot, so the pressure on that part
//! of its surface is interpolated between the particles at the gap's two ends. A gap with water at one end only is sealed.

use std::f64::consts::TAU;

use bevy::math::{DVec2, DVec3};

use super::boundary::BoundaryContact;
use super::solids;
use super::{Particle, SUPPORT_IN_SPACINGS, Water, kernel};
use crate::kernels::collision::walls::Walls;
use crate::model::Account;

/// In spacings: a gap is filled by a film up to the first of these, and by particles alone from the second.
const GAPS: (f64, f64) = (1.0, 2.0);
/// A film bears a steady pressure, and no more than this over ρ c², which is twice that at the bottom of a still tank.
const MAX_PRESSURE: f64 = 0.02;

/// A short stretch of a solid's surface.
struct Patch {
    point: DVec2,
    /// Its outward normal times its length.
    area: DVec2,
}

/// The particles that touch one solid.
#[derive(Clone, Default)]
struct Touching<'a> {
    wetting: Vec<&'a Particle>,
    /// Those that touch another solid too, across a gap that is not thin, each with that solid.
    in_corners: Vec<(u32, &'a Particle)>,
}

impl Water {
    /// Finds the force of its films on each solid, which then holds for the step.
    pub fn find_films(&mut self, walls: &Walls) {
        let mut touching = vec![Touching::default(); self.solids.len()];
        for contacts in self.boundary.contacts.chunk_by(|a, b| a.particle == b.particle) {
            let particle = &self.particles[contacts[0].particle as usize];
            let solids = || {
                contacts
                    .chunk_by(|a, b| a.solid == b.solid)
                    .filter(|run| run.iter().any(|contact| !contact.is_on_link))
                    .map(|run: &[BoundaryContact]| run[0].solid)
            };
            let distance_to = |solid: u32| {
                let own = contacts.iter().filter(|contact| contact.solid == solid);
                own.map(|contact| contact.distance).fold(1.0, f64::min)
            };
            for solid in solids().filter(|&solid| self.has_films(solid)) {
                let Touching { wetting, in_corners } = &mut touching[solid as usize];
                wetting.push(particle);
                let is_open = |&other: &u32| {
                    other != solid
                        && (distance_to(solid) + distance_to(other)) * SUPPORT_IN_SPACINGS > GAPS.1
                };
                in_corners.extend(solids().filter(is_open).map(|other| (other, particle)));
            }
        }
        let mut forces = vec![DVec3::ZERO; self.solids.len()];
        for (solid, Touching { wetting, in_corners }) in (0..).zip(&mut touching) {
            in_corners.sort_by_key(|each| each.0);
            let patches =
                if in_corners.is_empty() { Vec::new() } else { self.patches(solid, walls) };
            for ends in in_corners.chunk_by(|a, b| a.0 == b.0) {
                let other = ends[0].0;
                // Each of two such solids finds the same film.
                let share = if self.has_films(other) { 0.5 } else { 1.0 };
                for patch in &patches {
                    let gap = self.distance_to(other, patch.point, walls) * SUPPORT_IN_SPACINGS
                        / self.support_radius;
                    let thinness = ((GAPS.1 - gap) / (GAPS.1 - GAPS.0)).clamp(0.0, 1.0);
                    if thinness > 0.0 {
                        let pressure = self.film_pressure(patch, ends.iter().map(|end| end.1));
                        let force = patch.area
                            * ((pressure - self.pressure_on(patch.point, wetting)).max(0.0)
                                * thinness
                                * share);
                        forces[solid as usize] -=
                            self.solids[solid as usize].wrench(patch.point, force);
                        forces[other as usize] +=
                            self.solids[other as usize].wrench(patch.point, force);
                    }
                }
            }
        }
        self.film_forces = forces;
    }

    /// Adds those forces to the solids.
    pub(super) fn apply_films(&mut self) {
        self.solids
            .iter_mut()
            .zip(&self.film_forces)
            .for_each(|(solid, force)| solid.force += force);
    }

    /// Call once the solids have all their accelerations, for a substep of length `h`.
    pub(super) fn book_films(&mut self, of_solids: &[DVec3], h: f64) {
        for ((solid, force), acceleration) in
            self.solids.iter().zip(&self.film_forces).zip(of_solids)
        {
            self.work[Account::Numerical] +=
                force.dot(solid.velocity + acceleration * (h / 2.0)) * h;
        }
    }

    /// A ball of less than the support radius across is not resolved anyway.
    fn has_films(&self, solid: u32) -> bool {
        let solid = &self.solids[solid as usize];
        solid.inertia.is_some() && 2.0 * solid.radius > self.support_radius
    }

    /// A solid's surface, in stretches of half a spacing.
    fn patches(&self, index: u32, walls: &Walls) -> Vec<Patch> {
        let solid = &self.solids[index as usize];
        let shares = |length: f64| {
            let count = (2.0 * SUPPORT_IN_SPACINGS * length / self.support_radius).ceil().min(1e4);
            (0..count as u32).map(move |step| ((f64::from(step) + 0.5) / count, length / count))
        };
        let Some(mover) = walls.movers.get(index as usize - 1) else {
            let on_rim = |(share, length): (f64, f64)| {
                let outward = crate::maths::direction(TAU * share);
                Patch { point: solid.centre + outward * solid.radius, area: outward * length }
            };
            return shares(TAU * solid.radius).map(on_rim).collect();
        };
        let sides = mover.pieces.clone().map(|piece| walls.segment(piece));
        let turning: f64 = sides
            .clone()
            .map(|side| (side.from - solid.centre).perp_dot(side.to - solid.centre))
            .sum();
        let along = sides.flat_map(|side| {
            shares(side.from.distance(side.to)).map(move |(share, length)| Patch {
                point: side.from.lerp(side.to, share),
                area: -side.left() * length * turning.signum(),
            })
        });
        along.collect()
    }

    /// It may be given as infinite if it is more than the support radius.
    fn distance_to(&self, index: u32, point: DVec2, walls: &Walls) -> f64 {
        let solid = &self.solids[index as usize];
        if solid.is_round {
            return point.distance(solid.centre) - solid.radius;
        }
        let is_own = |piece: &u32| solids::of_piece(*piece, walls) == index;
        let pieces = walls.near_now(point, self.support_radius).filter(is_own);
        pieces.map(|piece| walls.segment(piece).distance(point)).fold(f64::INFINITY, f64::min)
    }

    /// The pressure that these particles put on a point of a surface. They fill half of the kernel where it is wholly wet.
    fn pressure_on(&self, point: DVec2, wetting: &[&Particle]) -> f64 {
        let weigh = |each: &&Particle| {
            each.area
                * each.pressure
                * kernel::wendland(each.position.distance(point) / self.support_radius)
        };
        2.0 * wetting.iter().map(weigh).sum::<f64>() / self.support_radius.powi(2)
    }

    /// From a mean of the particles on each side, in which the nearest count most.
    fn film_pressure<'a>(&self, patch: &Patch, ends: impl Iterator<Item = &'a Particle>) -> f64 {
        let mut sides = [(0.0, DVec3::ZERO); 2];
        for particle in ends {
            let offset = particle.position - patch.point;
            let weight = (offset.length_squared() + self.support_radius.powi(2)).recip().powi(2);
            let (total, sum) = &mut sides[usize::from(patch.area.perp_dot(offset) > 0.0)];
            (*total, *sum) = (*total + weight, *sum + offset.extend(particle.pressure) * weight);
        }
        let [first, second] = sides.map(|(total, sum)| sum / total);
        let [to_first, to_second] = [first, second].map(|side| side.truncate().length());
        let between = first.lerp(second, to_first / (to_first + to_second));
        let pressure = between.z - self.gravity.dot(between.truncate());
        // A side with no particle has no mean.
        if pressure > 0.0 {
            pressure.min(2.0 * between.z.max(0.0)).min(MAX_PRESSURE * self.sound.powi(2))
        } else {
            0.0
        }
    }
}
