//! How the balls of one rectangle ended a substep, which is kept until all the rectangles are known to agree.

use bevy::math::{DVec2, DVec3};

use crate::kernels::body::{Body, Motion};
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::neighbours::Pair;
use crate::kernels::impacts::Tally;
use crate::kernels::parallel::{self, BLOCK};

/// Where a ball's bounding circle began the substep, and which rectangle that is in.
#[derive(Clone, Copy)]
pub struct Home {
    pub circle: Circle,
    pub owner: usize,
    /// From the rectangle of the copy. It is negative inside.
    pub distance: f64,
}

/// What two copies of a ball must have in common.
#[derive(PartialEq)]
pub struct End {
    position: DVec2,
    motion: DVec3,
    time: f64,
    impacts: u32,
    bounding_circle: Circle,
}

impl End {
    pub fn of(ball: &Body, bounding_circle: Circle) -> Self {
        let Body { position, motion, time, impacts, .. } = *ball;
        Self { position, motion: motion.vector(), time, impacts, bounding_circle }
    }
}

/// All that impacts change in a body.
struct Struck {
    ball: u32,
    impacts: u32,
    place: DVec3,
    motion: Motion,
    time: f64,
    impulses: (DVec2, DVec2, f64),
}

impl Struck {
    #[inline]
    fn of(ball: u32, body: &Body) -> Self {
        let Body { impacts, position, angle, motion, time, .. } = *body;
        let impulses = (body.normal_impulse, body.friction_impulse, body.angular_impulse);
        Self { ball, impacts, place: position.extend(angle), motion, time, impulses }
    }

    #[inline]
    fn give_to(&self, body: &mut Body) {
        (body.impacts, body.motion, body.time) = (self.impacts, self.motion, self.time);
        (body.position, body.angle) = (self.place.truncate(), self.place.z);
        (body.normal_impulse, body.friction_impulse, body.angular_impulse) = self.impulses;
    }
}

/// Its balls go by their indices among all, in that order.
#[derive(Default)]
pub struct Ending {
    /// The ghosts, and those of its own balls that may be another rectangle's ghosts.
    near_edge: Vec<(u32, Home, End)>,
    /// Those of its own balls that have changed.
    struck: Vec<Struck>,
    /// Those of its own balls.
    pub tallies: Vec<Tally>,
    /// The new pairs of its own balls with walls, which the last guard of a thin wall needs.
    pub wall_pairs: Vec<Pair>,
}

impl Ending {
    pub fn clear_balls(&mut self) {
        self.near_edge.clear();
        self.struck.clear();
    }

    pub fn note_near_edge(&mut self, ball: u32, home: Home, end: End) {
        self.near_edge.push((ball, home, end));
    }

    #[inline]
    pub fn note_struck(&mut self, ball: u32, body: &Body) {
        self.struck.push(Struck::of(ball, body));
    }

    fn end_of(&self, ball: u32) -> Option<&End> {
        let place = self.near_edge.binary_search_by_key(&ball, |each| each.0).ok()?;
        Some(&self.near_edge[place].2)
    }

    /// Whether each ghost within `reach` of its rectangle has ended as it did in its own.
    pub fn agrees(&self, all: &[Self], reach: f64) -> bool {
        let mut ghosts =
            self.near_edge.iter().filter(|each| (0.0..=reach).contains(&each.1.distance));
        ghosts.all(|(ball, home, end)| all[home.owner].end_of(*ball) == Some(end))
    }

    /// Copies out those of its own balls that are in a block.
    pub fn give_back(&self, block: usize, balls: &mut [Body]) {
        let places = parallel::places_in_block(&self.struck, block, |each| each.ball as usize);
        for struck in &self.struck[places] {
            struck.give_to(&mut balls[struck.ball as usize % BLOCK]);
        }
    }
}
