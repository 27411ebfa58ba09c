//! The narrow phase between a bottle and a wall or another bottle. Two outlines meet where a corner of one meets a side of the other.
//!
//! An outline has no thickness, and so no inside that would tell which way is out of an overlap. The edges at the corner tell that.

use bevy::math::{DMat3, DVec2};

use super::contact_point::{ContactKind, ContactPoint};
use super::features::{Feature, Frame};
use super::neighbours::Pair;
use super::plates::{Moment, pressing_by_turning};
use super::shapes::Manifold;
use super::walls::{Piece, Walls};
use crate::kernels::arc::CircularArc;
use crate::kernels::body::Body;
use crate::kernels::geometry::{Gap, Pose, Segment};
use crate::kernels::rules::MAX_PENETRATION;

/// The length that the tolerances are shares of, as a share of the smaller body's radius.
const SIZE: f64 = 0.05;
/// A corner may sink this many sizes through a side. Any deeper, it counts as being on the other side.
pub const MARGIN: f64 = 2.0 * MAX_PENETRATION;
/// Two corners that overlap sideways by less than this many sizes pass each other, so that nothing catches on a seam.
const GRAZE: f64 = 0.25 * MARGIN;
/// Two directions count as parallel if the sine of the angle between them is less than this.
const PARALLEL: f64 = 0.1;

/// The start of a piece, or the end of an outline's last piece. It is twice the piece's index, and one
/// more for an end.
#[derive(Clone, Copy)]
pub struct Corner(pub u32);

impl Corner {
    pub fn of_piece(piece: u32, walls: &Walls) -> impl Iterator<Item = Self> {
        (2 * piece..=2 * piece + u32::from(walls.is_last(piece))).map(Self)
    }

    pub fn piece(self) -> u32 {
        self.0 / 2
    }

    /// Where it is at its body's `time`.
    pub fn position(self, walls: &Walls) -> DVec2 {
        self.on(walls.segment(self.piece()))
    }

    fn on(self, Segment { from, to }: Segment) -> DVec2 {
        if self.0 % 2 == 1 { to } else { from }
    }

    /// The ways along its outline, over its own piece and over the next. Each leads to the point a `length` along, so that a
    /// tiny piece counts for little, and is a unit vector if that stretch is straight.
    fn edges(self, walls: &Walls, pose: Pose, length: f64) -> [DVec2; 2] {
        let way = |mut piece: Option<u32>, toward: usize| {
            let (mut way, mut left) = (DVec2::ZERO, length);
            while let Some(Piece { arc, neighbours, .. }) =
                piece.map(|piece| &walls.pieces[piece as usize])
                && left > 0.0
            {
                let (along, chord) = (arc.chord.to - arc.chord.from).normalize_and_length();
                way += along * chord.min(left);
                (piece, left) = (neighbours[toward], left - chord);
            }
            pose.turn.rotate(way) / if toward == 0 { -length } else { length }
        };
        let end = self.0 as usize % 2;
        [
            way(Some(self.piece()), 1 - end),
            way(walls.pieces[self.piece() as usize].neighbours[end], end),
        ]
    }
}

/// Whether an outline with these edges goes on through their corner with hardly a bend.
fn is_flat([before, after]: [DVec2; 2]) -> bool {
    (before + after).length() < PARALLEL
}

/// The body of a pair's corner, and that of its side.
#[inline]
pub fn bodies_of(pair: &Pair, walls: &Walls) -> [u32; 2] {
    [Corner(pair.a).piece(), pair.b].map(|piece| walls.body_of(piece))
}

/// The length that the tolerances between two outlines are shares of.
pub fn size([a, b]: [&Body; 2]) -> f64 {
    SIZE * a.radius.min(b.radius)
}

