//! Puts water into blocks and bottles, and beads into bottles. Each fills only the free space.

mod beads;
pub(super) mod held;
mod resolution;
mod rows;

use bevy::math::DVec2;

pub use resolution::Resolution;

use super::obstacles::Obstacles;
use super::{Particle, Scene, validate};
use crate::kernels::collision::grid::Circle;
use crate::kernels::geometry::{Pose, Region};
use crate::kernels::polygon;
use crate::model::{Bottle, Id, Parcel, WATER_DENSITY, limits};
use crate::text::text;

/// A rectangle of water.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub from: DVec2,
    pub to: DVec2,
    pub particles: Option<u64>,
    pub velocity: DVec2,
}

/// What a bottle is to be filled with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Contents {
    pub fill: f64,
    pub particles: Option<u64>,
    pub beads: u64,
}

impl Block {
    pub fn region(&self) -> Region {
        Region::between(self.from, self.to)
    }

    pub fn area(&self) -> f64 {
        self.region().size().element_product()
    }
}

/// Fills one scene.
pub struct Filler<'a> {
    scene: &'a mut Scene,
    ids: &'a mut dyn Iterator<Item = Id>,
    /// The outlines of the water that it has put in.
    pools: Vec<Vec<DVec2>>,
    /// The water that was there before.
    earlier: Obstacles,
}

impl<'a> Filler<'a> {
    pub fn new(scene: &'a mut Scene, ids: &'a mut dyn Iterator<Item = Id>) -> Self {
        let earlier = Obstacles::of_circles(scene.particles.iter().map(Particle::circle));
        Self { scene, ids, pools: Vec::new(), earlier }
    }

    /// `each` is the area of a particle, as a [`Resolution`] gives it.
    pub fn fill_block(&mut self, block: &Block, each: Option<f64>) -> Result<(), String> {
        let mut region = block.region();
        let Some(each) = each.filter(|_| block.area() >= limits::SMALLEST) else {
            return Err(text!("no-area"));
        };
        if let Some(arena) = self.scene.arena {
            region = Region { min: region.min.max(DVec2::ZERO), max: region.max.min(arena.size) };
            if region.size().min_element() <= 0.0 {
                return Err(text!("water-outside-arena"));
            }
        }
        let gravity = self.scene.world.gravity;
        self.pour(&region.outline()[..4], Pose::new(DVec2::ZERO, 0.0), each, None, gravity, |_| {
            block.velocity
        })
    }

    pub fn fill_bottle(
        &mut self,
        bottle: &Bottle,
        fill: f64,
        each: Option<f64>,
    ) -> Result<(), String> {
        let (time, gravity) = (self.scene.clock.time, self.scene.world.gravity);
        let (pose, inside) = (bottle.pose(time), bottle.inside());
        let area = fill * polygon::area(&inside);
        let Some(each) = each.filter(|_| area >= limits::SMALLEST) else { return Ok(()) };
        let around = Region::of_points(bottle.outline(time).into_iter());
        let room = self.scene.arena.map(|arena| Region::between(DVec2::ZERO, arena.size));
        if around.zip(room).is_some_and(|(around, room)| !around.meets(&room)) {
            return Err(text!("water-outside-arena"));
        }
        // The water starts level. In a free bottle, which may be in flight, it starts on the base.
        let upright = (-gravity).try_normalize().filter(|_| !bottle.free).map(|up| -up.perp());
        let frame = Pose { turn: upright.unwrap_or(pose.turn), ..pose };
        let outline: Vec<_> = inside.iter().map(|&point| frame.own(pose.place(point))).collect();
        let weight =
            if bottle.free && bottle.speeds(time).length() > 0.0 { DVec2::ZERO } else { gravity };
        self.pour(&lowest(&outline, area), frame, each, bottle.id, weight, bottle.flow(time))
    }

    /// Fills an outline that is given in `frame`, with particles of about this area each.
    fn pour(
        &mut self,
        outline: &[DVec2],
        frame: Pose,
        each: f64,
        bottle: Option<Id>,
        gravity: DVec2,
        velocity: impl Fn(DVec2) -> DVec2,
    ) -> Result<(), String> {
        let wanted = self.scene.particles.len() as f64 + polygon::area(outline) / each;
        validate::particle_count(wanted.round() as u64)?;
        let (places, area) =
            rows::lay(outline, each, &rows::Taken::of(self.scene, &self.pools, frame, bottle));
        let (heights, obstacles) =
            (Region::of_points(outline.iter().copied()), Obstacles::of_solids(self.scene));
        let Some(heights) = heights else { return Ok(()) };
        let outline: Vec<_> = outline.iter().map(|&point| frame.place(point)).collect();
        let top = outline.iter().map(|&point| gravity.dot(point)).fold(f64::INFINITY, f64::min);
        for place in places {
            let position = obstacles.nudge(frame.place(place), 0.35 * area.sqrt());
            let is_inside = self.scene.arena.is_none_or(|arena| arena.contains(position));
            if is_inside
                && !self.earlier.block(Circle { centre: position, radius: 0.3 * area.sqrt() })
            {
                let pressure = WATER_DENSITY * (gravity.dot(position) - top).max(0.0);
                let layer = ((place.y - heights.min.y) / heights.size().y).clamp(0.0, 1.0);
                let parcel = Parcel { area, pressure, layer, bottle, ..Parcel::default() };
                let mut particle = Particle {
                    id: self.ids.next(),
                    position,
                    velocity: velocity(position),
                    parcel,
                };
                validate::section("particle", &mut particle).map_err(|error| error.to_string())?;
                self.scene.particles.push(particle);
            }
        }
        self.pools.push(outline);
        Ok(())
    }
}

/// The lowest part of an outline that has this area.
fn lowest(outline: &[DVec2], area: f64) -> Vec<DVec2> {
    let Some(Region { mut min, mut max }) = Region::of_points(outline.iter().copied()) else {
        return Vec::new();
    };
    for _ in 0..60 {
        let level = min.midpoint(max);
        *if polygon::area(&polygon::below(outline, level.y)) < area {
            &mut min
        } else {
            &mut max
        } = level;
    }
    polygon::below(outline, max.y)
}

impl Scene {
    /// What a bottle holds: the water that was filled into it, spilled or not, and the balls in it.
    pub fn contents(&self, bottle: &Bottle) -> Contents {
        let own = self.particles.iter().filter(|particle| particle.parcel.bottle == bottle.id);
        let (count, area) =
            own.fold((0, 0.0), |(count, area), particle| (count + 1, area + particle.parcel.area));
        Contents {
            fill: (area / polygon::area(&bottle.inside())).min(1.0),
            particles: (count > 0).then_some(count),
            beads: self.balls.iter().filter(self.is_bead_of(bottle)).count() as u64,
        }
    }

    /// Gives a bottle new contents. Water starts afresh, and beads stay as far as they can.
    pub fn refill(
        &mut self,
        bottle: &Bottle,
        contents: Contents,
        ids: &mut dyn Iterator<Item = Id>,
    ) -> Result<(), String> {
        self.particles.retain(|particle| particle.parcel.bottle != bottle.id);
        self.set_beads(bottle, contents.beads, ids)?;
        let planned = [(contents.fill * polygon::area(&bottle.inside()), contents.particles)];
        let each = Resolution::of_fills(self, &planned).particle_area(0);
        Filler::new(self, ids).fill_bottle(bottle, contents.fill, each)
    }
}
