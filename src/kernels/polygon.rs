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

/// The x at which each of these segments crosses a height.
pub fn crossings(segments: impl Iterator<Item = Segment>, y: f64) -> impl Iterator<Item = f64> {
    let across = segments.filter(move |side| (side.from.y > y) != (side.to.y > y));
    across.map(move |Segment { from, to }| {
        from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y))
    })
}

/// Whether a point is inside, by the even–odd rule.
pub fn contains(points: &[DVec2], point: DVec2) -> bool {
    crossings(sides(points), point.y).filter(|&x| x > point.x).count() % 2 == 1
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
