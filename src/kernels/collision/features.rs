//! The narrow phase of a convex polygon: which of its vertices and faces meet those of another shape.
//!
//! Two convex polygons are apart if one has a face that the other lies wholly in front of (the separating
//! axis theorem). The face that the other is farthest in front of is the *reference face*. The other's
//! face that is most nearly opposite is clipped to its width, and its two ends are the contact points.

use std::hint::select_unpredictable;

use bevy::math::DVec2;
use smallvec::SmallVec;

use crate::kernels::arc::CircularArc;
use crate::kernels::body::Motion;
use crate::kernels::geometry::{Gap, Segment};
use crate::kernels::simd::Real;

/// Two corners that overlap sideways by less than this share of the smaller shape pass each other. A box
/// that has sunk a little into a floor would otherwise catch on each seam in it.
pub const GRAZE: f64 = 0.01;

/// A shape at one moment, in the world's axes. A circle has one vertex, and a segment or an arc has two.
#[derive(Clone, Copy, Default)]
pub struct Placed<'a> {
    pub vertices: &'a [DVec2],
    /// The outward normal of the face that begins at each vertex.
    pub normals: &'a [DVec2],
    /// Whether each face lies inside its plate, where nothing can touch it. It may be empty if none does.
    pub are_inner: &'a [bool],
    /// How far its surface lies outside those.
    pub rounding: f64,
    /// That of an arc, and how far its wall goes on beyond each of its ends.
    pub curvature: f64,
    pub to_free_ends: [f64; 2],
}

/// How a shape moves.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The point that it turns about, whose motion and acceleration these are.
    pub pivot: DVec2,
    pub motion: Motion,
    pub acceleration: DVec2,
}

/// A vertex of one shape against a face of the other.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    /// The vertex, or the centre of a round surface, and how far that surface lies from it.
    pub vertex: DVec2,
    pub radius: f64,
    /// Its normal points from the face to the vertex.
    pub gap: Gap,
    pub is_face_first: bool,
    /// Which of the pair's two contact points it is. One that is neither only bounds the time of impact.
    pub slot: Option<u32>,
}

pub type Features = SmallVec<[Feature; 6]>;

/// How a feature's gap is changing.
#[derive(Clone, Copy)]
pub struct Rates {
    pub parting: f64,
    /// The speed of the vertex past the face.
    pub speed: f64,
    /// What turning and curvature add to the gap's acceleration.
    pub bending: f64,
    /// An upper bound on the whole of its acceleration toward contact.
    pub max_closing: f64,
}

impl Feature {
    /// From the first shape toward the second.
    pub fn normal(&self) -> DVec2 {
        if self.is_face_first { self.gap.normal } else { -self.gap.normal }
    }

    pub fn point(&self) -> DVec2 {
        self.vertex - self.gap.normal * self.radius
    }

    /// Seen from the face, which turns at Ω, the vertex has the velocity u, and the acceleration
    /// Δa − ω² r + Ω² R − 2 Ω × u. Here r and R are its arms from the two pivots. The bound holds for `time`.
    #[inline(always)]
    pub fn rates(&self, [first, second]: [Frame; 2], time: f64) -> Rates {
        let (face, own) = if self.is_face_first { (first, second) } else { (second, first) };
        let (normal, arm, far_arm) =
            (self.gap.normal, self.vertex - own.pivot, self.vertex - face.pivot);
        let (velocity, face_spin) =
            (own.motion.at(arm) - face.motion.at(far_arm), face.motion.spin);
        let (inward, outward) = (arm * own.motion.spin.powi(2), far_arm * face_spin.powi(2));
        let turning = normal.dot(outward - inward - velocity.perp() * (2.0 * face_spin));
        let linear = (own.acceleration - face.acceleration).length();
        let speed = velocity.length();
        let fastest = speed + (linear + inward.length() + outward.length()) * time;
        let curving = 2.0 * (-self.gap.curvature).max(0.0) * fastest * fastest;
        Rates {
            parting: normal.dot(velocity),
            speed,
            bending: turning + normal.perp_dot(velocity).powi(2) * self.gap.curvature,
            max_closing: linear
                + inward.length()
                + outward.length()
                + 3.0 * face_spin.abs() * fastest
                + curving,
        }
    }
}

/// Which features are wanted.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// Those with a wider gap may be left out.
    pub margin: f64,
    /// For a time of impact: until the shapes come this near, every vertex bounds that time.
    pub touching: Option<f64>,
}

