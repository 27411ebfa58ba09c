//! Walls as the solver sees them: runs of segments, each run on a body that takes its impulses.

use bevy::math::DVec2;

use super::body::Body;
use super::geometry::Segment;
use super::segment_tree::SegmentTree;
use crate::model::{Id, Support, Surface};

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub segment: Segment,
    /// An index into [`Walls::bodies`].
    pub body: u32,
    /// Where it comes along its wall.
    pub number: u32,
}

#[derive(Default)]
pub struct Walls {
    pub bodies: Vec<Body>,
    pub pieces: Vec<Piece>,
    pub tree: SegmentTree,
}

impl Walls {
    pub fn new<'a>(walls: impl Iterator<Item = (Id, &'a [DVec2], Surface)>) -> Self {
        let (mut bodies, mut pieces) = (Vec::new(), Vec::new());
        for (body, (id, points, surface)) in (0..).zip(walls) {
            let segments = (0..).zip(Segment::along(points));
            pieces.extend(segments.map(|(number, segment)| Piece { segment, body, number }));
            bodies.push(Body {
                id: id.0,
                radius: f64::INFINITY,
                material: surface.into(),
                support: Support { contacts: u32::MAX, ..Support::default() },
                ..Body::default()
            });
        }
        let tree = SegmentTree::new(pieces.iter().map(|piece| piece.segment));
        Self { bodies, pieces, tree }
    }

    pub fn segment(&self, piece: u32) -> &Segment {
        &self.pieces[piece as usize].segment
    }

    pub fn body(&self, piece: u32) -> &Body {
        &self.bodies[self.pieces[piece as usize].body as usize]
    }

    /// Whether moving a disc this way would take it through a wall, or well into one.
    pub fn bar(&self, centre: DVec2, way: DVec2, radius: f64) -> bool {
        self.tree.near(centre, radius + way.length()).any(|piece| {
            let (wall, end) = (self.segment(piece), centre + way);
            wall.is_crossed(centre, end)
                || wall.distance(end) < wall.distance(centre).min(0.99 * radius)
        })
    }

    /// Whether a disc here would overlap a wall.
    pub fn obstruct(&self, centre: DVec2, radius: f64) -> bool {
        self.tree.near(centre, radius).next().is_some()
    }
}
