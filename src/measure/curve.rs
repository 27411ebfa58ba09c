//! Reads a curve between its points, simplifies it, and sets it beside a function or other points.

use bevy::math::DVec2;

use crate::kernels::geometry::Segment;

/// The least and the greatest x.
pub fn range(points: &[DVec2]) -> Option<[f64; 2]> {
    let ends = points.iter().map(|point| [point.x; 2]);
    ends.reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])])
}

/// The same curve with its x rising. `None` if it doubles back.
pub fn rising(mut points: Vec<DVec2>) -> Option<Vec<DVec2>> {
    if points.is_sorted_by(|a, b| a.x >= b.x) {
        points.reverse();
    }
    points.is_sorted_by(|a, b| a.x <= b.x).then_some(points)
}

/// The y at an x, straight between points whose x rises. `None` beyond their ends.
pub fn interpolate(points: &[DVec2], x: f64) -> Option<f64> {
    let index = points.partition_point(|point| point.x < x);
    let after = points.get(index)?;
    if after.x == x {
        return Some(after.y);
    }
    let before = points[index.checked_sub(1)?];
    Some(before.lerp(*after, (x - before.x) / (after.x - before.x)).y)
}

/// Keeps the points without which the line would be off by more than the tolerance, which each axis has
/// for itself (Ramer–Douglas–Peucker).
pub fn simplified(points: &[DVec2], tolerance: DVec2) -> Vec<DVec2> {
    let [first, .., last] = *points else { return points.to_vec() };
    let scale = tolerance.max(DVec2::splat(f64::MIN_POSITIVE)).recip();
    let chord = Segment { from: DVec2::ZERO, to: (last - first) * scale };
    let errors = points.iter().map(|&point| chord.distance_squared((point - first) * scale));
    match errors.enumerate().filter(|error| error.1 > 1.0).max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((farthest, _)) => {
            let mut kept = simplified(&points[..=farthest], tolerance);
            kept.extend(&simplified(&points[farthest..], tolerance)[1..]);
            kept
        }
        None => vec![first, last],
    }
}

/// The turning point of the parabola through three evenly spaced points, of which the middle one is the highest or the lowest.
pub fn vertex([before, middle, after]: [DVec2; 3]) -> DVec2 {
    let (slope, bend) = ((after.y - before.y) / 2.0, before.y - 2.0 * middle.y + after.y);
    let shift = if bend == 0.0 { 0.0 } else { -slope / bend };
    middle + DVec2::new((after.x - before.x) / 2.0, slope / 2.0) * shift
}

/// The rms of the points' distances from a function, where that has a value, and how many those are.
pub fn rms_difference(
    points: &[DVec2],
    function: impl Fn(f64) -> Option<f64>,
) -> Option<(f64, usize)> {
    let squares = points.iter().filter_map(|point| Some((function(point.x)? - point.y).powi(2)));
    let (sum, count) = squares.fold((0.0, 0), |(sum, count), square| (sum + square, count + 1));
    (count > 0).then(|| ((sum / count as f64).sqrt(), count))
}
