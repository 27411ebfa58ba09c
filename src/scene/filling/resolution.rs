//! How large the particles of each fill are. The fills are a scene's bottles, and then its blocks.

use crate::kernels::polygon;
use crate::model::Bottle;
use crate::scene::Scene;
use crate::scene::draft::Draft;

/// How many particles a scene's water comes to, where it does not say.
const USUAL_COUNT: f64 = 1500.0;
/// The most that one fill takes by itself, in order to match finer water.
const MOST_TO_MATCH: f64 = 10_000.0;

/// The area of one particle in each fill, where it has any.
#[derive(Clone, Debug, Default)]
pub struct Resolution {
    areas: Vec<Option<f64>>,
    /// How many times those have been halved, for a convergence study.
    halvings: u32,
}

impl Resolution {
    /// `planned` is the area of each fill to come, and its count if it has one. Water works best
    /// with all its particles alike, so a fill with no count takes after the others.
    pub fn of_fills(scene: &Scene, planned: &[(f64, Option<u64>)]) -> Self {
        let counted = planned.iter().filter_map(|&(area, count)| Some(area / count? as f64));
        let present = scene.particles.iter().map(|particle| particle.parcel.area);
        let total: f64 = planned.iter().map(|fill| fill.0).sum();
        let usual = counted.chain(present).filter(|&area| area > 0.0).reduce(f64::max);
        let each = |&(area, count): &(f64, Option<u64>)| {
            let matching = area / usual.unwrap_or(total / USUAL_COUNT);
            let count =
                count.map_or(matching.round().clamp(1.0, MOST_TO_MATCH), |count| count as f64);
            (area > 0.0).then_some(area / count)
        };
        Self { areas: planned.iter().map(each).collect(), halvings: 0 }
    }

    /// A saved bottle has no fill, but lists its particles.
    pub(in crate::scene) fn of(draft: &Draft) -> Self {
        let in_bottles = draft.bottles.iter().map(|(bottle, contents)| {
            (contents.fill * polygon::area(&bottle.inside()), contents.particles)
        });
        let in_blocks = draft.blocks.iter().map(|block| (block.area(), block.particles));
        let listed = |bottle: &Bottle| {
            let mut parcels = draft.scene.particles.iter().map(|particle| particle.parcel);
            parcels
                .find(|parcel| bottle.id.is_some() && parcel.bottle == bottle.id)
                .map(|parcel| parcel.area)
        };
        Self::of_fills(&draft.scene, &in_bottles.chain(in_blocks).collect::<Vec<_>>()).or(&Self {
            areas: draft.bottles.iter().map(|(bottle, _)| listed(bottle)).collect(),
            halvings: 0,
        })
    }

    /// With the other's sizes for the fills that have none here.
    pub fn or(&self, other: &Self) -> Self {
        let area = |of: &Self, fill: usize| of.areas.get(fill).copied().flatten();
        let fills = 0..self.areas.len().max(other.areas.len());
        Self { areas: fills.map(|fill| area(self, fill).or(area(other, fill))).collect(), ..*self }
    }

    /// With twice the particles, so many times over.
    pub fn refined(&self, halvings: u32) -> Self {
        Self { halvings, ..self.clone() }
    }

    pub fn is_refined(&self) -> bool {
        self.halvings > 0
    }

    pub fn particle_area(&self, fill: usize) -> Option<f64> {
        Some((*self.areas.get(fill)?)? / f64::from(1 << self.halvings))
    }
}