impl Placed<'_> {
    #[inline(always)]
    fn face(&self, index: usize) -> Segment {
        let next = select_unpredictable(index + 1 < self.vertices.len(), index + 1, 0);
        Segment { from: self.vertices[index], to: self.vertices[next] }
    }

    fn is_inner(&self, face: usize) -> bool {
        self.are_inner.get(face) == Some(&true)
    }

    /// The face that these points are all farthest in front of, and how far.
    #[inline(always)]
    fn reference_face(&self, points: &[DVec2]) -> (usize, f64) {
        let mut best = (0, f64::NEG_INFINITY);
        for (index, (normal, on_face)) in self.normals.iter().zip(self.vertices).enumerate() {
            let heights = points.iter().map(|point| normal.dot(point - on_face));
            let separation = heights.fold(f64::INFINITY, Real::at_most);
            best = select_unpredictable(separation > best.1, (index, separation), best);
        }
        best
    }

    /// The face whose normal is most nearly opposite to this one.
    #[inline(always)]
    fn incident_face(&self, normal: DVec2) -> usize {
        let facings = self.normals.iter().map(|own| normal.dot(*own)).enumerate();
        let least = |best: (usize, f64), next: (usize, f64)| {
            select_unpredictable(next.1 < best.1, next, best)
        };
        facings.fold((0, f64::INFINITY), least).0
    }

    /// Itself, if it has four sides. The compiler then knows that, and unrolls each loop over them.
    #[inline(always)]
    fn as_quadrilateral(&self) -> Option<Placed<'_>> {
        let (vertices, normals) = (self.vertices.as_array::<4>()?, self.normals.as_array::<4>()?);
        Some(Placed { vertices, normals, ..*self })
    }

    /// A circle against this polygon, which is the first shape. Also returns how far it is from the
    /// nearer end of the face that it is over.
    fn against_circle(&self, centre: DVec2, radius: f64) -> (Feature, f64) {
        let (index, height) = self.reference_face(&[centre]);
        let (face, normal) = (self.face(index), self.normals[index]);
        let share = face.share(centre);
        let gap = if height > 0.0 && !(0.0..=1.0).contains(&share) {
            Gap::across(centre - if share < 0.0 { face.from } else { face.to }, radius, || normal)
        } else {
            Gap { normal, width: height - radius, curvature: 0.0 }
        };
        let feature = Feature {
            vertex: centre,
            radius,
            gap,
            is_face_first: true,
            slot: (gap.curvature > 0.0 || !self.is_inner(index)).then_some(0),
        };
        (feature, share.min(1.0 - share) * face.from.distance(face.to))
    }
}

/// Adds those between a polygon and any shape. `size` is that of the smaller.
pub fn between(
    polygon: &Placed,
    other: &Placed,
    (size, wanted): (f64, Wanted),
    features: &mut Features,
) {
    match *other.vertices {
        [centre] => features.push(polygon.against_circle(centre, other.rounding).0),
        [from, to] if other.curvature != 0.0 => of_arc(
            polygon,
            CircularArc::new(Segment { from, to }, other.curvature),
            other.to_free_ends,
            size,
            features,
        ),
        _ => match polygon.as_quadrilateral().zip(other.as_quadrilateral()) {
            Some((first, second)) => of_polygons([&first, &second], size, wanted, features),
            None => of_polygons([polygon, other], size, wanted, features),
        },
    }
}

