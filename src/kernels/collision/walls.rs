//! The outlines of walls and bottles: runs of segments or arcs, each run on one body.

use crate::kernels::arc::CircularArc;
use crate::model::Outline;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use bevy::math::{DMat3, DVec2, DVec3};

use super::aabb_tree::AabbTree;
use super::plates::Moment;
use crate::kernels::body::Body;
use crate::kernels::geometry::{Pose, Region, Segment};
use crate::kernels::polygon;

/// Keeps the numbers of a bottle's pieces apart from those of a wall with the same id.
const FIRST_MOVING_NUMBER: u32 = 1 << 30;
/// The share of its skin that a mover may cross before the Verlet list is built anew.
const USABLE_SKIN: f64 = 0.7;

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// In its body's own frame.
    pub arc: CircularArc,
    /// The speed at which its surface runs toward its end.
    pub belt: f64,
    /// The pieces before and after it on its outline.
    pub neighbours: [Option<u32>; 2],
    /// How far its outline goes on before it and after it. Both are infinite if that is closed.
    pub to_free_ends: [f64; 2],
    /// The index of its outline.
    outline: u32,
    /// The id of its body, and where it comes along the outline.
    pub owner: u32,
    pub number: u32,
}

/// An outline whose body moves.
#[derive(Clone)]
pub struct Mover {
    pub pieces: Range<u32>,
    tree: AabbTree,
    /// At its body's `time`, and at the start of the substep.
    pose: Pose,
    start: Pose,
    /// The distance from its body's centre to its farthest corner.
    reach: f64,
    /// The Verlet list holds while it stays within `skin` of this pose.
    listed_at: Pose,
    pub skin: f64,
    /// The inverse mass matrix with which it answers an impulse on a corner. A held body has one too,
    /// so that a wall can stop it. It is zero for a body that nothing stops.
    pub mobility: DMat3,
    /// The impulse of its impacts with other outlines in this step, and the moment of that about its centre.
    pub struck: DVec3,
    /// The index of its body, if it is a box or a polygon. Only water meets such an outline.
    pub plate: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Walls {
    /// Those of the fixed outlines, and then of those that move.
    pub pieces: Vec<Piece>,
    pub movers: Vec<Mover>,
    fixed_count: usize,
    /// The index of the first outline's body. The others follow it.
    pub first_body: usize,
    /// Of the fixed pieces.
    tree: AabbTree,
    /// Of the movers that bodies meet, each with its skin.
    tree_of_movers: AabbTree,
    /// A hash of the fixed pieces.
    pub fingerprint: u64,
}

impl Walls {
    /// Takes the id, the outline and the belt's speed of each fixed wall.
    pub fn new<'a>(fixed: impl Iterator<Item = (u32, &'a Outline, f64)>) -> Self {
        let mut walls = Self::default();
        for (id, outline, belt) in fixed {
            walls.add((id, outline, belt), 0);
            walls.fixed_count += 1;
        }
        walls.tree = AabbTree::new(walls.pieces.iter().map(|piece| piece.arc.bounds()));
        let mut hasher = DefaultHasher::new();
        for piece in &walls.pieces {
            let CircularArc { chord: Segment { from, to }, curvature, .. } = &piece.arc;
            [from.x, from.y, to.x, to.y, *curvature].map(f64::to_bits).hash(&mut hasher);
        }
        walls.fingerprint = hasher.finish();
        walls
    }

    fn add(&mut self, (owner, line, belt): (u32, &Outline, f64), first_number: u32) {
        let (outline, first) =
            ((self.fixed_count + self.movers.len()) as u32, self.pieces.len() as u32);
        let count = line.pieces().count() as u32;
        let is_closed = count > 2 && line.points.first() == line.points.last();
        let length = |arc: CircularArc| arc.chord.from.distance(arc.chord.to);
        let (whole, mut passed) = (line.pieces().map(length).sum::<f64>(), 0.0);
        self.pieces.extend((0..).zip(line.pieces()).map(|(index, arc)| {
            let before = passed;
            passed += length(arc);
            let to_free_ends =
                if is_closed { [f64::INFINITY; 2] } else { [before, whole - passed] };
            let beside = |step: u32, is_end: bool| {
                (is_closed || !is_end).then_some(first + (index + step) % count)
            };
            let neighbours = [beside(count - 1, index == 0), beside(1, index + 1 == count)];
            Piece {
                arc,
                belt,
                neighbours,
                to_free_ends,
                outline,
                owner,
                number: first_number + index,
            }
        }));
    }

    /// The outline is measured from the body's centre, before it is turned.
    pub fn add_moving(&mut self, body: &Body, outline: &Outline, belt: f64) -> &mut Mover {
        let (first, pose) = (self.pieces.len() as u32, Pose::new(body.position, body.angle));
        self.add((body.id, outline, belt), FIRST_MOVING_NUMBER);
        self.movers.push_mut(Mover {
            pieces: first..self.pieces.len() as u32,
            tree: AabbTree::new(
                self.pieces[first as usize..].iter().map(|piece| piece.arc.bounds()),
            ),
            pose,
            start: pose,
            reach: body.radius,
            listed_at: pose,
            skin: 0.0,
            mobility: DMat3::ZERO,
            struck: DVec3::ZERO,
            plate: None,
        })
    }

    /// Brings the outlines of boxes and polygons to where their bodies are.
    pub fn follow_plates(&mut self, bodies: &[Body]) {
        for mover in &mut self.movers {
            if let Some(body) = mover.plate.map(|plate| &bodies[plate]) {
                mover.pose = Pose::new(body.position, body.angle);
            }
        }
    }

    /// The movers that bodies meet.
    fn solid_movers(&self) -> impl Iterator<Item = &Mover> {
        self.movers.iter().take_while(|mover| mover.plate.is_none())
    }

    pub fn remove_moving(&mut self) {
        self.pieces
            .truncate(self.movers.first().map_or(usize::MAX, |mover| mover.pieces.start as usize));
        self.movers.clear();
        self.tree_of_movers = AabbTree::default();
    }

    /// The index of the first mover's body.
    pub fn first_mover(&self) -> usize {
        self.first_body + self.fixed_count
    }

    /// Which of the movers a piece belongs to, if any.
    pub fn mover_of(&self, piece: u32) -> Option<usize> {
        (self.pieces[piece as usize].outline as usize).checked_sub(self.fixed_count)
    }

    pub fn body_of(&self, piece: u32) -> u32 {
        self.first_body as u32 + self.pieces[piece as usize].outline
    }

    /// Whether its outline ends with it.
    pub fn is_last(&self, piece: u32) -> bool {
        let own = self.pieces[piece as usize].outline;
        self.pieces.get(piece as usize + 1).is_none_or(|next| next.outline != own)
    }

    fn pose_at(&self, mover: usize, bodies: &[Body], time: f64) -> Pose {
        match &bodies[self.first_mover() + mover] {
            body if body.time == time => self.movers[mover].pose,
            body => Pose::new(body.position_at(time), body.angle_at(time)),
        }
    }

    /// That of a piece's outline.
    pub fn pose(&self, piece: u32, bodies: &[Body], moment: Moment) -> Pose {
        match (self.mover_of(piece), moment) {
            (None, _) => Pose::IDENTITY,
            (Some(mover), Moment::Coasting) => self.movers[mover].pose,
            (Some(mover), Moment::Flying(time)) => self.pose_at(mover, bodies, time),
        }
    }

    /// The speed at which a piece's surface runs along the tangent of this normal.
    pub fn belt(&self, piece: u32, normal: DVec2) -> f64 {
        match self.pieces[piece as usize].belt {
            0.0 => 0.0,
            belt => {
                let Segment { from, to } = self.segment(piece);
                belt * normal.perp_dot(to - from).signum()
            }
        }
    }

    /// Where a piece's chord is at its body's `time`.
    pub fn segment(&self, piece: u32) -> Segment {
        let own = self.pieces[piece as usize].arc.chord;
        self.mover_of(piece).map_or(own, |mover| own.placed(self.movers[mover].pose))
    }

    /// From a point to where a piece is at its body's `time`.
    #[inline]
    pub fn distance(&self, piece: u32, point: DVec2) -> f64 {
        let own = self.mover_of(piece).map_or(point, |mover| self.movers[mover].pose.own(point));
        self.pieces[piece as usize].arc.distance(own)
    }

    #[inline]
    pub fn arc(&self, piece: u32) -> CircularArc {
        self.placed_arc(piece, |mover| self.movers[mover].pose)
    }

    #[inline]
    pub fn arc_at(&self, piece: u32, bodies: &[Body], time: f64) -> CircularArc {
        self.placed_arc(piece, |mover| self.pose_at(mover, bodies, time))
    }

    #[inline]
    fn placed_arc(&self, piece: u32, pose_of: impl FnOnce(usize) -> Pose) -> CircularArc {
        let own = &self.pieces[piece as usize].arc;
        match self.mover_of(piece) {
            Some(mover) => CircularArc::new(own.chord.placed(pose_of(mover)), own.curvature),
            None => *own,
        }
    }

    /// Whether the point of a piece that is nearest to `centre` is a corner that the next piece
    /// hides. A ball that touched it would be braked by a ghost collision, although the wall has no
    /// bump there. Box2D's chain shapes rule such corners out in the same way.
    pub fn is_hidden_corner(
        &self,
        piece: u32,
        centre: DVec2,
        arc: impl Fn(u32) -> CircularArc,
    ) -> bool {
        let (share, [before, after]) =
            (arc(piece).share(centre), self.pieces[piece as usize].neighbours);
        if share > 1.0 {
            after.is_some_and(|after| arc(after).share(centre) > 0.0)
        } else {
            share < 0.0 && before.is_some_and(|before| arc(before).share(centre) < 1.0)
        }
    }

    /// Where a point would be, had it moved with a piece since the substep began.
    pub fn carry(&self, piece: u32, point: DVec2) -> DVec2 {
        let mover = self.mover_of(piece).map(|mover| &self.movers[mover]);
        mover.map_or(point, |mover| mover.pose.place(mover.start.own(point)))
    }

    /// Likewise, over these times of a flight that is still under way.
    pub fn carry_over(
        &self,
        piece: u32,
        bodies: &[Body],
        point: DVec2,
        times: Range<f64>,
    ) -> DVec2 {
        self.mover_of(piece).map_or(point, |mover| {
            // The flight since the start may have been bent by impacts.
            let from = if times.start == 0.0 {
                self.movers[mover].start
            } else {
                self.pose_at(mover, bodies, times.start)
            };
            self.pose_at(mover, bodies, times.end).place(from.own(point))
        })
    }

    pub fn begin_substep(&mut self) {
        self.movers.iter_mut().for_each(|mover| mover.start = mover.pose);
    }

    /// Takes any body along its parabola, and its outline with it.
    #[inline]
    pub fn fly_to(&mut self, bodies: &mut [Body], body: usize, time: f64) {
        if let Some(mover) = body.checked_sub(self.first_mover()) {
            self.movers[mover].pose = self.pose_at(mover, bodies, time);
        }
        bodies[body].fly_to(time);
    }

    /// The farthest that any corner has moved in this substep.
    pub fn moved(&self) -> f64 {
        let distances =
            self.movers.iter().map(|mover| mover.pose.farthest_from(&mover.start, mover.reach));
        distances.fold(0.0, f64::max)
    }

    /// Gives each mover a skin that covers where it may go in this time, and where a blow may send it in a substep `h` long.
    pub fn renew_skins(&mut self, time: f64, h: f64, bodies: &[Body]) {
        let moving = &bodies[self.first_mover()..];
        let strikers = if moving.iter().any(Body::is_movable) { bodies } else { &[] };
        let finite = strikers.iter().filter(|body| body.radius.is_finite());
        let struck = finite.map(|body| max_displacement(body, h)).fold(0.0, f64::max);
        for (mover, body) in self.movers.iter_mut().zip(moving) {
            // A blow may set a free one off at any moment, at up to twice the striker's speed.
            let spare = if body.is_movable() {
                0.25 * body.radius + 2.0 * struck / USABLE_SKIN
            } else {
                0.01 * body.radius
            };
            (mover.listed_at, mover.skin) =
                (mover.pose, 2.0 * max_displacement(body, time) + spare);
        }
        self.tree_of_movers = AabbTree::new(self.solid_movers().map(Mover::listed_bounds));
    }

    /// Whether a mover will be near the edge of its skin after a substep `h` long.
    pub fn nears_edge_of_skin(&self, bodies: &[Body], h: f64) -> bool {
        self.movers.iter().zip(&bodies[self.first_mover()..]).any(|(mover, body)| {
            mover.pose.farthest_from(&mover.listed_at, body.radius) + max_displacement(body, h)
                > USABLE_SKIN * mover.skin
        })
    }

    /// The pieces that may come within `reach` of `centre` before the skins are renewed.
    pub fn near(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = u32> {
        let near = self.tree_of_movers.meeting(Region::around(centre, DVec2::splat(reach)));
        let of_movers = near.map(|index| &self.movers[index as usize]).flat_map(move |mover| {
            self.near_on(Some(mover), mover.listed_at.own(centre), reach + mover.skin)
        });
        self.fixed_near(centre, reach).chain(of_movers)
    }

    pub fn near_now(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = u32> {
        self.near_now_among(self.movers.iter(), centre, reach)
    }

    pub fn fixed_near(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = u32> {
        self.near_on(None, centre, reach)
    }

    /// Those of the fixed walls, and of these movers.
    fn near_now_among<'a>(
        &'a self,
        movers: impl Iterator<Item = &'a Mover>,
        centre: DVec2,
        reach: f64,
    ) -> impl Iterator<Item = u32> {
        let of_movers =
            movers.flat_map(move |mover| self.near_on(Some(mover), mover.pose.own(centre), reach));
        self.fixed_near(centre, reach).chain(of_movers)
    }

    /// The pieces of a mover that are within `reach` of a point in its own frame, or else the fixed ones.
    fn near_on<'a>(
        &'a self,
        mover: Option<&'a Mover>,
        centre: DVec2,
        reach: f64,
    ) -> impl Iterator<Item = u32> {
        let (tree, first) =
            mover.map_or((&self.tree, 0), |mover| (&mover.tree, mover.pieces.start));
        let pieces = tree
            .meeting(Region::around(centre, DVec2::splat(reach)))
            .map(move |index| first + index);
        pieces.filter(move |&piece| self.pieces[piece as usize].arc.distance(centre) <= reach)
    }

    /// Whether moving a disc this way would take it through a wall, or well into one.
    pub fn bar(&self, centre: DVec2, way: DVec2, radius: f64) -> bool {
        self.near_now_among(self.solid_movers(), centre, radius + way.length()).any(|piece| {
            let (wall, end) = (self.arc(piece), centre + way);
            wall.is_crossed(centre, end)
                || wall.distance(end) < wall.distance(centre).min(0.99 * radius)
        })
    }

    /// Moves a body for a position correction, unless that takes it through a wall, or nearer to one than `radius`.
    pub fn displace(&self, ball: &mut Body, way: DVec2, radius: f64) {
        if way != DVec2::ZERO && !(ball.hits_walls && self.bar(ball.position, way, radius)) {
            ball.position += way;
        }
    }

    /// Whether a mover is hollow, and has no opening.
    pub fn is_sealed_vessel(&self, mover: &Mover) -> bool {
        let first = mover.pieces.clone().next().map(|piece| &self.pieces[piece as usize]);
        mover.plate.is_none() && first.is_some_and(|piece| piece.neighbours[0].is_some())
    }

    /// Whether a point is inside a mover whose outline is closed.
    pub fn encloses(&self, mover: &Mover, point: DVec2) -> bool {
        let sides = mover.pieces.clone().map(|piece| self.pieces[piece as usize].arc.chord);
        point.distance_squared(mover.pose.position) < mover.reach.powi(2)
            && polygon::encloses(sides, mover.pose.own(point))
    }

    /// Whether a disc here would overlap a wall.
    pub fn obstruct(&self, centre: DVec2, radius: f64) -> bool {
        self.near_now(centre, radius).next().is_some()
    }
}

impl Mover {
    /// A box that holds its corners, at any angle.
    pub fn bounds(&self) -> Region {
        Region::around(self.pose.position, DVec2::splat(self.reach))
    }

    /// Its arcs may bulge beyond the `reach` of its corners.
    fn listed_bounds(&self) -> Region {
        let Region { min, max } = self.tree.bounds();
        let reach = min.abs().max(max.abs()).length() + self.skin;
        Region::around(self.listed_at.position, DVec2::splat(reach))
    }
}

fn max_displacement(body: &Body, time: f64) -> f64 {
    let turning = (body.motion.spin.abs() * time).min(2.0) * body.radius;
    (body.motion.velocity.length() + body.acceleration.length() * time / 2.0) * time + turning
}
