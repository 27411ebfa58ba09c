//! A bottle's outline, its mass, and where it is.

pub mod hand;
mod script;

use bevy::math::{DVec2, DVec3, dvec2};

use super::geometry::{Pose, Region, Segment};
use crate::model::{Bottle, BottleMotion, Shape, WorldSettings};

/// A plastic bottle: PET, in kg/m³, with a wall a two-hundredth of its width thick.
const PLASTIC: (f64, f64) = (1380.0, 0.005);

/// The right half of each shape, from the base up, as shares of its width and height.
fn half_of(shape: Shape) -> &'static [[f64; 2]] {
    match shape {
        Shape::Box => &[[0.5, 0.0], [0.5, 1.0]],
        Shape::Cup => &[[0.36, 0.0], [0.5, 1.0]],
        Shape::Bottle => {
            &[[0.5, 0.0], [0.5, 0.66], [0.46, 0.74], [0.35, 0.81], [0.2, 0.88], [0.2, 1.0]]
        }
    }
}

/// A uniform thin outline.
#[derive(Clone, Debug)]
pub struct Shell {
    /// From the middle of the base. A sealed bottle's ends where it starts.
    pub outline: Vec<DVec2>,
    /// Of mass, likewise.
    pub centre: DVec2,
    pub mass: f64,
    /// I about that centre.
    pub moment: f64,
    /// From that centre to the farthest corner.
    pub reach: f64,
}

impl Bottle {
    /// From one lip round to the other, measured from the middle of the base.
    pub fn inside(&self) -> Vec<DVec2> {
        if let Some(region) = Region::of_points(self.profile.iter().copied()) {
            let base = region.centre().with_y(region.min.y);
            return self
                .profile
                .iter()
                .map(|&point| (point - base) / region.size() * self.size)
                .collect();
        }
        let right = half_of(self.shape).iter().map(|&[x, y]| dvec2(x, y) * self.size);
        right.clone().rev().map(|point| point.with_x(-point.x)).chain(right).collect()
    }

    /// In a world of this thickness.
    pub fn shell(&self, thickness: f64) -> Shell {
        let mut outline = self.inside();
        outline.extend(outline.first().copied().filter(|_| self.sealed));
        let bars = || {
            Segment::along(&outline)
                .map(|bar| (bar.from.midpoint(bar.to), bar.from.distance(bar.to)))
        };
        let length: f64 = bars().map(|bar| bar.1).sum();
        let centre = bars().map(|(middle, bar)| middle * (bar / length)).sum::<DVec2>();
        // Each side is a bar, with m L² / 12 about its own middle.
        let spread: f64 = bars()
            .map(|(middle, bar)| {
                bar / length * (bar * bar / 12.0 + middle.distance_squared(centre))
            })
            .sum();
        let mass = self
            .mass
            .unwrap_or(PLASTIC.0 * PLASTIC.1 * self.size.min_element() * length * thickness);
        let reach = outline.iter().map(|point| point.distance(centre)).fold(0.0, f64::max);
        Shell { outline, centre, mass, moment: mass * spread, reach }
    }

    /// The x and y of the middle of its base and its angle in degrees, with its script added.
    pub fn place(&self, time: f64) -> DVec3 {
        let scripted = if self.free { DVec3::ZERO } else { self.motion.script.at(time) };
        self.motion.position.extend(self.motion.angle) + scripted
    }

    pub fn pose(&self, time: f64) -> Pose {
        Pose::of(self.place(time))
    }

    /// Its walls in the world. A sealed bottle's end where they start.
    pub fn outline(&self, time: f64) -> Vec<DVec2> {
        let pose = self.pose(time);
        self.shell(1.0).outline.into_iter().map(|point| pose.place(point)).collect()
    }

    /// Of a free one's shell: ½ m v² + ½ I ω² − m g·x.
    pub fn energy(&self, world: &WorldSettings) -> f64 {
        let (shell, motion) = (self.shell(world.thickness), &self.motion);
        let centre = self.pose(0.0).place(shell.centre);
        shell.mass * (motion.velocity.length_squared() / 2.0 - world.gravity.dot(centre))
            + shell.moment * motion.spin.to_radians().powi(2) / 2.0
    }

    /// The same place and speeds as it has at this time, with no script.
    pub fn taken_in_hand(&self, time: f64) -> BottleMotion {
        let (place, speeds) = (self.place(time), self.speeds(time));
        let (position, velocity) = (place.truncate(), speeds.truncate());
        BottleMotion {
            position,
            angle: place.z,
            velocity,
            spin: speeds.z,
            ..BottleMotion::default()
        }
    }

    /// The velocity that each place would have, were it fixed to the bottle.
    pub fn flow(&self, time: f64) -> impl Fn(DVec2) -> DVec2 + use<> {
        let (speeds, centre) = (self.speeds(time), self.pose(time).place(self.shell(1.0).centre));
        move |place| speeds.truncate() + (place - centre).perp() * speeds.z.to_radians()
    }

    /// The velocity of the shell's centre, and its spin in degrees/s.
    pub fn speeds(&self, time: f64) -> DVec3 {
        if self.free || self.motion.script.is_empty() {
            return self.motion.velocity.extend(self.motion.spin);
        }
        let rate = self.motion.script.rate(time);
        let arm = self.pose(time).turn.rotate(self.shell(1.0).centre);
        rate + (arm.perp() * rate.z.to_radians()).extend(0.0)
    }
}
