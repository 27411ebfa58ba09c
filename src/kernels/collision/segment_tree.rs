//! Finds the wall segments near a point, through a tree of bounding boxes.

use bevy::math::DVec2;

use crate::kernels::geometry::{Region, Segment};

/// The nodes are in depth-first order, so a walk needs no stack.
#[derive(Default)]
pub struct SegmentTree {
    nodes: Vec<Node>,
}

struct Node {
    region: Region,
    /// The next node that is not below this one.
    skip: usize,
    /// Only a leaf has one.
    segment: Option<(u32, Segment)>,
}

impl SegmentTree {
    pub fn new(segments: impl Iterator<Item = Segment>) -> Self {
        let mut tree = Self::default();
        tree.grow(&mut (0..).zip(segments).collect::<Vec<_>>());
        tree
    }

    fn grow(&mut self, segments: &mut [(u32, Segment)]) {
        let regions = segments.iter().map(|(_, segment)| Region::between(segment.from, segment.to));
        let Some(region) = regions.reduce(Region::union) else { return };
        let node = self.nodes.len();
        let segment = (segments.len() == 1).then(|| segments[0]);
        self.nodes.push(Node { region, skip: 0, segment });
        if segment.is_none() {
            let axis = region.size().max_position();
            let middle = |(_, segment): &(u32, Segment)| (segment.from + segment.to)[axis];
            segments.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
            let (low, high) = segments.split_at_mut(segments.len() / 2);
            self.grow(low);
            self.grow(high);
        }
        self.nodes[node].skip = self.nodes.len();
    }

    /// The index of each segment within `reach` of `centre`.
    pub fn near(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = u32> {
        let sought = Region::around(centre, DVec2::splat(reach));
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                if !node.region.meets(&sought) {
                    next = node.skip;
                    continue;
                }
                next += 1;
                match node.segment {
                    Some((index, segment)) if segment.distance(centre) <= reach => {
                        return Some(index);
                    }
                    _ => {}
                }
            }
        })
    }
}
