//! Finds the manifold of each pair of a group, by the kind of shapes that the group has.

use rayon::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::collision::corners::{self, CornerPair};
use crate::kernels::collision::neighbours::{Group, Groups, Neighbours, PLATES, Pair, State};
use crate::kernels::collision::plates::{Moment, PAIRS_PER_TASK, PlatePair};
use crate::kernels::collision::shapes::{Manifold, Shapes};
use crate::kernels::collision::walls::Walls;
use crate::kernels::parallel::{self, Results};
use crate::kernels::rules::{MAX_PENETRATION, Rules, SLOP, held, push_out_speed};

type Found = Vec<(u32, Manifold)>;

/// The narrow phase of a group, whose pairs it is given in order.
pub enum NarrowPhase<'a> {
    /// They are counted from `first`.
    Balls {
        first: u32,
    },
    Capsules(&'a Shapes),
    Corners {
        walls: &'a Walls,
        substep: f64,
    },
    /// These have all been found by [`find_manifolds`].
    Plates {
        lists: Results<Found>,
        list: usize,
        entry: usize,
    },
}

/// Finds the contact points of each group of plates, on all cores. `indices` gives the pairs that are wanted.
pub fn find_manifolds(
    neighbours: &mut Neighbours,
    scene: (&Shapes, &[Body]),
    indices: impl Fn(&Group) -> Vec<u32> + Sync,
) {
    if !neighbours.has_pairs(PLATES) {
        return;
    }
    let (shared, blocks) = neighbours.between_bodies();
    let find = |[plates, _]: &mut Groups| {
        let indices = indices(plates);
        let tasks = indices.par_chunks(PAIRS_PER_TASK);
        plates.manifolds = parallel::map(tasks, 1, |some| of_plates(plates, some, scene));
    };
    parallel::map(blocks.par_iter_mut(), 1, find);
    find(shared);
}

/// The contact points of these pairs of a group of plates. A pair's two points are found together.
fn of_plates(group: &Group, indices: &[u32], scene: (&Shapes, &[Body])) -> Found {
    let (mut found, mut done) = (Vec::with_capacity(indices.len()), None);
    for &index in indices {
        let pair = PlatePair::from(&group.pairs[index as usize]);
        let (first, count) = (index - pair.slot, found.len());
        if done.replace(first) != Some(first) {
            // A point that bore a load is followed farther than one could close in a substep.
            let is_loaded = group.pairs[first as usize..]
                .iter()
                .take(2)
                .any(|point| point.warm_start.x > 0.0 || point.state == State::Resting);
            let margin =
                pair.size(scene.0, scene.1) * if is_loaded { 0.5 } else { MAX_PENETRATION };
            if pair.is_apart(scene, margin) {
                continue;
            }
            pair.for_each_manifold(
                scene,
                margin,
                #[inline(always)]
                |slot, mut manifold| {
                    manifold.point.bodies =
                        manifold.point.bodies.map(|body| body - group.balls.start as u32);
                    found.push((first + slot, manifold));
                },
            );
            if let [earlier, later] = &mut found[count..]
                && earlier.0 > later.0
            {
                std::mem::swap(earlier, later);
            }
        }
    }
    found
}

impl<'a> NarrowPhase<'a> {
    pub fn of(group: &mut Group, shapes: &'a Shapes, rules: &Rules) -> Self {
        if group.is_of_balls() {
            Self::Balls { first: group.balls.start as u32 }
        } else if group.is_of_plates() {
            Self::Plates { lists: std::mem::take(&mut group.manifolds), list: 0, entry: 0 }
        } else if group.is_of_corners() {
            Self::Corners { walls: &shapes.walls, substep: rules.substep }
        } else {
            Self::Capsules(shapes)
        }
    }

    #[inline(always)]
    pub fn are_apart(&self, pair: &Pair, bodies: &[Body], rules: &Rules) -> bool {
        match self {
            Self::Balls { first } => {
                let ball = |index: u32| &bodies[(index - first) as usize];
                balls_are_apart(ball(pair.a), ball(pair.b), rules)
            }
            Self::Capsules(shapes) => {
                let margin = bodies[pair.a as usize].radius / 2.0;
                shapes.is_out_of_reach([pair.a, pair.b], bodies, ([0.0, rules.substep], margin))
            }
            Self::Corners { walls, .. } => {
                corners::stay_apart(pair, (walls, bodies), rules.substep)
            }
            Self::Plates { .. } => false,
        }
    }

    #[inline(always)]
    pub fn manifold(
        &mut self,
        index: u32,
        pair @ &Pair { a, b, .. }: &Pair,
        bodies: &[Body],
    ) -> Option<Manifold> {
        match self {
            Self::Balls { first } => Some(Manifold::of_balls([a - *first, b - *first], bodies)),
            Self::Capsules(shapes)
                if shapes.is_hidden(b, bodies[a as usize].position, bodies, Moment::Coasting) =>
            {
                None
            }
            Self::Capsules(shapes) => Some(shapes.manifold([a, b], bodies)),
            Self::Corners { walls, substep } => {
                let placed = CornerPair::at(pair, (walls, bodies), Moment::Coasting);
                let mut found = placed.manifold(bodies, *substep)?;
                found.point.mobilities = Some(corners::mobilities(pair, (walls, bodies)).into());
                Some(found)
            }
            Self::Plates { lists, list, entry } => loop {
                match lists.get(*list)?.get(*entry) {
                    None => (*list, *entry) = (*list + 1, 0),
                    Some(found) if found.0 < index => *entry += 1,
                    Some((pair, manifold)) => return (*pair == index).then(|| manifold.clone()),
                }
            },
        }
    }
}

/// Whether two balls are surely too far apart to start resting. It is a quick bound on what
/// [`Rules::resting_speed`] and the closing in a substep allow, which spares most pairs the full test.
#[inline]
fn balls_are_apart(a: &Body, b: &Body, rules: &Rules) -> bool {
    let (h, pressing) = (rules.substep, (held(a) - held(b)).abs().element_sum());
    let closing = rules.smallest_bounce(pressing) + pressing * h + 2.0 * push_out_speed(a, b);
    let margin = if a.is_buried() & b.is_buried() { MAX_PENETRATION / 2.0 } else { 2.0 * SLOP };
    let reach = (a.radius + b.radius) * (1.0 + margin + SLOP) + closing * h;
    a.position.distance_squared(b.position) > reach * reach
}
