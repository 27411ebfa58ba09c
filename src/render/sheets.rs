//! Fills in each triangle of links that belong to a sheet. A tear then shows by itself.

use bevy::math::DVec2;
use bevy::platform::collections::HashMap;

use super::canvas::{Canvas, Paint};
use super::palette;
use crate::kernels::graph::Graph;
use crate::model::{Look, Rgb};
use crate::physics::PlacedLink;

/// Returns, for each link, how many triangles it is a side of.
pub fn draw_sheets(
    links: &[PlacedLink],
    color: impl Fn(&PlacedLink) -> Rgb,
    canvas: &mut Canvas,
) -> Vec<u32> {
    let (mut numbers, mut corners, mut sides) = (HashMap::new(), Vec::new(), Vec::new());
    for (index, placed) in (0..).zip(links).filter(|(_, placed)| placed.link.look == Look::Sheet) {
        let ends = [0, 1].map(|end| {
            *numbers.entry(placed.link.ends[end]).or_insert_with(|| {
                corners.push(placed.ends[end].centre);
                corners.len() as u32 - 1
            })
        });
        sides.push((index, ends));
    }
    let (graph, mut uses) =
        (Graph::new(corners.len(), sides.iter().copied()), vec![0; links.len()]);
    for &(first, [a, b]) in &sides {
        // Each triangle is found from the side opposite its highest-numbered corner.
        for second in graph.at(a).iter().filter(|edge| edge.far_end > a.max(b)) {
            let Some(third) = graph.at(b).iter().find(|edge| edge.far_end == second.far_end) else {
                continue;
            };
            let indices = [first, second.link, third.link].map(|index| index as usize);
            indices.iter().for_each(|&index| uses[index] += 1);
            let (sides, corners) = (
                indices.map(|index| &links[index]),
                [a, b, second.far_end].map(|at| corners[at as usize]),
            );
            let shade = shade(corners, sides.map(|side| side.link.length));
            canvas.triangle(corners, Paint(palette::blend(sides.map(&color), shade), 1.0));
        }
    }
    uses
}

/// Cloth that is bunched up is in a fold, and so in shadow. Stretched, it is thin and pale.
fn shade([a, b, c]: [DVec2; 3], [p, q, r]: [f64; 3]) -> f64 {
    // Heron's formula gives twice the area at rest.
    let at_rest = ((p + q + r) * (q + r - p) * (p + r - q) * (p + q - r)).sqrt() / 2.0;
    let share = (b - a).perp_dot(c - a).abs() / at_rest;
    if share.is_finite() { libm::tanh(1.5 * (share - 1.0)) * 0.45 + 0.12 } else { 0.0 }
}