/// Whether a pair's corner surely stays over a size from its side until the time `end`.
pub fn stay_apart(pair: &Pair, (walls, bodies): (&Walls, &[Body]), end: f64) -> bool {
    let ([a, b], corner) =
        (bodies_of(pair, walls).map(|body| &bodies[body as usize]), Corner(pair.a).position(walls));
    // Each outline is placed at its own body's time.
    let (earlier, later) = if a.time < b.time { (a, b) } else { (b, a) };
    let lag = earlier.position_at(later.time).distance(earlier.position);
    let turned = |body: &Body| {
        body.motion.spin.abs() * (end - body.time) * (corner - body.position).abs().element_sum()
    };
    let travel = lag + a.travel_past(b, [later.time, end]) + turned(a) + turned(b);
    walls.distance(pair.b, corner) > travel + size([a, b])
}

/// A [`Pair`] of the group of corners, at one moment. The corner is the first shape.
#[derive(Clone, Copy)]
pub struct CornerPair<'a> {
    walls: &'a Walls,
    corner: Corner,
    poses: [Pose; 2],
    pub frames: [Frame; 2],
    size: f64,
    /// Whether the corner's body is the smaller, so that it may be inside the other.
    is_smaller: bool,
    vertex: DVec2,
    /// The piece that is the side, and its chord.
    piece: u32,
    side: Segment,
    /// From the whole line or circle of the side to the corner.
    gap: Gap,
}

