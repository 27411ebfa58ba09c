//! The shape of a solid link: a capsule between two balls, as thick as the smaller.

use crate::kernels::body::Body;
use crate::kernels::graph::Graph;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolidLink {
    pub id: u32,
    pub ends: [u32; 2],
}

#[derive(Default)]
pub struct SolidLinks {
    /// Those that water or some ball could meet.
    pub each: Vec<SolidLink>,
    /// Its edges are numbered as `each` is, unless that is empty.
    pub graph: Graph,
    /// Each ball's connected component. Balls pass through their own component's links.
    components: Vec<u32>,
    /// The component of all the links, if they have only one.
    only_component: Option<u32>,
}

impl SolidLinks {
    pub fn new(mut each: Vec<SolidLink>, balls: &[Body], has_water: bool) -> Self {
        if each.is_empty() {
            return Self::default();
        }
        let graph = Graph::new(balls.len(), (0..).zip(each.iter().map(|link| link.ends)));
        let components = graph.components();
        let mut of_links = each.iter().map(|link| components[link.ends[0] as usize]);
        let only_component = of_links.next().filter(|&first| of_links.all(|other| other == first));
        let is_outside = |(ball, &own): (&Body, &u32)| ball.collides && Some(own) != only_component;
        if !has_water && !balls.iter().zip(&components).any(is_outside) {
            each.clear();
        }
        Self { each, graph, components, only_component }
    }

    /// Whether a ball is the end of a solid link.
    pub fn holds(&self, ball: u32) -> bool {
        !self.graph.at(ball).is_empty()
    }

    /// Whether a ball is outside the component of some link.
    pub fn may_meet_any(&self, ball: u32) -> bool {
        Some(self.components[ball as usize]) != self.only_component
    }

    pub fn may_meet(&self, ball: u32, link: u32, balls: &[Body]) -> bool {
        let [a, b] = self.each[link as usize].ends;
        self.components[ball as usize] != self.components[a as usize]
            && [ball, a, b].iter().any(|&body| balls[body as usize].is_movable())
    }
}
