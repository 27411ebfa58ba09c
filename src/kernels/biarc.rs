//! Makes smooth walls of circular arcs. Two arcs, a *biarc*, can join any two points with any two
//! headings (Bolton, 1975). The run has no corner, so a ball that follows it is never struck.

use std::f64::consts::TAU;

use bevy::math::DVec2;

use super::arc::CircularArc;
use super::geometry::{Region, Segment};
use crate::formula::Formula;
use crate::maths;
use crate::model::{Curve, Outline, Wall, WallShape, limits};

/// The radians through which one piece may turn. Drawing and water take a piece's chord for it.
const MAX_TURN: f64 = TAU / 128.0;
/// How far the arcs may be from a formula's curve, as a share of its extent.
const TOLERANCE: f64 = 1e-7;
/// A curve's range is first cut into so many parts, and each of those is halved at most so many times.
const PARTS: u32 = 61;
const HALVINGS: u32 = 12;

/// Why a curve cannot be traced.
#[derive(Clone, Debug, PartialEq)]
pub enum Untraceable {
    /// The key of a formula, and what is wrong with its text.
    Unreadable(&'static str, String),
    /// The key of a formula, and a value of `s`.
    NotFinite(&'static str, f64),
    TooIntricate,
}

/// A point of a curve, and its heading there.
#[derive(Clone, Copy)]
struct Knot {
    point: DVec2,
    heading: DVec2,
}

impl Wall {
    pub fn trace(&self) -> Result<Outline, Untraceable> {
        Ok(match &self.shape {
            WallShape::Line { points, smooth: false } => Outline::straight(points.clone()),
            WallShape::Line { points, smooth: true } => through(points),
            &WallShape::Arc { centre, radius, from, to } => of_circle(centre, radius, from, to),
            WallShape::Curve(curve) => of_curve(curve)?,
        })
    }

    /// That of a wall that has been validated.
    pub fn outline(&self) -> Outline {
        self.trace().unwrap_or_default()
    }
}

impl Outline {
    pub fn straight(points: Vec<DVec2>) -> Self {
        Self { points, curvatures: Vec::new() }
    }

    pub fn pieces(&self) -> impl Iterator<Item = CircularArc> {
        let curvatures = self.curvatures.iter().copied().chain(std::iter::repeat(0.0));
        Segment::along(&self.points)
            .zip(curvatures)
            .map(|(chord, curvature)| CircularArc::new(chord, curvature))
    }

    fn add_piece(&mut self, to: DVec2, curvature: f64) {
        if self.points.last().is_some_and(|last| last.distance_squared(to) > 0.0) {
            self.points.push(to);
            self.curvatures.push(curvature);
        }
    }

    /// Goes on by an arc that turns through this angle, in as many pieces as that needs.
    fn add_arc(&mut self, to: DVec2, turn: f64) {
        let from = self.points[self.points.len() - 1];
        let (count, sine) = ((turn.abs() / MAX_TURN).ceil(), libm::sin(turn / 2.0));
        let curvature = 2.0 * sine / from.distance(to);
        for share in (1..count as u32).map(|piece| f64::from(piece) / count) {
            let chord = maths::direction((share - 1.0) * turn / 2.0).rotate(to - from);
            self.add_piece(from + chord * (libm::sin(share * turn / 2.0) / sine), curvature);
        }
        self.add_piece(to, curvature);
    }

    /// The biarc whose two chords are equally long. α and β are the headings, from the whole chord.
    fn add_biarc(&mut self, from: Knot, to: Knot) {
        let chord = to.point - from.point;
        let [alpha, beta] =
            [from, to].map(|knot| maths::angle_between(chord, knot.heading).clamp(-2.0, 2.0));
        let between = -(alpha + beta) / 2.0;
        self.add_arc(
            from.point + (chord + chord.perp() * libm::tan((alpha - beta) / 4.0)) / 2.0,
            between - alpha,
        );
        self.add_arc(to.point, beta - between);
    }
}

fn of_circle(centre: DVec2, radius: f64, from: f64, to: f64) -> Outline {
    let sweep = if to > from { (to - from).min(TAU) } else { TAU - (from - to) % TAU };
    let (count, at) =
        ((sweep / MAX_TURN).ceil(), |angle: f64| centre + maths::direction(from + angle) * radius);
    let mut outline = Outline::straight(vec![at(0.0)]);
    for piece in 1..=count as u32 {
        outline.add_piece(at(sweep * (f64::from(piece) / count) % TAU), radius.recip());
    }
    outline
}

/// At each point it heads as the circle through that point and its two neighbours does.
fn through(points: &[DVec2]) -> Outline {
    let chords: Vec<Segment> = Segment::along(points).collect();
    let [first, .., last] = chords[..] else { return Outline::straight(points.to_vec()) };
    let way = |chord: Segment| chord.to - chord.from;
    let between = |a: Segment, b: Segment| Knot {
        point: a.to,
        heading: way(a) / way(a).length_squared() + way(b) / way(b).length_squared(),
    };
    let mut knots: Vec<Knot> = chords.windows(2).map(|pair| between(pair[0], pair[1])).collect();
    // An open end lies on the same circle as its neighbour, so its heading is that one's mirror image.
    let mirrored = |point: DVec2, chord: Segment, knot: Knot| Knot {
        point,
        heading: knot.heading.reflect(chord.left()),
    };
    let ends = if first.from == last.to {
        [between(last, first); 2]
    } else {
        [mirrored(first.from, first, knots[0]), mirrored(last.to, last, knots[knots.len() - 1])]
    };
    knots.insert(0, ends[0]);
    knots.push(ends[1]);
    let mut outline = Outline::straight(vec![first.from]);
    knots.windows(2).for_each(|pair| outline.add_biarc(pair[0], pair[1]));
    outline
}

fn of_curve(curve: &Curve) -> Result<Outline, Untraceable> {
    let read = |key, text: &str| {
        Formula::of("s", text, &curve.constants)
            .map(|formula| (key, formula))
            .map_err(|cause| Untraceable::Unreadable(key, cause))
    };
    let (x, y, turn) =
        (read("x", &curve.x)?, read("y", &curve.y)?, maths::direction(curve.angle) * curve.scale);
    let point = |share: f64| {
        let s = curve.range.x * (1.0 - share) + curve.range.y * share;
        let [x, y] =
            [&x, &y].map(|(key, formula)| formula.at(&[s]).ok_or(Untraceable::NotFinite(key, s)));
        Ok(curve.position + turn.rotate(DVec2::new(x?, y?)))
    };
    // The heading is a central difference, except at an end of the range.
    let knot = |share: f64| {
        Ok(Knot {
            point: point(share)?,
            heading: point((share + 1e-7).min(1.0))? - point((share - 1e-7).max(0.0))?,
        })
    };
    let shares = (0..=PARTS).map(|part| f64::from(part) / f64::from(PARTS));
    let points: Vec<DVec2> = shares.clone().map(point).collect::<Result<_, _>>()?;
    let tolerance =
        TOLERANCE * Region::of_points(points.iter().copied()).unwrap_or_default().size().length();

    let (mut outline, mut done) = (Outline::straight(vec![points[0]]), 0.0);
    let mut ahead: Vec<(f64, u32)> = shares.skip(1).map(|share| (share, 0)).collect();
    ahead.reverse();
    while let Some((end, halvings)) = ahead.pop() {
        let (from, to) = (knot(done)?, knot(end)?);
        let mut trial = Outline::straight(vec![from.point]);
        trial.add_biarc(from, to);
        let mut error = 0.0_f64;
        for share in [0.3, 0.7] {
            let on_curve = point(done + (end - done) * share)?;
            error = error.max(
                trial
                    .pieces()
                    .map(|piece| piece.distance(on_curve))
                    .fold(on_curve.distance(to.point), f64::min),
            );
        }
        if error > tolerance && halvings < HALVINGS {
            ahead.extend([(end, halvings + 1), (done.midpoint(end), halvings + 1)]);
            continue;
        }
        // What is still off has a corner or a jump in it, which a straight piece bridges.
        if error > tolerance {
            outline.add_piece(to.point, 0.0)
        } else {
            outline.add_biarc(from, to)
        }
        done = end;
        if outline.points.len() > limits::ARCS {
            return Err(Untraceable::TooIntricate);
        }
    }
    if let [first, _, .., last] = &mut outline.points[..]
        && first.distance(*last) <= tolerance
    {
        *last = *first;
    }
    Ok(outline)
}
