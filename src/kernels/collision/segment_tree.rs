//! A bounding volume hierarchy (an AABB tree) that finds the wall segments near a point. It is
//! built from the top down, by a median split along each box's longer axis.

use crate::kernels::arc::CircularArc;
use bevy::math::DVec2;

use crate::kernels::geometry::Region;

/// The nodes are in depth-first order, so a traversal needs no stack.
#[derive(Clone, Default)]
pub struct SegmentTree {
    nodes: Vec<Node>,
}

#[derive(Clone)]
struct Node {
    region: Region,
    /// The first node after this one's subtree.
    skip: usize,
    /// A leaf's segment, with its index.
    segment: Option<(u32, CircularArc)>,
}

impl SegmentTree {
    pub fn new(segments: impl Iterator<Item = CircularArc>) -> Self {
        let mut tree = Self::default();
        tree.build(&mut (0..).zip(segments).collect::<Vec<_>>());
        tree
    }

    fn build(&mut self, segments: &mut [(u32, CircularArc)]) {
        let regions = segments.iter().map(|(_, arc)| {
            let (chord, bulge) =
                (Region::between(arc.chord.from, arc.chord.to), arc.sagitta().abs());
            Region { min: chord.min - bulge, max: chord.max + bulge }
        });
        let Some(region) = regions.reduce(Region::union) else { return };
        let node = self.nodes.len();
        let segment = (segments.len() == 1).then(|| segments[0]);
        self.nodes.push(Node { region, skip: 0, segment });
        if segment.is_none() {
            let axis = region.size().max_position();
            let middle =
                |(_, segment): &(u32, CircularArc)| (segment.chord.from + segment.chord.to)[axis];
            segments.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
            let (low, high) = segments.split_at_mut(segments.len() / 2);
            self.build(low);
            self.build(high);
        }
        self.nodes[node].skip = self.nodes.len();
    }

    /// The index of each segment within `radius` of `centre`.
    pub fn near(&self, centre: DVec2, radius: f64) -> impl Iterator<Item = u32> {
        let query = Region::around(centre, DVec2::splat(radius));
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                if !node.region.meets(&query) {
                    next = node.skip;
                    continue;
                }
                next += 1;
                match node.segment {
                    Some((index, segment)) if segment.distance(centre) <= radius => {
                        return Some(index);
                    }
                    _ => {}
                }
            }
        })
    }
}
