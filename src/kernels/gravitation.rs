//! Newton's law of gravitation: a = Σ G m r / (r² + softening²)^1.5.

mod patch;
mod quadtree;
mod sums;
#[cfg(test)]
mod tests;
mod tree_sum;

use bevy::math::DVec2;

use super::geometry::Region;
use quadtree::Quadtree;

/// Up to this many bodies are summed pair by pair. More go through a quadtree.
pub const DIRECT_LIMIT: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Attractor {
    pub position: DVec2,
    /// G m
    pub strength: f64,
    core: f64,
}

impl Attractor {
    /// Solid balls come within half their radii only if they are made on one spot. The pull between
    /// them grows no further inside that core.
    pub fn new(position: DVec2, strength: f64, radius: f64, solid: bool) -> Self {
        Self { position, strength, core: if solid { radius / 2.0 } else { 0.0 } }
    }
}

/// What the others do at one body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    pub acceleration: DVec2,
    /// In J/kg.
    pub potential: f64,
}

/// Memory that one sum leaves to the next. To get it anew would take a tenth of a large step.
#[derive(Default)]
pub struct Room {
    tree: Quadtree,
    /// In the tree's order, and in that of the bodies.
    sorted: Vec<Field>,
    fields: Vec<Field>,
}

/// The field at each body. `opening` sets the accuracy of the tree, where one is used.
pub fn fields<'a>(
    bodies: &[Attractor],
    softening: f64,
    opening: f64,
    room: &'a mut Room,
) -> &'a [Field] {
    if bodies.len() > DIRECT_LIMIT {
        return tree_sum::fields(bodies, softening, opening, room);
    }
    room.fields = direct_sum(bodies, softening);
    &room.fields
}

fn direct_sum(bodies: &[Attractor], softening: f64) -> Vec<Field> {
    (0..bodies.len()).map(|index| field_at(bodies, index, softening)).collect()
}

/// The field of all the others at one of the bodies.
pub fn field_at(bodies: &[Attractor], index: usize, softening: f64) -> Field {
    let mut field = Field::default();
    for other in bodies[..index].iter().chain(&bodies[index + 1..]) {
        let arm = other.position - bodies[index].position;
        let inverse = inverse_distance(arm, softening, bodies[index].core + other.core);
        field.acceleration += arm * inverse * (other.strength * inverse * inverse);
        field.potential -= other.strength * inverse;
    }
    field
}

/// The squares that the tree cuts into quarters, or none where no tree is used.
pub fn divided_squares(bodies: &[Attractor]) -> Vec<Region> {
    let mut tree = Quadtree::default();
    if bodies.len() > DIRECT_LIMIT {
        tree.rebuild(bodies);
    }
    tree.squares()
}

/// Points on one spot have no direction to pull in, and give zero.
fn inverse_distance(arm: DVec2, softening: f64, cores: f64) -> f64 {
    let squared = (arm.length_squared() + softening * softening).max(cores * cores);
    if squared > 0.0 { squared.sqrt().recip() } else { 0.0 }
}

/// The substeps a second that follow every pair closely. Each then turns through at most `turn`
/// radians of an orbit, at ω = √(G M / r³), and none closes more than a fifth of its distance, so
/// that no close pass falls between two substeps.
pub fn substep_rate(bodies: &[Attractor], velocities: &[DVec2], softening: f64, turn: f64) -> f64 {
    let mut rate_squared: f64 = 0.0;
    for (index, (a, velocity)) in bodies.iter().zip(velocities).enumerate() {
        for (b, other_velocity) in bodies[..index].iter().zip(velocities) {
            let inverse = inverse_distance(b.position - a.position, softening, a.core + b.core);
            let orbiting = (a.strength + b.strength) * inverse / (turn * turn);
            let passing = 25.0 * velocity.distance_squared(*other_velocity);
            rate_squared = rate_squared.max(orbiting.max(passing) * inverse * inverse);
        }
    }
    rate_squared.sqrt()
}