impl<'a> CornerPair<'a> {
    pub fn at(pair: &Pair, (walls, bodies): (&'a Walls, &[Body]), moment: Moment) -> Self {
        let (corner, [a, b]) =
            (Corner(pair.a), bodies_of(pair, walls).map(|body| &bodies[body as usize]));
        let poses = [corner.piece(), pair.b].map(|piece| walls.pose(piece, bodies, moment));
        let vertex = poses[0].place(corner.on(walls.pieces[corner.piece() as usize].arc.chord));
        let (frames, size) = ([a, b].map(|body| moment.of(body).0), size([a, b]));
        let (is_smaller, (piece, side, gap)) = (a.radius <= b.radius, Default::default());
        Self { walls, corner, poses, frames, size, is_smaller, vertex, piece, side, gap }
            .against(pair.b)
    }

    /// The same corner against a piece of the other outline.
    fn against(mut self, piece: u32) -> Self {
        let own = &self.walls.pieces[piece as usize].arc;
        (self.piece, self.side) = (piece, own.chord.placed(self.poses[1]));
        self.gap = CircularArc::new(self.side, own.curvature).gap_to_the_left(self.vertex);
        // A corner that is near may have sunk through. If its own edges do not say which way is out, a centre does.
        let leftward = match self.gap.width {
            height if height.abs() > MARGIN * self.size => height,
            _ if let rise = self.rise_of_edges()
                && rise.abs() > PARALLEL =>
            {
                rise
            }
            _ if self.is_smaller => self.gap.normal.dot(self.poses[0].position - self.vertex),
            _ => self.gap.normal.dot(self.vertex - self.poses[1].position),
        };
        Self { gap: self.gap.times(leftward.signum()), ..self }
    }

    fn edges(&self) -> [DVec2; 2] {
        self.corner.edges(self.walls, self.poses[0], self.size)
    }

    /// How far a point is from the nearer end of the side, in sizes. It is negative beyond that end.
    fn inset(&self, point: DVec2) -> f64 {
        let share = self.side.share(point);
        share.min(1.0 - share) * self.side.from.distance(self.side.to) / self.size
    }

    /// The sum of the sines at which the edges rise from the side. An edge that crosses its line beyond an end has not passed through
    /// it, and is left out.
    fn rise_of_edges(&self) -> f64 {
        let rise = |way: DVec2| {
            let (rise, height) = (way.dot(self.gap.normal), self.gap.width);
            let crossing = self.vertex + way * (height / rise).abs().min(self.size);
            if rise * height < 0.0 && self.inset(crossing) < GRAZE / 2.0 { 0.0 } else { rise }
        };
        self.edges().into_iter().map(rise).sum()
    }

    /// Whether the side would stop the corner at this point.
    fn is_stopped_at(&self, point: DVec2) -> bool {
        let inset = self.inset(point);
        inset > GRAZE || inset > -GRAZE && self.is_stopped_at_end(point)
    }

    /// An end of the side stops a corner if the outline goes straight on there, or forms an angle that the corner is in. It also stops
    /// one that has an edge along the side, as a box has that stands on its like. But a mere seam passes that end.
    fn is_stopped_at_end(&self, point: DVec2) -> bool {
        let end = usize::from(self.side.share(point) > 0.5);
        let of_end @ [along, onward] =
            Corner(2 * self.piece + end as u32).edges(self.walls, self.poses[1], self.size);
        let is_in_angle = |next: u32| {
            onward.dot(self.gap.normal) > PARALLEL && along.dot(self.against(next).gap.normal) > 0.0
        };
        let lies_along =
            |way: DVec2| way.dot(self.gap.normal).abs() < PARALLEL && way.dot(along) > PARALLEL;
        let (edges, next) = (self.edges(), self.walls.pieces[self.piece as usize].neighbours[end]);
        is_flat(of_end)
            || !is_flat(edges)
                && (edges.into_iter().any(lies_along) || next.is_some_and(is_in_angle))
    }

    /// For a time of impact. Beyond the side, the gap is that to its end.
    pub fn feature(&self) -> Feature {
        let mut gap = self.gap;
        if self.inset(self.vertex) < -GRAZE {
            let to_end = self.side.gap(self.vertex, GRAZE * self.size);
            gap = Gap { normal: -to_end.normal, ..to_end };
        }
        Feature { gap, slot: self.is_stopped_at(self.vertex).then_some(0), ..self.on_line() }
    }

    fn on_line(&self) -> Feature {
        Feature {
            vertex: self.vertex,
            radius: 0.0,
            gap: self.gap,
            is_face_first: false,
            slot: Some(0),
        }
    }

    /// Its manifold, if the side stops the corner where that will reach it. The corner is followed for up to the time `h`.
    pub fn manifold(&self, bodies: &[Body], h: f64) -> Option<Manifold> {
        let point = self.point(bodies);
        let (velocity, (a, b)) =
            (point.relative(bodies, |body| body.coasting), point.sides(bodies));
        let time =
            if velocity.x < 0.0 { (self.gap.width / -velocity.x).clamp(0.0, h) } else { 0.0 };
        self.is_stopped_at(self.vertex - point.normal().perp() * (velocity.y * time)).then(|| {
            Manifold {
                gap: Gap { normal: point.normal(), ..self.gap },
                bending: self.on_line().rates(self.frames, 0.0).bending,
                pressing: pressing_by_turning(a, b),
                size: self.size,
                point,
            }
        })
    }

    fn point(&self, bodies: &[Body]) -> ContactPoint {
        let (walls, pieces, normal) =
            (self.walls, [self.corner.piece(), self.piece], -self.gap.normal);
        let (indices, arms) = (
            pieces.map(|piece| walls.body_of(piece)),
            self.frames.map(|frame| self.vertex - frame.pivot),
        );
        let is_free = indices.iter().any(|&body| bodies[body as usize].is_movable());
        ContactPoint {
            kind: if is_free { ContactKind::Corner } else { ContactKind::Stop },
            belt: walls.belt(pieces[1], normal) - walls.belt(pieces[0], normal),
            ..ContactPoint::at_arms(indices, normal, arms)
        }
    }
}

/// How a pair's two bodies answer a resting contact. A bottle does so with its full inverse mass matrix, and one that is held gives
/// way only to what cannot move. Impacts do not use these: a wet bottle must have one mass in all of those, or a ball that pins it
/// to a wall would gain energy.
pub fn mobilities(pair: &Pair, (walls, bodies): (&Walls, &[Body])) -> [DMat3; 2] {
    let pieces = [Corner(pair.a).piece(), pair.b];
    let is_movable = bodies_of(pair, walls).map(|body| bodies[body as usize].is_movable());
    [0, 1].map(|own| {
        let mover = walls.mover_of(pieces[own]).filter(|_| is_movable[own] || !is_movable[1 - own]);
        mover.map_or(DMat3::ZERO, |mover| walls.movers[mover].mobility)
    })
}
