//! All the articulations of a scene. They share no movable body, so each is solved by itself, on any core.

use bevy::math::{DVec2, DVec3};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Reaction;
use super::articulation::Articulation;
use super::equations::Connection;
use crate::kernels::body::Body;
use crate::kernels::graph;
use crate::kernels::parallel::{self, Results};
use crate::kernels::rules::Rules;
use crate::kernels::solver::convergence::Residual;

/// A connection is about as much work as so many balls.
pub const CONNECTION_COST: usize = 32;

#[derive(Default)]
pub struct Articulations {
    pub each: Vec<Articulation>,
    /// For each connection, in the order given: its articulation, and its index there.
    places: Vec<(usize, usize)>,
    /// For each body, the articulation that can move it. It is empty if there are none.
    holders: Vec<Option<u32>>,
}

impl Articulations {
    /// Sorts the connections into the connected components of their movable bodies.
    pub fn new(connections: Vec<Connection>, bodies: &[Body]) -> Self {
        if connections.is_empty() {
            return Self::default();
        }
        let incidence = || {
            let all = (0..).zip(&connections);
            let all = all.flat_map(|(index, each)| each.bodies().map(move |body| (body, index)));
            all.filter(|&(body, _)| bodies[body as usize].is_movable())
        };
        let firsts = graph::islands(connections.len(), incidence());
        let (mut sizes, mut places) = (Vec::new(), Vec::with_capacity(firsts.len()));
        for first in firsts {
            let number = places.get(first as usize).map_or(sizes.len(), |&(number, _)| number);
            sizes.resize(sizes.len().max(number + 1), 0);
            places.push((number, sizes[number]));
            sizes[number] += 1;
        }
        let mut holders = vec![None; bodies.len()];
        for (body, index) in incidence() {
            holders[body as usize] = Some(places[index as usize].0 as u32);
        }
        let mut groups: Vec<_> = sizes.into_iter().map(Vec::with_capacity).collect();
        for (connection, &(number, _)) in connections.into_iter().zip(&places) {
            groups[number].push(connection);
        }
        let grain = parallel::grain(CONNECTION_COST * places.len());
        Self {
            each: parallel::map(groups.into_par_iter(), grain, |own| {
                Articulation::new(own, bodies)
            })
            .into_vec(),
            holders,
            places,
        }
    }

    pub fn connections(&self) -> impl ExactSizeIterator<Item = &Connection> {
        self.places.iter().map(|&(number, index)| &self.each[number].connections[index])
    }

    #[inline]
    fn holder(&self, body: u32) -> Option<u32> {
        *self.holders.get(body as usize)?
    }

    #[inline]
    pub fn holds(&self, body: u32) -> bool {
        self.holder(body).is_some()
    }

    /// Lets each work on its own copy of its bodies' velocities, and then copies those back.
    fn solve<R: Send>(
        &mut self,
        bodies: &mut [Body],
        work: impl Fn(&mut Articulation, &[Body]) -> R + Sync,
    ) -> Results<R> {
        let grain = parallel::grain(CONNECTION_COST * self.places.len());
        let results = parallel::map(self.each.par_iter_mut(), grain, |each| {
            each.load(bodies);
            work(each, bodies)
        });
        self.each.iter().for_each(|each| each.store(bodies));
        results
    }

    pub fn prepare(&mut self, bodies: &mut [Body], rules: &Rules) {
        self.solve(bodies, |each, bodies| each.prepare(bodies, rules));
    }

    pub fn begin_relaxing(&mut self, bodies: &mut [Body], rules: &Rules) {
        self.solve(bodies, |each, bodies| each.begin_relaxing(bodies, rules));
    }

    pub fn iterate(&mut self, bodies: &mut [Body], h: f64) -> Residual {
        let residuals = self.solve(bodies, |each, bodies| each.iterate(bodies, h));
        residuals.into_iter().fold(Residual::default(), Residual::and)
    }

    pub fn extrapolate(&mut self, bodies: &mut [Body], momentum: f64) {
        self.solve(bodies, |each, _| each.extrapolate(momentum));
    }

    /// The impulses with which the joints answer a blow during the flight.
    pub(super) fn reaction(
        &mut self,
        blow: &[(u32, DVec3)],
        is_one_way: bool,
        bodies: &[Body],
        h: f64,
    ) -> Reaction {
        let mut struck: SmallVec<[u32; 4]> =
            blow.iter().filter_map(|part| self.holder(part.0)).collect();
        struck.sort_unstable();
        struck.dedup();
        let mut reaction = Reaction::default();
        for number in struck {
            self.each[number as usize].react(
                number,
                (blow, is_one_way),
                (bodies, h),
                &mut reaction,
            );
        }
        reaction
    }

    /// See [`Articulation::loads_on`]. Any number of them may load a pinned body.
    pub fn loads_on(&self, body: u32, place: DVec3) -> impl Iterator<Item = (DVec2, DVec3)> {
        self.each.iter().flat_map(move |each| each.loads_on(body, place))
    }
}
