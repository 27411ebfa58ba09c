//! Contour lines at even steps, by marching triangles.

use bevy::math::DVec2;
use smallvec::SmallVec;

use super::canvas::{Canvas, Paint};
use super::fields::Lattice;
use crate::text::round_up;

/// About so many lines span the values.
const LEVELS: f64 = 24.0;
/// The share of the values at each end that get no lines, since they would crowd round a source.
const EXTREME: f64 = 0.02;

/// There is a value for each point.
pub fn draw(lattice: &Lattice, values: &[f64], paint: Paint, canvas: &mut Canvas) {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|value| value.is_normal()).collect();
    sorted.sort_by(f64::total_cmp);
    let [low, high] = [EXTREME, 1.0 - EXTREME].map(|share| {
        sorted.get((share * sorted.len() as f64) as usize).copied().unwrap_or_default()
    });
    if high - low <= 1e-9 * high.abs() {
        return;
    }
    let (step, columns) = (round_up((high - low) / LEVELS), lattice.columns);
    for corner in
        (0..values.len().saturating_sub(columns)).filter(|corner| (corner + 1) % columns != 0)
    {
        for triangle in [
            [corner, corner + 1, corner + columns + 1],
            [corner, corner + columns, corner + columns + 1],
        ] {
            let heights = triangle.map(|point| values[point]);
            let [least, most] =
                [f64::min, f64::max].map(|pick| heights.into_iter().fold(heights[0], pick));
            for level in
                (least.max(low) / step).ceil() as i64..=(most.min(high) / step).floor() as i64
            {
                let crossing = |side: usize| {
                    let (from, to) = (side, (side + 1) % 3);
                    let [a, b] = [from, to].map(|end| heights[end] - level as f64 * step);
                    ((a > 0.0) != (b > 0.0)).then(|| {
                        lattice.points[triangle[from]]
                            .lerp(lattice.points[triangle[to]], a / (a - b))
                    })
                };
                let ends: SmallVec<[DVec2; 3]> =
                    (0..3).filter_map(crossing).filter(|end| end.is_finite()).collect();
                canvas.polyline(&ends, 1.1, paint);
            }
        }
    }
}
