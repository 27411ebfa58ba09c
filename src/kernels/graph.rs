//! The constraint graph, whose vertices are balls and whose edges are links.

/// Adjacency lists in compressed sparse row form: each ball's links, and the balls at their far
/// ends.
#[derive(Default)]
pub struct Graph {
    /// Where each ball's list starts in `edges`, and then where the last one ends.
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub link: u32,
    pub far_end: u32,
}

impl Graph {
    /// Takes each link's number and ends.
    pub fn new(balls: usize, links: impl Iterator<Item = (u32, [u32; 2])> + Clone) -> Self {
        let mut starts = vec![0; balls + 1];
        links.clone().flat_map(|(_, ends)| ends).for_each(|end| starts[end as usize] += 1);
        (1..=balls).for_each(|ball| starts[ball] += starts[ball - 1]);
        let mut edges = vec![Edge::default(); starts[balls] as usize];
        for (link, [a, b]) in links {
            for (end, far_end) in [(a as usize, b), (b as usize, a)] {
                starts[end] -= 1;
                edges[starts[end] as usize] = Edge { link, far_end };
            }
        }
        Self { starts, edges }
    }

    #[inline]
    pub fn at(&self, ball: u32) -> &[Edge] {
        match self.starts.get(ball as usize..ball as usize + 2) {
            Some(&[start, end]) => &self.edges[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Labels the connected components: for each ball, the lowest index in its component.
    pub fn components(&self) -> Vec<u32> {
        let mut components = vec![u32::MAX; self.starts.len().saturating_sub(1)];
        let mut stack = Vec::new();
        for first in 0..components.len() as u32 {
            stack.push(first);
            while let Some(ball) = stack.pop() {
                if components[ball as usize] == u32::MAX {
                    components[ball as usize] = first;
                    stack.extend(self.at(ball).iter().map(|edge| edge.far_end));
                }
            }
        }
        components
    }
}

/// Labels the connected components of so many constraints, where two are connected if they act on one body. Takes
/// each such body with its constraint, and returns for each constraint the lowest in its component.
pub fn islands<B: Ord>(count: usize, incidence: impl Iterator<Item = (B, u32)>) -> Vec<u32> {
    let mut incidence: Vec<_> = incidence.collect();
    incidence.sort_unstable();
    let on_one_body = incidence.array_windows().filter(|[a, b]| a.0 == b.0);
    Graph::new(count, on_one_body.map(|[a, b]| (0, [a.1, b.1]))).components()
}
