//! Resolves the impacts of one instant: finds their contacts, and decides which belong together.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::coupled::{self, Blow, Solved};
use super::jam::{Effort, Jam};
use super::{Impact, Impacts, strike};
use crate::kernels::body::{Body, Material};
use crate::kernels::collision::contact_point::ContactPoint;
use crate::kernels::collision::corners::{self, CornerPair};
use crate::kernels::collision::neighbours::{Pair, PairKey};
use crate::kernels::collision::plates::{Moment, PlatePair};
use crate::kernels::collision::shapes::Manifold;
use crate::kernels::graph;

/// A second point of a plate or a bottle is struck with the first if its gap is within this share of their size.
const LEVEL: f64 = 1e-6;

impl Impacts<'_> {
    /// Lists in `changed` the bodies whose trajectories it has changed.
    #[inline]
    pub(super) fn resolve(&mut self, keys: &mut Vec<PairKey>, now: f64, changed: &mut Vec<u32>) {
        if keys.len() == 1 {
            return self.resolve_together(keys, now, changed);
        }
        keys.sort_unstable();
        keys.dedup();
        for cluster in self.clusters(keys) {
            self.resolve_together(&cluster, now, changed);
        }
    }

    /// The connected components of the impacts that share a movable body. All that joints hold count as one.
    fn clusters(&self, keys: &[PairKey]) -> Vec<Vec<PairKey>> {
        let incidence = (0..).zip(keys).flat_map(|(index, &key)| {
            let struck = self.predictor().indices_of(key).into_iter();
            let movable = struck.filter(|&body| self.bodies[body as usize].is_movable());
            movable.map(move |body| ((!self.constraints.holds(body)).then_some(body), index))
        });
        let mut clusters: BTreeMap<u32, Vec<PairKey>> = BTreeMap::new();
        for (component, &key) in graph::islands(keys.len(), incidence).into_iter().zip(keys) {
            clusters.entry(component).or_default().push(key);
        }
        clusters.into_values().collect()
    }

    #[inline]
    fn resolve_together(&mut self, keys: &[PairKey], now: f64, changed: &mut Vec<u32>) {
        let [a, b, _] =
            self.predictor().indices_of(keys[0]).map(|body| &self.bodies[body as usize]);
        let (jam, first) = (self.predictor().jam.between([a, b]), changed.len());
        let (waited, size) = (
            now - if b.is_movable() { a.time.max(b.time) } else { a.time },
            a.radius.min(b.radius),
        );
        let (mut contacts, mut is_held) = (SmallVec::<[(ContactPoint, Material); 1]>::new(), false);
        for &key in keys {
            self.neighbours.pair_mut(key).met = true;
            for body in self.predictor().indices_of(key) {
                self.bring(body, now, changed, first);
                is_held |= jam == Jam::None && self.constraints.holds(body);
            }
            self.find_contacts(key, (now, jam), &mut contacts);
        }
        let approach = contacts
            .first()
            .map_or(0.0, |(point, _)| -point.relative(self.bodies, |body| body.motion).x);

        let effort = match &contacts[..] {
            [(point, material)] if !is_held && is_central(point, self.bodies) => {
                strike(point, self.bodies, *material, &mut self.outcome.work);
                Effort::default()
            }
            _ => {
                let blow = |(point, material)| self.blow(point, material, is_held.then_some(now));
                let mut blows: Vec<Blow> = contacts.into_iter().map(blow).collect();
                let mut reached = 0;
                for body in blows.iter().flat_map(Blow::reached) {
                    self.bring(body, now, changed, first);
                    reached += 1;
                }
                let Solved { error, iterations } =
                    coupled::strike_together(&mut blows, self.bodies, &mut self.outcome.work);
                blows.iter().for_each(|blow| blow.record(self.constraints, &mut self.shapes.walls));
                self.outcome.is_unconverged |= error > coupled::NOTABLE_ERROR;
                let corrections = iterations as usize * (blows.len() + reached);
                Effort { corrections, reached: is_held.then_some(reached) }
            }
        };

        let affordable = self.rules.contact_work / self.struck.max(1);
        self.rules.impact_budget = affordable.clamp(1, self.rules.impact_budget);
        self.outcome.impacts += keys.len() as u64;
        self.stalled += effort.cost(keys) * usize::from(approach * waited < 1e-6 * size);
    }

    /// If joints hold its bodies, they pass it on at the time `held_at`. Those that are too weak for that give way.
    fn blow(&mut self, point: ContactPoint, material: Material, held_at: Option<f64>) -> Blow {
        let Self { bodies, constraints, rules, .. } = self;
        loop {
            let blow = Blow::new(point.clone(), material, bodies, |parts, is_one_way| {
                let reaction = |now| constraints.reaction(parts, is_one_way, (bodies, now), rules);
                held_at.map(reaction).unwrap_or_default()
            });
            match blow.overload(bodies) {
                Some(weakest) => constraints.give_way(weakest),
                None => return blow,
            }
        }
    }

    /// Takes a body to the time of an impact. If it is movable, it joins those from `first` on in `changed`.
    #[inline(always)]
    fn bring(&mut self, index: u32, now: f64, changed: &mut Vec<u32>, first: usize) {
        let body = &mut self.bodies[index as usize];
        let is_movable = body.is_movable();
        if is_movable && (body.time != now || !changed[first..].contains(&index)) {
            self.struck += u32::from(body.impacts == 0);
            body.impacts += 1;
            changed.push(index);
        }
        if body.is_moving() {
            self.shapes.walls.fly_to(self.bodies, index as usize, now);
        }
    }

    #[inline(always)]
    fn find_contacts(
        &mut self,
        key: PairKey,
        (now, jam): (f64, Jam),
        contacts: &mut SmallVec<[(ContactPoint, Material); 1]>,
    ) {
        let (Pair { a, b, .. }, bodies) = (*self.neighbours.pair(key), &*self.bodies);
        let material = |point: &ContactPoint| {
            let (a, b) = point.sides(bodies);
            let material = self.rules.material(a, b);
            if jam != Jam::None || (self.rules.merging && key.is_of_balls()) {
                Material { restitution: 0.0, ..material }
            } else {
                material
            }
        };
        if key.is_of_plates() || key.is_of_corners() {
            // The first impact of two outlines has found all their points.
            let [own, other, _] = self.predictor().indices_of(key);
            if key.is_of_corners()
                && contacts.iter().any(|found| is_between(found.0.bodies, [own, other]))
            {
                return;
            }
            return self.for_each_level_point(key, now, |point| {
                // A point that is leaving would only take energy from an elastic blow.
                let material = material(&point);
                if point.relative(bodies, |body| body.motion).x < 0.0 || material.restitution < 1.0
                {
                    contacts.push((point, material));
                }
            });
        }
        let Manifold { point, .. } = if key.is_of_balls() {
            Manifold::of_balls([a, b], bodies)
        } else {
            self.shapes.manifold([a, b], bodies)
        };
        if let Some(log) = self.log.as_mut().filter(|_| point.kind.far_end().is_none()) {
            log.push(Impact {
                ball: a,
                other: key.is_of_balls().then_some(b),
                normal: point.normal(),
            });
        }
        let material = material(&point);
        contacts.push((point, material));
    }

    /// Visits each point at which a plate's pair touches, or the two outlines of a corner's pair do.
    fn for_each_level_point(&self, key: PairKey, now: f64, mut visit: impl FnMut(ContactPoint)) {
        let (scene @ (walls, bodies), [own, other, _]) =
            ((&self.shapes.walls, &*self.bodies), self.predictor().indices_of(key));
        // A fixed wall's body is at the origin, wherever its corner is.
        let extent = bodies[if key.is_of_plates() { own } else { own.max(other) } as usize]
            .position
            .abs()
            .max_element();
        let margin = |size: f64| LEVEL * size + 1e-13 * extent;
        if key.is_of_plates() {
            let pair = PlatePair::from(self.neighbours.pair(key));
            let margin = margin(pair.size(self.shapes, bodies));
            return pair
                .for_each_manifold((self.shapes, bodies), margin, |_, found| visit(found.point));
        }
        self.neighbours.for_each_partner(own, |_, key| {
            let pair = self.neighbours.pair(key);
            if key.is_of_corners()
                && is_between(corners::bodies_of(pair, walls), [own, other])
                && !corners::stay_apart(pair, scene, now)
                && let Some(Manifold { point, gap, size, .. }) =
                    CornerPair::at(pair, scene, Moment::Coasting).manifold(bodies, 0.0)
                && gap.width < margin(size)
            {
                visit(point);
            }
        });
    }
}

/// Whether a push along a contact's normal turns nothing, and so leaves the slip as it is.
#[inline(always)]
fn is_central(point: &ContactPoint, bodies: &[Body]) -> bool {
    let (a, b) = point.sides(bodies);
    point.jacobian.eccentricities.is_none() || (a.is_ball() && b.inverse_inertia == 0.0)
}

fn is_between([a, b]: [u32; 2], bodies: [u32; 2]) -> bool {
    bodies == [a, b] || bodies == [b, a]
}
