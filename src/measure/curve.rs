//! Sets a curve beside a polynomial, or beside other points.

use bevy::math::{DMat3, DVec2, DVec3};

/// A polynomial in (x − `middle`) / `scale`, which keeps its digits far from the origin.
#[derive(Clone, Copy, Debug)]
pub struct Polynomial {
    middle: f64,
    scale: f64,
    terms: DVec3,
}

impl Polynomial {
    /// By least squares, of degree 1 or 2. `None` if the points have too few different x.
    pub fn fit(points: &[DVec2], degree: usize) -> Option<Self> {
        let [least, most] = range(points)?;
        let (middle, scale) = (least.midpoint(most), (most - least) / 2.0);
        let bend = if degree > 1 { 1.0 } else { 0.0 };
        // The normal equations. For a line, the last of them only says that there is no bend.
        let (mut matrix, mut sums) = (DMat3::from_diagonal(DVec3::Z * (1.0 - bend)), DVec3::ZERO);
        for point in points {
            let x = (point.x - middle) / scale;
            let powers = DVec3::new(1.0, x, bend * x * x);
            matrix += DMat3::from_cols(powers, powers * x, powers * powers.z);
            sums += powers * point.y;
        }
        (matrix.determinant() > 1e-9).then(|| Self {
            middle,
            scale,
            terms: matrix.inverse() * sums,
        })
    }

    pub fn at(&self, x: f64) -> f64 {
        let x = (x - self.middle) / self.scale;
        self.terms.dot(DVec3::new(1.0, x, x * x))
    }

    /// Of 1, x and x².
    pub fn coefficients(&self) -> [f64; 3] {
        let square = self.terms.z / self.scale.powi(2);
        [self.at(0.0), self.terms.y / self.scale - 2.0 * square * self.middle, square]
    }
}

/// The least and the greatest x.
pub fn range(points: &[DVec2]) -> Option<[f64; 2]> {
    let ends = points.iter().map(|point| [point.x; 2]);
    ends.reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])])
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

/// The rms of the points' distances from a function, where that has a value, and how many those are.
pub fn rms_difference(
    points: &[DVec2],
    function: impl Fn(f64) -> Option<f64>,
) -> Option<(f64, usize)> {
    let squares = points.iter().filter_map(|point| Some((function(point.x)? - point.y).powi(2)));
    let (sum, count) = squares.fold((0.0, 0), |(sum, count), square| (sum + square, count + 1));
    (count > 0).then(|| ((sum / count as f64).sqrt(), count))
}
