//! A bottle's outline, mass properties and pose.

pub mod hand;
mod script;

use bevy::math::{DVec2, DVec3, dvec2};

use super::geometry::{Pose, Region, Segment};
use crate::model::{Bottle, BottleMotion, Mass, Position, Shape, Velocity, WorldSettings};

/// The density of PET, in kg/m³.
const PLASTIC_DENSITY: f64 = 1380.0;
/// The thickness of a bottle's wall, as a fraction of the lesser of its width and height.
const WALL_THICKNESS: f64 = 0.005;

/// The right half of each shape, from the base up, as shares of its width and height.
fn right_half(shape: Shape) -> &'static [[f64; 2]] {
    match shape {
        Shape::Box => &[[0.5, 0.0], [0.5, 1.0]],
        Shape::Cup => &[[0.36, 0.0], [0.5, 1.0]],
        Shape::Bottle => {
            &[[0.5, 0.0], [0.5, 0.66], [0.46, 0.74], [0.35, 0.81], [0.2, 0.88], [0.2, 1.0]]
        }
    }
}

/// The mass properties of a bottle, as a thin wall of uniform density.
#[derive(Clone, Debug)]
pub struct Shell {
    /// The vertices, relative to the middle of the base. A sealed bottle's last vertex repeats its
    /// first.
    pub outline: Vec<DVec2>,
    /// The centre of mass, relative to the middle of the base.
    pub centre: DVec2,
    pub mass: f64,
    /// The moment of inertia about the centre of mass.
    pub moment: f64,
    /// The bounding radius about the centre of mass.
    pub reach: f64,
}

impl Bottle {
    /// The vertices from one lip round to the other, relative to the middle of the base.
    pub fn inside(&self) -> Vec<DVec2> {
        if let Some(region) = Region::of_points(self.profile.iter().copied()) {
            let base = region.centre().with_y(region.min.y);
            return self
                .profile
                .iter()
                .map(|&point| (point - base) / region.size() * self.size)
                .collect();
        }
        let right = right_half(self.shape).iter().map(|&[x, y]| dvec2(x, y) * self.size);
        right.clone().rev().map(|point| point.with_x(-point.x)).chain(right).collect()
    }

    /// Its mass properties in a world of this thickness.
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
        let gyration_squared: f64 = bars()
            .map(|(middle, bar)| {
                bar / length * (bar * bar / 12.0 + middle.distance_squared(centre))
            })
            .sum();
        let mass = self.mass.unwrap_or(
            PLASTIC_DENSITY * WALL_THICKNESS * self.size.min_element() * length * thickness,
        );
        let reach = outline.iter().map(|point| point.distance(centre)).fold(0.0, f64::max);
        Shell {
            outline,
            centre,
            mass,
            moment: self.moment.unwrap_or(mass * gyration_squared),
            reach,
        }
    }

    /// The x and y of the middle of its base and its angle, with its script added.
    pub fn place(&self, time: f64) -> DVec3 {
        let scripted = if self.free { DVec3::ZERO } else { self.motion.script.at(time) };
        self.motion.position.extend(self.motion.angle) + scripted
    }

    pub fn pose(&self, time: f64) -> Pose {
        Pose::of(self.place(time))
    }

    /// Its vertices in world coordinates. A sealed bottle's last vertex repeats its first.
    pub fn outline(&self, time: f64) -> Vec<DVec2> {
        let pose = self.pose(time);
        self.shell(1.0).outline.into_iter().map(|point| pose.place(point)).collect()
    }

    /// The components that it shares with every other body. They are those of its shell's centre.
    pub fn as_body(&self, time: f64, thickness: f64) -> (Position, Velocity, Mass) {
        let (shell, velocity) = (self.shell(thickness), self.speeds(time).truncate());
        (Position(self.pose(time).place(shell.centre)), Velocity(velocity), Mass(shell.mass))
    }

    /// The energy of a free bottle's shell: ½ m v² + ½ I ω² − m g·x.
    pub fn energy(&self, world: &WorldSettings) -> f64 {
        let (shell, motion) = (self.shell(world.thickness), &self.motion);
        let centre = self.pose(0.0).place(shell.centre);
        shell.mass * (motion.velocity.length_squared() / 2.0 - world.gravity.dot(centre))
            + shell.moment * motion.spin.powi(2) / 2.0
    }

    /// A motion with the pose and velocities that it has at this time, and no script.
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

    /// Its rigid velocity field, v + ω × r.
    pub fn flow(&self, time: f64) -> impl Fn(DVec2) -> DVec2 + use<> {
        let (speeds, centre) = (self.speeds(time), self.pose(time).place(self.shell(1.0).centre));
        move |place| speeds.truncate() + (place - centre).perp() * speeds.z
    }

    /// The velocity of the shell's centre, and its spin.
    pub fn speeds(&self, time: f64) -> DVec3 {
        if self.free || self.motion.script.is_empty() {
            return self.motion.velocity.extend(self.motion.spin);
        }
        let rate = self.motion.script.rate(time);
        let arm = self.pose(time).turn.rotate(self.shell(1.0).centre);
        rate + (arm.perp() * rate.z).extend(0.0)
    }
}
