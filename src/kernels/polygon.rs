//! Polygons, as lists of vertices. The last vertex joins the first.

use bevy::math::DVec2;

use super::geometry::Segment;

pub fn sides(points: &[DVec2]) -> impl Iterator<Item = Segment> + Clone {
    let next = points.iter().cycle().skip(1);
    points.iter().zip(next).map(|(&from, &to)| Segment { from, to })
}

/// The area, by the shoelace formula.
pub fn area(points: &[DVec2]) -> f64 {
    let twice: f64 =
        sides(points).map(|side| (side.from - points[0]).perp_dot(side.to - points[0])).sum();
    twice.abs() / 2.0
}

/// The centroid, and the mean squared distance of the area from it, which is I / m for a uniform plate.
/// Both are sums over the triangles that the sides make with one point.
pub fn centroid_and_gyration(points: &[DVec2]) -> (DVec2, f64) {
    let (mut area, mut first_moment, mut second_moment) = (0.0, DVec2::ZERO, 0.0);
    for side in sides(points) {
        let (a, b) = (side.from - points[0], side.to - points[0]);
        let triangle = a.perp_dot(b) / 2.0;
        area += triangle;
        first_moment += triangle * (a + b) / 3.0;
        second_moment += triangle * (a.dot(a) + a.dot(b) + b.dot(b)) / 6.0;
    }
    let centroid = first_moment / area;
    // The parallel axis theorem.
    (points[0] + centroid, second_moment / area - centroid.length_squared())
}

/// The means, over an anticlockwise polygon, of the unit vector away from a point and of the distance r from it.
///
/// By the divergence theorem, a side with the normal n, at the distance d, adds n ∫ r ds to the first
/// integral and (d / 3) ∫ r ds to the second, where r = √(d² + s²).
pub fn mean_direction_and_distance(points: &[DVec2], point: DVec2) -> (DVec2, f64) {
    let (mut direction, mut distance) = (DVec2::ZERO, 0.0);
    for Segment { from, to } in sides(points) {
        let along = (to - from).normalize_or_zero();
        let d = (from - point).perp_dot(along);
        let antiderivative = |end: DVec2| {
            let s = end.dot(along);
            let logarithmic = if d * d > 0.0 { d * d * libm::asinh(s / d.abs()) } else { 0.0 };
            (s * end.length() + logarithmic) / 2.0
        };
        let integral = antiderivative(to - point) - antiderivative(from - point);
        direction -= along.perp() * integral;
        distance += d / 3.0 * integral;
    }
    let area = area(points);
    (direction / area, distance / area)
}

/// The same polygon anticlockwise, without repeated corners or those on a straight line.
pub fn simplified(points: &[DVec2]) -> Vec<DVec2> {
    let mut corners = points.to_vec();
    let is_straight = |corners: &[DVec2], index: usize| {
        let [before, corner, after] = around(corners, index);
        let (a, b) = (corner - before, after - corner);
        a.perp_dot(b).abs() <= 1e-12 * a.length() * b.length()
    };
    while let Some(index) = (0..corners.len()).find(|&index| is_straight(&corners, index)) {
        corners.remove(index);
    }
    let turning: f64 =
        sides(&corners).map(|side| (side.from - corners[0]).perp_dot(side.to - corners[0])).sum();
    if turning < 0.0 {
        corners.reverse();
    }
    corners
}

/// A corner between its two neighbours.
fn around(corners: &[DVec2], index: usize) -> [DVec2; 3] {
    [corners.len() - 1, 0, 1].map(|step| corners[(index + step) % corners.len()])
}

fn is_convex_at(corners: &[DVec2], index: usize) -> bool {
    let [before, corner, after] = around(corners, index);
    (corner - before).perp_dot(after - corner) >= 0.0
}

/// Cuts a [`simplified`] polygon into convex ones. A reflex corner is joined to the nearest corner that it
/// can see, and each side of that diagonal is cut again.
pub fn convex_parts(corners: Vec<DVec2>) -> Vec<Vec<DVec2>> {
    let Some(reflex) = (0..corners.len()).find(|&index| !is_convex_at(&corners, index)) else {
        return Vec::from_iter((corners.len() > 2).then_some(corners));
    };
    let mut corners = corners;
    corners.rotate_left(reflex);
    let is_diagonal = |&far: &usize| {
        let line = Segment { from: corners[0], to: corners[far] };
        let grazes = |other: usize| {
            other != 0
                && other != far
                && line.distance(corners[other]) <= 1e-12 * line.from.distance(line.to)
        };
        let mut others = sides(&corners)
            .enumerate()
            .filter(|&(side, _)| ![0, corners.len() - 1, far - 1, far].contains(&side));
        contains(&corners, line.from.midpoint(line.to))
            && !(0..corners.len()).any(grazes)
            && !others.any(|(_, side)| side.is_crossed(line.from, line.to))
    };
    let mut nearest: Vec<usize> = (2..corners.len() - 1).collect();
    nearest.sort_by(|&a, &b| {
        corners[0].distance(corners[a]).total_cmp(&corners[0].distance(corners[b]))
    });
    let Some(far) = nearest.into_iter().find(is_diagonal) else { return vec![corners] };
    let halves = [corners[..=far].to_vec(), [&corners[far..], &corners[..1]].concat()];
    halves.iter().flat_map(|half| convex_parts(simplified(half))).collect()
}

/// The x at which each of these segments crosses a height.
pub fn crossings(segments: impl Iterator<Item = Segment>, y: f64) -> impl Iterator<Item = f64> {
    let across = segments.filter(move |side| (side.from.y > y) != (side.to.y > y));
    across.map(move |Segment { from, to }| {
        from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y))
    })
}

/// Whether a point is inside these sides, by the even–odd rule.
pub fn encloses(sides: impl Iterator<Item = Segment>, point: DVec2) -> bool {
    crossings(sides, point.y).filter(|&x| x > point.x).count() % 2 == 1
}

pub fn contains(points: &[DVec2], point: DVec2) -> bool {
    encloses(sides(points), point)
}

/// Clips a polygon to the part below a height (the Sutherland–Hodgman algorithm).
pub fn below(points: &[DVec2], y: f64) -> Vec<DVec2> {
    let kept = |side: Segment| {
        let cut = crossings([side].into_iter(), y).map(move |x| DVec2::new(x, y));
        (side.from.y <= y).then_some(side.from).into_iter().chain(cut)
    };
    sides(points).flat_map(kept).collect()
}

/// The numbers of two sides that meet and are not neighbours, if there are any.
pub fn self_crossing(points: &[DVec2]) -> Option<(usize, usize)> {
    let sides: Vec<_> =
        sides(points).enumerate().filter(|(_, side)| side.from != side.to).collect();
    let touch = |a: &Segment, b: &Segment| {
        a.is_crossed(b.from, b.to) || a.distance(b.from) == 0.0 || b.distance(a.from) == 0.0
    };
    let mut pairs = (0..sides.len()).flat_map(|b| (0..b.saturating_sub(1)).map(move |a| (a, b)));
    let found =
        pairs.find(|&(a, b)| (a, b) != (0, sides.len() - 1) && touch(&sides[a].1, &sides[b].1));
    found.map(|(a, b)| (sides[a].0, sides[b].0))
}
