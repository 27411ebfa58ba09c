//! Walls as the solver sees them: runs of segments, each run on a body that takes its impulses.
//!
//! A bottle's body moves and turns. Its `rolled` is its angle and its `rim_speed` its spin, as if its
//! rim were 1 m out, and its `radius` is the distance to its farthest corner.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use bevy::math::DVec2;

use super::segment_tree::SegmentTree;
use crate::kernels::body::Body;
use crate::kernels::geometry::{Gap, Pose, Segment};
use crate::model::{Id, Support, Surface};

/// Keeps the numbers of a bottle's pieces apart from those of a wall with the same id.
const FIRST_MOVING_NUMBER: u32 = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// In its body's own frame.
    segment: Segment,
    /// An index into [`Walls::bodies`].
    pub body: u32,
    /// Where it comes along its wall.
    pub number: u32,
}

/// The further state of a body that moves.
struct Mover {
    pieces: Range<u32>,
    tree: SegmentTree,
    /// At its body's `time`, and at the start of the substep.
    pose: Pose,
    start: Pose,
    /// The Verlet list holds while it stays within `skin` of this pose.
    listed_at: Pose,
    skin: f64,
}

#[derive(Default)]
pub struct Walls {
    /// The fixed ones, and then those that move.
    pub bodies: Vec<Body>,
    pub pieces: Vec<Piece>,
    /// Of the fixed pieces.
    tree: SegmentTree,
    movers: Vec<Mover>,
    /// A hash of the fixed pieces.
    pub fingerprint: u64,
}

