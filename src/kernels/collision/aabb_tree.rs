//! A bounding volume hierarchy of axis-aligned boxes (an AABB tree), which finds the walls near a point. It is
//! built from the top down, by a median split along each box's longer axis.

use crate::kernels::geometry::Region;

/// The nodes are in depth-first order, so a traversal needs no stack.
#[derive(Clone, Default)]
pub struct AabbTree {
    nodes: Vec<Node>,
}

#[derive(Clone)]
struct Node {
    region: Region,
    /// The first node after this one's subtree.
    skip: usize,
    /// The index of a leaf's box.
    leaf: Option<u32>,
}

impl AabbTree {
    pub fn new(boxes: impl Iterator<Item = Region>) -> Self {
        let mut tree = Self::default();
        tree.build(&mut (0..).zip(boxes).collect::<Vec<_>>());
        tree
    }

    fn build(&mut self, boxes: &mut [(u32, Region)]) {
        let Some(region) = boxes.iter().map(|each| each.1).reduce(Region::union) else { return };
        let (node, leaf) = (self.nodes.len(), (boxes.len() == 1).then(|| boxes[0].0));
        self.nodes.push(Node { region, skip: 0, leaf });
        if leaf.is_none() {
            let axis = region.size().max_position();
            boxes.sort_by(|a, b| a.1.centre()[axis].total_cmp(&b.1.centre()[axis]));
            let (low, high) = boxes.split_at_mut(boxes.len() / 2);
            self.build(low);
            self.build(high);
        }
        self.nodes[node].skip = self.nodes.len();
    }

    /// The box round all of them.
    pub fn bounds(&self) -> Region {
        self.nodes.first().map(|root| root.region).unwrap_or_default()
    }

    /// The index of each box that meets this one.
    pub fn meeting(&self, query: Region) -> impl Iterator<Item = u32> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                if !node.region.meets(&query) {
                    next = node.skip;
                    continue;
                }
                next += 1;
                if node.leaf.is_some() {
                    return node.leaf;
                }
            }
        })
    }
}
