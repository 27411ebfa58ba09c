//! Measures of the whole world.

mod links;

use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;

pub use links::{Links, PlacedLink};

use crate::kernels::attraction::{self, Attractor};
use crate::model::*;

/// Sums over all balls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub balls: usize,
    /// ½ m v² + ½ I ω²
    pub kinetic: f64,
    /// −m g·x, which is zero at the origin, −G m₁ m₂ / r for each pair, and ½ k x² for springs.
    pub potential: f64,
    /// m v
    pub momentum: DVec2,
    /// x × m v + I ω, about the origin.
    pub angular_momentum: f64,
}

impl Totals {
    pub fn energy(&self) -> f64 {
        self.kinetic + self.potential
    }

    pub fn of(world: &mut World) -> Self {
        world.run_system_cached(|scales: Scales| scales.totals()).unwrap_or_default()
    }
}

type Measured<'a> =
    (&'a Position, &'a Velocity, &'a Turning, &'a Mass, &'a Radius, &'a Inertia, &'a Roles);

/// Lets a system read the [`Totals`].
#[derive(SystemParam)]
pub struct Scales<'w, 's> {
    balls: Query<'w, 's, Measured<'static>>,
    links: Links<'w, 's>,
    world: Res<'w, WorldSettings>,
    solver: Res<'w, SolverSettings>,
}

impl Scales<'_, '_> {
    pub fn totals(&self) -> Totals {
        let in_springs: f64 = self.links.placed(1.0).map(|link| link.energy()).sum();
        let mut totals = Totals { potential: self.attraction_energy() + in_springs, ..default() };
        for (position, velocity, turning, mass, radius, inertia, roles) in &self.balls {
            let (momentum, omega) = (mass.0 * velocity.0, turning.spin.to_radians());
            let spin_momentum = inertia.moment(mass.0, radius.0) * omega;
            totals.balls += 1;
            totals.kinetic += (momentum.dot(velocity.0) + spin_momentum * omega) / 2.0;
            totals.momentum += momentum;
            totals.angular_momentum += position.perp_dot(momentum) + spin_momentum;
            if roles.feels_gravity {
                totals.potential -= mass.0 * self.world.gravity.dot(position.0);
            }
        }
        totals
    }

    fn attraction_energy(&self) -> f64 {
        let world = &self.world;
        if world.attraction == 0.0 {
            return 0.0;
        }
        let members = self.balls.iter().filter(|(.., roles)| roles.attracts);
        let attractor = |(position, _, _, mass, radius, _, roles): Measured| {
            let solid = roles.collides && world.collisions;
            (Attractor::new(position.0, world.attraction * mass.0, radius.0, solid), mass.0)
        };
        let (attractors, masses): (Vec<_>, Vec<_>) = members.map(attractor).unzip();
        let fields = attraction::fields(&attractors, world.softening, self.solver.opening_angle);
        // Each pair is met from both its ends.
        fields.iter().zip(masses).map(|(field, mass)| mass * field.potential).sum::<f64>() / 2.0
    }
}

#[cfg(test)]
mod tests;
