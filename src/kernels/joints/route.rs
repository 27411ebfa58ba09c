//! The way that a string takes over its pulleys: straight legs, each tangent to the wheels at its ends,
//! with an arc round each wheel between them.

use std::f64::consts::{PI, TAU};

use bevy::math::DVec2;
use smallvec::SmallVec;

use crate::maths;

/// An end of the string, which has no radius, or a wheel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stop {
    pub centre: DVec2,
    pub radius: f64,
    /// The signed angle round it from the stop before to the stop after, in radians, when it was last
    /// measured. It counts whole turns.
    pub wrap: f64,
}

impl Stop {
    pub fn end(centre: DVec2) -> Self {
        Self { centre, ..Self::default() }
    }

    /// The wrap that takes the string round the side away from these neighbours.
    pub fn far_side(self, neighbours: [DVec2; 2]) -> f64 {
        let near_side = Self { wrap: 0.0, ..self }.wrap_at(neighbours);
        near_side - TAU.copysign(near_side)
    }

    /// Its neighbours fix the wrap only up to whole turns, so this takes the value nearest to the last one.
    pub fn wrap_at(self, [before, after]: [DVec2; 2]) -> f64 {
        let between = maths::angle_between(before - self.centre, after - self.centre);
        between + TAU * ((self.wrap - between) / TAU).round()
    }

    /// Its radius, which is positive if the string goes round it anticlockwise.
    pub fn rim(self) -> f64 {
        self.radius.copysign(self.wrap)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// The indices of its two stops, and where it touches each.
    pub stops: [usize; 2],
    pub ends: [DVec2; 2],
    pub direction: DVec2,
    pub length: f64,
    /// The radians by which the string has turned since the leg before.
    pub turn: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Route {
    pub legs: SmallVec<[Leg; 2]>,
    pub length: f64,
}

impl Route {
    /// It leaves out any wheel that the string has lifted off.
    pub fn over(stops: &[Stop]) -> Self {
        Self::pulled_taut(stops, |_| {})
    }

    /// Tells `lift` each stop that it leaves out, between its neighbours at that moment.
    fn pulled_taut(stops: &[Stop], mut lift: impl FnMut([usize; 3])) -> Self {
        let mut touched: SmallVec<[usize; 4]> = (0..stops.len()).collect();
        loop {
            let route = Self::through(stops, &touched);
            let wrap = |place: usize| stops[touched[place]].wrap;
            let lifted =
                (1..route.legs.len()).filter(|&place| route.legs[place].turn * wrap(place) <= 0.0);
            // A wheel may only seem lifted, beside one that is. That one has the least wrap.
            let Some(place) = lifted.min_by(|&a, &b| wrap(a).abs().total_cmp(&wrap(b).abs()))
            else {
                return route;
            };
            lift([touched[place - 1], touched[place], touched[place + 1]]);
            touched.remove(place);
        }
    }

    /// The stops that it touches.
    pub fn touched(&self) -> impl Iterator<Item = usize> {
        [0].into_iter().chain(self.legs.iter().map(|leg| leg.stops[1]))
    }

    pub fn through(stops: &[Stop], touched: &[usize]) -> Self {
        let (mut route, mut last_lean) = (Self::default(), 0.0);
        for pair in touched.windows(2) {
            let [from, to] = [stops[pair[0]], stops[pair[1]]];
            // The tangent leans from the line of centres by an angle whose sine is Δrim / distance.
            let (line, rise) = (to.centre - from.centre, to.rim() - from.rim());
            let length = (line.length_squared() - rise * rise).max(0.0).sqrt();
            let direction = DVec2::new(length, -rise).rotate(line).normalize_or(DVec2::X);
            let lean = if stops.len() > 2 { -libm::atan2(rise, length) } else { 0.0 };
            let turn = route.legs.last().map_or(0.0, |last| {
                from.wrap_at([stops[last.stops[0]].centre, to.centre]) - PI.copysign(from.wrap)
                    + lean
                    - last_lean
            });
            let ends = [from, to].map(|stop| stop.centre - direction.perp() * stop.rim());
            route.legs.push(Leg { stops: [pair[0], pair[1]], ends, direction, length, turn });
            (route.length, last_lean) = (route.length + length + from.rim() * turn, lean);
        }
        route
    }

    /// The unit vector along which tension pulls each end.
    pub fn directions(&self) -> [DVec2; 2] {
        [self.legs[0].direction, -self.legs[self.legs.len() - 1].direction]
    }
}

/// Brings each wheel's wrap up to date. It passes over a lifted neighbour, since the stop beyond that may go round the wheel.
pub fn rewind(stops: &mut [Stop]) {
    let mut corners = SmallVec::<[[usize; 3]; 2]>::new();
    let route = Route::pulled_taut(stops, |corner| corners.push(corner));
    corners.extend(
        route.legs.windows(2).map(|legs| [legs[0].stops[0], legs[0].stops[1], legs[1].stops[1]]),
    );
    for [before, wheel, after] in corners {
        let wrap = stops[wheel].wrap_at([stops[before].centre, stops[after].centre]);
        stops[wheel].wrap = maths::storable(wrap);
    }
}