#[inline(always)]
fn of_polygons([first, second]: [&Placed; 2], size: f64, wanted: Wanted, features: &mut Features) {
    let is_far = |separation: f64| separation - second.rounding > wanted.margin;
    let of_first = first.reference_face(second.vertices);
    if is_far(of_first.1) {
        return;
    }
    let of_second = second.reference_face(first.vertices);
    if is_far(of_second.1) {
        return;
    }
    let is_face_first = of_first.1 > of_second.1 + 1e-12 * size;
    let ((index, separation), reference, incident) = select_unpredictable(
        is_face_first,
        (of_first, *first, *second),
        (of_second, *second, *first),
    );
    let (face, normal, rounding) =
        (reference.face(index), reference.normals[index], first.rounding + second.rounding);
    let feature = |vertex: DVec2, slot| {
        let gap = Gap { normal, width: normal.dot(vertex - face.from) - rounding, curvature: 0.0 };
        Feature { vertex, radius: incident.rounding, gap, is_face_first, slot }
    };

    if let Some(touching) = wanted.touching {
        // No vertex is too far to count. Beyond the ends of a face that turns, its line sweeps faster than any point of the body.
        for &vertex in incident.vertices {
            let bound = feature(vertex, None);
            if bound.gap.width > touching {
                features.push(bound);
            }
        }
        if separation - rounding > touching {
            return;
        }
    }

    let (edge, length) =
        (incident.face(incident.incident_face(normal)), normal.perp_dot(face.to - face.from));
    // Opposite faces run opposite ways, so the edge's end comes first along the reference face.
    let (ends, start, end) = (
        [edge.to, edge.from],
        normal.perp_dot(edge.to - face.from),
        normal.perp_dot(edge.from - face.from),
    );
    let is_grazing = end.min(length - start) < GRAZE * size || reference.is_inner(index);
    let clipped =
        |along: f64| ends[0].lerp(ends[1], ((along - start) / (end - start)).clamp(0.0, 1.0));
    let points = [
        if start < 0.0 { clipped(0.0) } else { ends[0] },
        if end > length { clipped(length) } else { ends[1] },
    ];
    // The slots run along the pair's tangent, whichever shape has the reference face.
    for (point, slot) in [(points[0], !is_face_first), (points[1], is_face_first)] {
        let found = feature(point, (!is_grazing).then_some(slot.into()));
        if found.gap.width <= wanted.margin {
            features.push(found);
        }
    }
}

/// An arc is not convex, so each way of meeting it is tried: a vertex on the arc, a free end of the arc on a
/// face, and the arc's bulge on a face. The nearest two are the contact points.
fn of_arc(
    polygon: &Placed,
    arc: CircularArc,
    to_free_ends: [f64; 2],
    size: f64,
    features: &mut Features,
) {
    let count = polygon.vertices.len();
    // A vertex has sunk through if a point further in is on the other side. That point must be abreast of the wall too:
    // a corner may reach round a free end, and lie across the arc's circle without touching the arc.
    let (along, length) = (arc.chord.to - arc.chord.from).normalize_and_length();
    let further_in = |vertex: DVec2, way: DVec2| {
        let (place, sideways) = (along.dot(vertex - arc.chord.from), along.dot(way));
        let room =
            if sideways < 0.0 { to_free_ends[0] + place } else { to_free_ends[1] + length - place };
        vertex + way * (room / sideways.abs()).at_least(0.0).at_most(1.0)
    };
    let on_face = |(feature, from_end): (Feature, f64)| Feature {
        slot: feature.slot.filter(|_| from_end > GRAZE * size),
        ..feature
    };
    for (index, (&vertex, &normal)) in polygon.vertices.iter().zip(polygon.normals).enumerate() {
        let inward = -(normal + polygon.normals[(index + count - 1) % count]).normalize();
        let gap = arc.gap_from_side(vertex, 0.0, further_in(vertex, inward * (size / 2.0)));
        let slot = (0.0..=1.0).contains(&arc.share(vertex)).then_some(0);
        features.push(Feature {
            vertex,
            radius: 0.0,
            gap: Gap { normal: -gap.normal, ..gap },
            is_face_first: false,
            slot,
        });

        let (left, way) = (arc.chord.left(), arc.curvature.signum());
        let sine = way * left.perp_dot(normal);
        if way * left.dot(normal) > 0.0 && sine.abs() < arc.half_turn().y.abs() {
            let (bulge, radius) = (
                on_face(polygon.against_circle(arc.point_at(sine), 0.0)),
                arc.curvature.abs().recip(),
            );
            features.push(Feature {
                vertex: bulge.vertex + bulge.gap.normal * radius,
                radius,
                ..bulge
            });
        }
    }
    for (end, beyond) in [arc.chord.from, arc.chord.to].into_iter().zip(to_free_ends) {
        let feature = on_face(polygon.against_circle(end, 0.0));
        features.push(Feature { slot: feature.slot.filter(|_| beyond == 0.0), ..feature });
    }

    features.sort_by(|a, b| a.gap.width.total_cmp(&b.gap.width));
    let mut nearest: SmallVec<[&mut Feature; 6]> =
        features.iter_mut().filter(|feature| feature.slot.is_some()).collect();
    nearest.iter_mut().skip(2).for_each(|feature| feature.slot = None);
    if let [a, b, ..] = &mut nearest[..] {
        let later = if a.normal().perp_dot(b.point() - a.point()) > 0.0 { b } else { a };
        later.slot = Some(1);
    }
}
