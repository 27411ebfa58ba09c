//! A body crosses the edge of a field at the true moment.
//!
//! It flies through a substep with the force of the side that it began on. If it has crossed an edge, that flight is
//! gone over again, piece by piece, with the right force for each. A potential U falls to zero at the edge, and such a
//! step refracts the body as a surface does light. With the speed u across the edge, it goes on at
//!
//! ```text
//! u′ = √(u² − 2 ΔU / m)
//! ```
//!
//! or else it is reflected.

use bevy::math::DVec2;

use crate::kernels::geometry::Region;
use crate::maths;

/// A body that bounces on a step more often than this in a substep rests on it.
const MAX_CROSSINGS: u32 = 8;

/// A body on a parabola.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

/// What a field does to a body at a point inside it, per unit mass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inside {
    pub acceleration: DVec2,
    pub gyration: f64,
    pub potential: f64,
}

impl Flight {
    pub fn after(self, time: f64) -> Self {
        let velocity = self.velocity + self.acceleration * time;
        Self { position: self.position + self.velocity.midpoint(velocity) * time, velocity, ..self }
    }

    /// The first time within so long at which it leaves the region, or else enters it, and the axis that it crosses along.
    pub fn next_crossing(
        &self,
        region: Region,
        is_inside: bool,
        within: f64,
    ) -> Option<(f64, usize)> {
        let mut first = None;
        for (axis, edge, outward) in
            [0, 1].into_iter().flat_map(|axis| [(axis, region.min, -1.0), (axis, region.max, 1.0)])
        {
            // The gap to this edge closes as s = u t + ½ a t².
            let sign = if is_inside { outward } else { -outward };
            let [gap, u, a] = [edge - self.position, self.velocity, self.acceleration]
                .map(|each| sign * each[axis]);
            let arrival = (u * u + 2.0 * a * gap).sqrt();
            let time = if u > 0.0 { 2.0 * gap / (u + arrival) } else { (arrival - u) / a };
            let beside = self.after(time).position[1 - axis];
            let meets =
                is_inside || (region.min[1 - axis]..=region.max[1 - axis]).contains(&beside);
            if meets && (0.0..=first.map_or(within, |(time, _)| time)).contains(&time) {
                first = Some((time, axis));
            }
        }
        first
    }

    /// Takes it over a step of this height per unit mass. Returns whether it gets across.
    fn refract(&mut self, axis: usize, rise: f64) -> bool {
        let (speed, beyond) = (self.velocity[axis], speed_beyond(self.velocity[axis], rise));
        self.velocity[axis] = beyond.unwrap_or(-speed);
        beyond.is_some()
    }
}

/// u′, for a step of this height per unit mass. It is `None` if the body is reflected.
pub fn speed_beyond(speed: f64, rise: f64) -> Option<f64> {
    let squared = speed * speed - 2.0 * rise;
    (squared >= 0.0).then(|| squared.sqrt().copysign(speed))
}

/// A substep that has been gone over again.
pub struct Passage {
    pub end: Flight,
    /// The body's displacement while it was inside the field.
    pub way_inside: DVec2,
}

/// `end` is where a flight of length `h` has taken a body that `began_inside` the region or not. `inside_at` gives the field
/// at a point. After an impact only the last part of that flight is true, and a crossing may be missing from it.
pub fn cross(
    region: Region,
    (end, h): (Flight, f64),
    began_inside: bool,
    mut inside_at: impl FnMut(DVec2) -> Inside,
) -> Passage {
    let mut passage = Passage { end: end.after(-h), way_inside: DVec2::ZERO };
    let (mut is_inside, mut left, mut field) = (began_inside, h, Inside::default());
    for turn in 0..=MAX_CROSSINGS {
        let flight = &mut passage.end;
        let crossing =
            flight.next_crossing(region, is_inside, left).filter(|_| turn < MAX_CROSSINGS);
        let (time, start) = (crossing.map_or(left, |each| each.0), flight.position);
        let excess = f64::from(is_inside) - f64::from(began_inside);
        let half_turn = maths::direction(excess * field.gyration * time / 2.0);
        flight.velocity = half_turn.rotate(flight.velocity);
        *flight = flight.after(time);
        flight.velocity = half_turn.rotate(flight.velocity);
        if is_inside {
            passage.way_inside += flight.position - start;
        }
        let Some((_, axis)) = crossing else { break };
        field = inside_at(flight.position);
        is_inside ^=
            flight.refract(axis, if is_inside { -field.potential } else { field.potential });
        let excess = f64::from(is_inside) - f64::from(began_inside);
        (flight.acceleration, left) = (end.acceleration + field.acceleration * excess, left - time);
    }
    if region.contains(passage.end.position) != is_inside {
        cross_at_once(region, &mut passage.end, is_inside, inside_at);
    }
    passage
}

/// For a body that is found on the other side of the nearest edge.
fn cross_at_once(
    region: Region,
    flight: &mut Flight,
    was_inside: bool,
    mut inside_at: impl FnMut(DVec2) -> Inside,
) {
    let potential = inside_at(flight.position).potential;
    let edge = Edge::nearest(region, flight.position);
    if !flight.refract(edge.axis, if was_inside { -potential } else { potential }) {
        flight.position = edge.beside(flight.position, was_inside);
    }
}

/// One of a region's four.
#[derive(Clone, Copy)]
pub struct Edge {
    axis: usize,
    /// 1 or −1.
    outward: f64,
    coordinate: f64,
}

impl Edge {
    pub fn nearest(region: Region, point: DVec2) -> Self {
        let offset = point - region.centre();
        let axis = (offset.abs() - region.size() / 2.0).max_position();
        let (outward, corner) =
            if offset[axis] > 0.0 { (1.0, region.max) } else { (-1.0, region.min) };
        Self { axis, outward, coordinate: corner[axis] }
    }

    pub fn outward_normal(self) -> DVec2 {
        DVec2::AXES[self.axis] * self.outward
    }

    /// The nearest point to this one that is just inside the edge, or else just outside.
    pub fn beside(self, mut point: DVec2, is_inside: bool) -> DVec2 {
        let beyond = self.outward * (self.outward * self.coordinate).next_up();
        point[self.axis] = if is_inside { self.coordinate } else { beyond };
        point
    }
}
