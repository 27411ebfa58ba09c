//! The cells of one grid in the stack.

use bevy::math::{DVec2, I64Vec2};

use super::spots::Spot;
use super::{Circle, Entry};
use crate::kernels::parallel::map_ranges;

/// The fewest columns or rows. With fewer, a cell's neighbours on both sides could be one cell.
const NARROWEST: usize = 8;
/// Across a cell.
const TICKS: f64 = 1024.0;

/// What all levels share.
#[derive(Clone, Copy, Default)]
pub(super) struct Scale {
    /// The width of the cells of level 0.
    unit: f64,
    /// The cloud's width over its height.
    aspect: f64,
}

impl Scale {
    /// Fits the unit to the commonest circles.
    pub fn fitting(entries: &[Entry]) -> Self {
        if entries.is_empty() {
            return Self::default();
        }
        let sample = |value: fn(&Circle) -> f64| {
            let picked = entries.iter().step_by(entries.len() / 128 + 1);
            let mut values: Vec<f64> = picked.map(|entry| value(&entry.circle)).collect();
            values.sort_unstable_by(f64::total_cmp);
            move |share: f64| values[(share * values.len() as f64) as usize]
        };
        let median = sample(|circle| circle.radius)(0.5);
        let common = |largest: f64, entry: &Entry| match entry.circle.radius {
            radius if radius > largest && radius <= 2.0 * median => radius,
            _ => largest,
        };
        let blocks = map_ranges(entries.len(), |block| entries[block].iter().fold(median, common));
        let unit = 2.0 * blocks.into_iter().fold(median, f64::max);
        let (x, y) = (sample(|circle| circle.centre.x), sample(|circle| circle.centre.y));
        Self { unit, aspect: (x(0.9) - x(0.1) + unit) / (y(0.9) - y(0.1) + unit) }
    }

    /// The level whose cells are 2^number units wide, and hold this circle.
    #[inline]
    pub fn level_of(&self, circle: Circle) -> i16 {
        let width = 2.0 * circle.radius;
        if 0.25 * self.unit < width && width <= self.unit {
            0
        } else {
            libm::log2(width / self.unit).ceil() as i16
        }
    }
}

#[derive(Clone)]
pub(super) struct Level {
    pub number: i16,
    cells_per_metre: f64,
    pub largest_radius: f64,
    /// Columns and rows; powers of two.
    pub shape: I64Vec2,
}

impl Level {
    /// With at least so many cells, in the shape of the cloud.
    pub fn new(number: i16, cells: usize, scale: Scale) -> Self {
        let cells = cells.next_power_of_two().max(NARROWEST * NARROWEST);
        let columns =
            ((cells as f64 * scale.aspect).sqrt() as usize).clamp(NARROWEST, cells / NARROWEST);
        let columns = columns.next_power_of_two();
        Self {
            number,
            cells_per_metre: libm::exp2(-f64::from(number)) / scale.unit,
            largest_radius: 0.0,
            shape: I64Vec2::new(columns as i64, (cells / columns) as i64),
        }
    }

    pub fn count(&self) -> usize {
        self.shape.element_product() as usize
    }

    #[inline]
    pub fn cell(&self, point: DVec2) -> I64Vec2 {
        // The shift makes truncation round down on both sides of zero, faster than `floor`.
        (point * self.cells_per_metre + 4_294_967_296.0).as_i64vec2()
    }

    #[inline]
    pub fn spot(&self, circle: Circle) -> Spot {
        Spot::new(circle, TICKS * self.cells_per_metre)
    }

    /// Where a cell comes, row by row, on the torus.
    #[inline]
    pub fn slot(&self, cell: I64Vec2) -> usize {
        let wrapped = cell & (self.shape - 1);
        (wrapped.y * self.shape.x + wrapped.x) as usize
    }

    /// The slot one row up and one column to the left, on the torus.
    #[inline]
    pub fn above_left(&self, slot: usize) -> usize {
        let columns = self.shape.x as usize;
        (slot + columns) & (self.count() - columns) | slot.wrapping_sub(1) & (columns - 1)
    }

    /// The lowest, leftmost cell that may hold a circle that overlaps this one, and how many more
    /// columns and rows may. Once around the torus meets every circle, and twice would meet them again.
    #[inline]
    pub fn around(&self, circle: Circle) -> (I64Vec2, I64Vec2) {
        let reach = circle.radius + self.largest_radius;
        let first = self.cell(circle.centre - reach);
        (first, self.cell(circle.centre + reach).saturating_sub(first).min(self.shape - 1))
    }
}