impl Walls {
    pub fn new<'a>(fixed: impl Iterator<Item = (Id, &'a [DVec2], Surface)>) -> Self {
        let mut walls = Self::default();
        for (id, points, surface) in fixed {
            let body = Body {
                id: id.0,
                radius: f64::INFINITY,
                material: surface.into(),
                ..Body::default()
            };
            walls.add(body, points, 0);
        }
        walls.tree = SegmentTree::new(walls.pieces.iter().map(|piece| piece.segment));
        let mut hasher = DefaultHasher::new();
        for Piece { segment: Segment { from, to }, .. } in &walls.pieces {
            [from.x, from.y, to.x, to.y].map(f64::to_bits).hash(&mut hasher);
        }
        walls.fingerprint = hasher.finish();
        walls
    }

    fn add(&mut self, body: Body, points: &[DVec2], first_number: u32) {
        let (index, segments) =
            (self.bodies.len() as u32, (first_number..).zip(Segment::along(points)));
        self.pieces.extend(segments.map(|(number, segment)| Piece {
            segment,
            body: index,
            number,
        }));
        self.bodies
            .push(Body { support: Support { contacts: u32::MAX, ..Support::default() }, ..body });
    }

    /// `points` are measured from the body's centre, before it is turned.
    pub fn add_moving(&mut self, body: Body, points: &[DVec2]) {
        let (first, pose) = (self.pieces.len() as u32, Pose::new(body.position, body.rolled));
        self.add(body, points, FIRST_MOVING_NUMBER);
        let (pieces, tree) =
            (first..self.pieces.len() as u32, SegmentTree::new(Segment::along(points)));
        self.movers.push(Mover { pieces, tree, pose, start: pose, listed_at: pose, skin: 0.0 });
    }

    pub fn remove_moving(&mut self) {
        self.bodies.truncate(self.fixed_count());
        self.pieces
            .truncate(self.movers.first().map_or(usize::MAX, |mover| mover.pieces.start as usize));
        self.movers.clear();
    }

    pub fn fixed_count(&self) -> usize {
        self.bodies.len() - self.movers.len()
    }

    pub fn moving(&self) -> &[Body] {
        &self.bodies[self.fixed_count()..]
    }

    pub fn moving_mut(&mut self) -> &mut [Body] {
        let fixed = self.fixed_count();
        &mut self.bodies[fixed..]
    }

    /// Which of the [`Self::moving`] bodies carries a piece, if any.
    pub fn mover_of(&self, piece: u32) -> Option<usize> {
        (self.pieces[piece as usize].body as usize).checked_sub(self.fixed_count())
    }

    pub fn body(&self, piece: u32) -> &Body {
        &self.bodies[self.pieces[piece as usize].body as usize]
    }

    /// Whether its wall ends with it.
    pub fn is_last(&self, piece: u32) -> bool {
        self.pieces
            .get(piece as usize + 1)
            .is_none_or(|next| next.body != self.pieces[piece as usize].body)
    }

    /// Each body that forces can move, with its pieces.
    pub fn free_bodies(&self) -> impl Iterator<Item = (u32, Range<u32>)> {
        let movers = (self.fixed_count() as u32..).zip(&self.movers);
        movers
            .filter(|(body, _)| self.bodies[*body as usize].is_movable())
            .map(|(body, mover)| (body, mover.pieces.clone()))
    }

    fn pose_at(&self, mover: usize, time: f64) -> Pose {
        match &self.moving()[mover] {
            body if body.time == time => self.movers[mover].pose,
            body => Pose::new(
                body.position_at(time),
                body.rolled + body.motion.rim_speed * (time - body.time),
            ),
        }
    }

    /// Where a piece is at its body's `time`.
    pub fn segment(&self, piece: u32) -> Segment {
        self.segment_at(piece, self.body(piece).time)
    }

    pub fn segment_at(&self, piece: u32, time: f64) -> Segment {
        let own = self.pieces[piece as usize].segment;
        self.mover_of(piece).map_or(own, |mover| {
            let pose = self.pose_at(mover, time);
            Segment { from: pose.place(own.from), to: pose.place(own.to) }
        })
    }

    /// From a disc to a piece.
    pub fn gap(&self, piece: u32, centre: DVec2, radius: f64) -> Gap {
        let mut gap = self.segment(piece).gap(centre, radius);
        if self.mover_of(piece).is_some() {
            let arm = centre + gap.axes.normal * radius - self.body(piece).position;
            gap.axes.arm = gap.axes.resolve(arm.perp());
        }
        gap
    }

    /// Whether the point of a piece that is nearest to `centre` is a corner that the next piece
    /// hides. A ball that touched it would be braked by a ghost collision, although the wall has no
    /// bump there. Box2D's chain shapes rule such corners out in the same way.
    pub fn is_hidden_corner(&self, piece: u32, centre: DVec2, time: f64) -> bool {
        let share = self.segment_at(piece, time).share(centre);
        if share > 1.0 {
            !self.is_last(piece) && self.segment_at(piece + 1, time).share(centre) > 0.0
        } else {
            let has_previous = share < 0.0 && piece > 0 && !self.is_last(piece - 1);
            has_previous && self.segment_at(piece - 1, time).share(centre) < 1.0
        }
    }

    /// Where a point would be, had it moved with a piece over these times.
    pub fn carry(&self, piece: u32, point: DVec2, times: Range<f64>) -> DVec2 {
        self.mover_of(piece).map_or(point, |mover| {
            // The flight since the start may have been bent by impacts.
            let from = if times.start == 0.0 {
                self.movers[mover].start
            } else {
                self.pose_at(mover, times.start)
            };
            self.pose_at(mover, times.end).place(from.own(point))
        })
    }

    pub fn begin_substep(&mut self) {
        self.movers.iter_mut().for_each(|mover| mover.start = mover.pose);
        self.moving_mut().iter_mut().for_each(|body| (body.time, body.impacts) = (0.0, 0));
    }

    pub fn fly_to(&mut self, mover: usize, time: f64) {
        self.movers[mover].pose = self.pose_at(mover, time);
        self.moving_mut()[mover].fly_to(time);
    }

    /// The farthest that any corner may move in this time.
    pub fn max_displacement(&self, time: f64) -> f64 {
        self.moving().iter().map(|body| max_displacement(body, time)).fold(0.0, f64::max)
    }

    /// The farthest that any corner has moved in this substep.
    pub fn moved(&self) -> f64 {
        let bodies = self.movers.iter().zip(self.moving());
        bodies
            .map(|(mover, body)| mover.pose.farthest_from(&mover.start, body.radius))
            .fold(0.0, f64::max)
    }

    /// Gives each moving body a skin that covers where it may go in this time.
    pub fn renew_skins(&mut self, time: f64, balls: &[Body]) {
        let (fixed, any) = (self.fixed_count(), self.moving().iter().any(Body::is_movable));
        let struck = balls
            .iter()
            .take_while(|_| any)
            .map(|ball| max_displacement(ball, time))
            .fold(0.0, f64::max);
        for (mover, body) in self.movers.iter_mut().zip(&self.bodies[fixed..]) {
            // A blow may set a free one off at any moment, at up to twice the ball's speed.
            let spare = if body.is_movable() {
                0.25 * body.radius + 2.0 * struck
            } else {
                0.01 * body.radius
            };
            (mover.listed_at, mover.skin) =
                (mover.pose, 2.0 * max_displacement(body, time) + spare);
        }
    }

    /// Whether one of them will be near the edge of its skin after a substep `h` long.
    pub fn nears_edge_of_skin(&self, h: f64) -> bool {
        (self.movers.iter().zip(self.moving())).any(|(mover, body)| {
            mover.pose.farthest_from(&mover.listed_at, body.radius) + max_displacement(body, h)
                > 0.7 * mover.skin
        })
    }

    /// The pieces that may come within `reach` of `centre` before the skins are renewed.
    pub fn near(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = u32> {
        let of_movers = self
            .movers
            .iter()
            .flat_map(move |mover| mover.near(mover.listed_at.own(centre), reach + mover.skin));
        self.tree.near(centre, reach).chain(of_movers)
    }

    pub fn near_now(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = u32> {
        let of_movers =
            self.movers.iter().flat_map(move |mover| mover.near(mover.pose.own(centre), reach));
        self.tree.near(centre, reach).chain(of_movers)
    }

    /// Whether moving a disc this way would take it through a wall, or well into one.
    pub fn bar(&self, centre: DVec2, way: DVec2, radius: f64) -> bool {
        self.near_now(centre, radius + way.length()).any(|piece| {
            let (wall, end) = (self.segment(piece), centre + way);
            wall.is_crossed(centre, end)
                || wall.distance(end) < wall.distance(centre).min(0.99 * radius)
        })
    }

    /// Moves a ball for a position correction, unless a wall bars the way.
    pub fn displace(&self, ball: &mut Body, way: DVec2) {
        if way != DVec2::ZERO && !(ball.hits_walls && self.bar(ball.position, way, ball.radius)) {
            ball.position += way;
        }
    }

    /// Whether a disc here would overlap a wall.
    pub fn obstruct(&self, centre: DVec2, radius: f64) -> bool {
        self.near_now(centre, radius).next().is_some()
    }
}

impl Mover {
    fn near(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = u32> {
        self.tree.near(centre, reach).map(|index| self.pieces.start + index)
    }
}

fn max_displacement(body: &Body, time: f64) -> f64 {
    let turning = (body.motion.rim_speed.abs() * time).min(2.0) * body.radius;
    (body.motion.velocity.length() + body.acceleration.length() * time / 2.0) * time + turning
}
