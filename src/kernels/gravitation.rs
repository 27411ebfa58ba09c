//! Newton's law of gravitation, with Plummer softening ε:
//!
//! ```text
//! a =  Σ G m r / (r² + ε²)^(3/2)
//! φ = −Σ G m / (r² + ε²)^(1/2)
//! ```
//!
//! Where two cores overlap, the sum c of their radii takes the place of the distance, and φ = −G m (3 c² − r² − ε²) / 2 c³.
//!
//! Coulomb's law has the same form, with k q in the place of G m, and that may have either sign.
//!
//! A few bodies are summed directly, and many through a Barnes–Hut tree, in [`tree_sum`].

mod interaction_lists;
mod local_expansion;
mod quadtree;
mod sums;
#[cfg(test)]
mod tests;
mod tree_sum;

use bevy::math::DVec2;

use super::body::Body;
use super::geometry::Region;
use quadtree::Quadtree;
use sums::Summand;

/// Up to this many bodies are summed pair by pair. More go through a quadtree.
pub const DIRECT_LIMIT: usize = 256;
/// Two supported bodies count as moving at no less than this share of their orbital speed.
const SUPPORTED_SPEED: f64 = 0.02;
/// They are taken for parts of one lump if their cores span this share of their distance.
const LUMP_RATIO: f64 = 0.125;

#[derive(Clone, Copy, Debug, Default)]
pub struct Attractor {
    pub position: DVec2,
    /// The gravitational parameter, G m.
    pub gm: f64,
    core_radius: f64,
}

impl Body {
    /// Forces at a distance grow no further once two cores overlap. A plate's centre may lie anywhere near its edge, so it has none.
    pub fn core_radius(&self) -> f64 {
        if self.collides && self.plate.is_none() { self.radius / 2.0 } else { 0.0 }
    }
}

impl Attractor {
    /// A solid ball has a core of half its radius. Cores overlap only if balls are jointed, or created on top
    /// of each other. The attraction is then that inside a uniform sphere, and falls to zero at the centre.
    pub fn new(position: DVec2, gm: f64, radius: f64, solid: bool) -> Self {
        Self { position, gm, core_radius: if solid { radius / 2.0 } else { 0.0 } }
    }
}

/// The gravitational field of all the other bodies at one body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    pub acceleration: DVec2,
    /// In J/kg.
    pub potential: f64,
}

/// Scratch buffers that are reused between sums. Allocating them anew would take a tenth of a large
/// step.
#[derive(Default)]
pub struct Scratch {
    tree: Quadtree,
    /// The sums in the tree's order, and in the order of the input.
    sorted: Vec<DVec2>,
    sums: Vec<DVec2>,
}

/// The acceleration of each body. `opening_angle` is the θ of the Barnes–Hut tree, if one is used.
pub fn accelerations<'a>(
    bodies: &[Attractor],
    softening: f64,
    opening_angle: f64,
    scratch: &'a mut Scratch,
) -> &'a [DVec2] {
    if bodies.len() > DIRECT_LIMIT {
        return tree_sum::sum(Summand::Acceleration, bodies, (softening, opening_angle), scratch);
    }
    scratch.sums.clear();
    scratch.sums.extend(direct_sum(bodies, softening).map(|field| field.acceleration));
    &scratch.sums
}

/// The potential at each body, in J/kg.
pub fn potentials(bodies: &[Attractor], softening: f64, opening_angle: f64) -> Vec<f64> {
    if bodies.len() > DIRECT_LIMIT {
        let scratch = &mut Scratch::default();
        let sums = tree_sum::sum(Summand::Potential, bodies, (softening, opening_angle), scratch);
        return sums.iter().map(|sum| sum.x).collect();
    }
    direct_sum(bodies, softening).map(|field| field.potential).collect()
}

fn direct_sum(bodies: &[Attractor], softening: f64) -> impl Iterator<Item = Field> {
    (0..bodies.len()).map(move |index| field_at(bodies, index, softening))
}

/// The field of all the others at one of the bodies.
pub fn field_at(bodies: &[Attractor], index: usize, softening: f64) -> Field {
    field_of(bodies[..index].iter().chain(&bodies[index + 1..]), &bodies[index], softening)
}

pub fn field_of<'a>(
    sources: impl IntoIterator<Item = &'a Attractor>,
    at: &Attractor,
    softening: f64,
) -> Field {
    let mut field = Field::default();
    for other in sources {
        let offset = other.position - at.position;
        let core = at.core_radius + other.core_radius;
        let inverse = inverse_distance(offset, softening, core);
        field.acceleration += offset * inverse * (other.gm * inverse * inverse);
        let depth = (core * core - offset.length_squared() - softening * softening).max(0.0);
        field.potential -= other.gm * inverse * (1.0 + depth * inverse * inverse / 2.0);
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

/// The inverse of the softened distance. It is zero for coincident points with no softening, whose
/// force has no direction.
fn inverse_distance(offset: DVec2, softening: f64, min_distance: f64) -> f64 {
    let squared =
        (offset.length_squared() + softening * softening).max(min_distance * min_distance);
    if squared > 0.0 { squared.sqrt().recip() } else { 0.0 }
}

/// How a body moves, as far as the choice of the substep depends on it.
#[derive(Clone, Copy, Debug)]
pub struct Movement {
    pub velocity: DVec2,
    /// Whether it rests on something.
    pub is_supported: bool,
}

/// The substeps per second that resolve every pair's motion. `coupling` gives the G M of a pair. In one substep it then turns
/// through at most `max_angle` radians of an orbit, at ω = √(G M / r³), and closes at most a fifth
/// of its distance, so no close encounter falls between two substeps.
///
/// Two bodies that contacts hold up are not in orbit. For them the angle is that which they really
/// turn through, at v / r. Within a lump it is the contacts that limit the accuracy, and free fall
/// need only be resolved roughly.
pub fn substep_rate(
    bodies: &[Attractor],
    movements: &[Movement],
    softening: f64,
    max_angle: f64,
    coupling: impl Fn(usize, usize) -> f64,
) -> f64 {
    let mut rate_squared: f64 = 0.0;
    for (index, (a, own)) in bodies.iter().zip(movements).enumerate() {
        for (earlier, (b, other)) in bodies[..index].iter().zip(movements).enumerate() {
            let inverse =
                inverse_distance(b.position - a.position, softening, a.core_radius + b.core_radius);
            // Both are squared speeds: that of a circular orbit, and the true one.
            let (orbital, speed) =
                (coupling(index, earlier) * inverse, own.velocity.distance_squared(other.velocity));
            let turning = if own.is_supported && other.is_supported {
                let is_one_lump = (a.core_radius + b.core_radius) * inverse > LUMP_RATIO;
                let speed = if is_one_lump { 0.0 } else { speed };
                speed.max(SUPPORTED_SPEED.powi(2) * orbital).min(orbital)
            } else {
                orbital
            };
            let needed = (turning / (max_angle * max_angle)).max(25.0 * speed);
            rate_squared = rate_squared.max(needed * inverse * inverse);
        }
    }
    rate_squared.sqrt()
}
