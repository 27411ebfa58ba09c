//! The shape and the inertia of a box or a polygon.

use bevy::math::{DVec2, dvec2};

use super::geometry::Segment;
use super::polygon;
use crate::model::{Build, Inertia, Plate};

impl Plate {
    /// From its centre of mass, in its own axes.
    pub fn corners(&self) -> Vec<DVec2> {
        match self {
            Self::Box(size) => [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
                .map(|(x, y)| dvec2(x, y) * size)
                .to_vec(),
            Self::Polygon(corners) => corners.clone(),
        }
    }

    /// The distance to its farthest corner.
    pub fn reach(&self) -> f64 {
        self.corners().into_iter().map(DVec2::length).fold(0.0, f64::max)
    }

    /// I / m, which is the square of its radius of gyration.
    fn gyration(&self) -> f64 {
        match self {
            Self::Box(size) => size.length_squared() / 12.0,
            Self::Polygon(corners) => polygon::centroid_and_gyration(corners).1,
        }
    }
}

impl Inertia {
    /// The moment of inertia of any body, in kg·m².
    #[inline]
    pub fn of_body(self, mass: f64, radius: f64, build: Option<&Build>) -> f64 {
        match build.filter(|_| self != Self::Locked) {
            Some(Build { moment: Some(moment), .. }) => *moment,
            Some(Build { plate: Some(plate), .. }) => mass * plate.gyration(),
            _ => self.moment(mass, radius),
        }
    }
}

/// A plate as collisions need it: in convex parts.
#[derive(Clone, Debug)]
pub struct Hull {
    /// Anticlockwise, and back to the first corner.
    pub outline: Vec<DVec2>,
    pub parts: Vec<Convex>,
    /// Twice the area over the perimeter: half the side of a square, or the thickness of a thin bar. The
    /// tolerances of its contacts are shares of this, as a ball's are of its radius.
    pub size: f64,
    /// The distance from its centre of mass to its outline, unless that centre lies outside it.
    pub inner_radius: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Convex {
    pub vertices: Vec<DVec2>,
    /// The outward normal of the face that begins at each vertex.
    pub normals: Vec<DVec2>,
    /// Whether each face is only a cut through the plate.
    pub are_inner: Vec<bool>,
}

impl Hull {
    pub fn of(plate: &Plate) -> Self {
        let mut outline = polygon::simplified(&plate.corners());
        let perimeter: f64 = polygon::sides(&outline).map(|side| side.from.distance(side.to)).sum();
        let size = 2.0 * polygon::area(&outline) / perimeter;
        let is_inner = |face: Segment| {
            let is_on_face = |point: DVec2| face.distance(point) <= 1e-9 * size;
            !polygon::sides(&outline).any(|side| is_on_face(side.from) && is_on_face(side.to))
        };
        let convex = |vertices: Vec<DVec2>| Convex {
            normals: polygon::sides(&vertices).map(|side| -side.left()).collect(),
            are_inner: polygon::sides(&vertices).map(is_inner).collect(),
            vertices,
        };
        let parts = polygon::convex_parts(outline.clone()).into_iter().map(convex).collect();
        let distances = polygon::sides(&outline).map(|side| side.distance(DVec2::ZERO));
        let holds_centre = polygon::encloses(polygon::sides(&outline), DVec2::ZERO);
        let inner_radius = distances.reduce(f64::min).filter(|_| holds_centre);
        outline.extend(outline.first().copied());
        Self { outline, parts, size, inner_radius }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maths;

    #[test]
    fn the_convex_parts_of_a_star_or_a_comb_fill_it_exactly() {
        let star = (0..22)
            .map(|k| maths::direction(-f64::from(k) * 0.2856) * if k % 2 == 0 { 1.0 } else { 0.3 });
        let teeth = (0..5).flat_map(|k| {
            [(0.0, 1.0), (0.0, 3.0), (1.0, 3.0), (1.0, 1.0)]
                .map(|(x, y)| dvec2(x + 2.0 * f64::from(k), y))
        });
        let comb =
            teeth.chain([dvec2(9.0, 0.0), dvec2(4.0, 0.0), dvec2(4.0, 0.0), dvec2(0.0, 0.0)]);
        for corners in [star.collect::<Vec<_>>(), comb.collect()] {
            let parts = Hull::of(&Plate::Polygon(corners.clone())).parts;
            let area: f64 = parts.iter().map(|part| polygon::area(&part.vertices)).sum();
            assert!((area / polygon::area(&corners) - 1.0).abs() < 1e-12);
            for Convex { vertices, normals, .. } in &parts {
                let is_behind_all = |point: &DVec2| {
                    vertices.iter().zip(normals).all(|(on, out)| out.dot(point - on) < 1e-12)
                };
                assert!(vertices.iter().all(is_behind_all));
            }
        }
    }
}
