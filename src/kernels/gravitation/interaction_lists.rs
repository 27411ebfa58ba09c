//! Decides how each cell of the tree acts on the bodies of a target cell.
//!
//! A source is far if its radius is less than θ times its softened distance, in which its multipole
//! series is expanded. The series is less accurate inside the softening length than outside, so only
//! half of that length counts.

use std::hint::select_unpredictable;
use std::ops::Range;

use bevy::math::DVec2;

use super::quadtree::{Cell, Quadtree};
use super::sums::{Monopole, Multipole};
use crate::kernels::simd::{LANES, Real};

/// The most bodies that share one interaction list. Positions are measured from a group's centre in f32, so a
/// larger group would round the offsets of its closest pairs more coarsely.
pub const GROUP_SIZE: usize = 64;
/// A source joins a cell's local expansion if θ d exceeds this many of that cell's half-widths.
const LOCAL_SEPARATION: f64 = 1.35;

/// The lengths are in the tree's units.
#[derive(Clone, Copy)]
pub struct Criteria {
    pub softening: f64,
    pub opening_angle: f64,
    /// The largest distance within which cores overlap, and the force stops growing.
    pub core_radius: f64,
}

/// What becomes of a source.
#[derive(Clone, Copy)]
enum Role {
    /// It goes into the target's local expansion.
    Local,
    /// It acts on each body as one multipole.
    Far,
    /// Each of its bodies acts on each body.
    Near,
    /// Its children take its place.
    Opened,
    /// It is left to the target's children.
    Deferred,
}

#[derive(Default)]
pub struct InteractionLists {
    pub near: Vec<Monopole>,
    pub far: Vec<Multipole>,
    pub local: Vec<Multipole>,
    /// The cells of each [`Role`].
    cells: [Vec<u32>; 5],
    /// The search is breadth-first. These are the cells of its present level, and their roles.
    level: Vec<u32>,
    roles: Vec<Role>,
}

impl InteractionLists {
    /// Fills a cell's lists, and returns the sources that it defers to its children.
    pub fn fill(
        &mut self,
        (tree, criteria): (&Quadtree, Criteria),
        target: &Cell,
        sources: &[u32],
    ) -> Vec<u32> {
        let (role_of, cells) = (criteria.roles_toward(target), &mut self.cells);
        cells.iter_mut().for_each(Vec::clear);
        self.level.clear();
        self.level.extend(sources);
        while !self.level.is_empty() {
            self.roles.clear();
            self.roles.extend(self.level.iter().map(|&cell| role_of(&tree.cells[cell as usize])));
            for (&cell, &role) in self.level.iter().zip(&self.roles) {
                cells[role as usize].push(cell);
            }
            self.level.clear();
            for opened in cells[Role::Opened as usize].drain(..) {
                self.level.extend(tree.cells[opened as usize].children.clone());
            }
        }

        let origin = target.region.centre();
        list_multipoles(tree, &cells[Role::Local as usize], origin, &mut self.local);
        list_multipoles(tree, &cells[Role::Far as usize], origin, &mut self.far);
        self.near.clear();
        for &leaf in &cells[Role::Near as usize] {
            let bodies = &tree.bodies[tree.cells[leaf as usize].bodies.clone()];
            self.near.extend(bodies.iter().map(|body| Monopole {
                position: (body.position - origin).as_vec2(),
                gm: body.gm as f32,
            }));
        }
        cells[Role::Deferred as usize].clone()
    }
}

impl Criteria {
    /// The choice has no branch, since none could be predicted.
    #[inline(always)]
    fn roles_toward(self, target: &Cell) -> impl Fn(&Cell) -> Role {
        let (region, is_group) = (target.region, target.bodies.len() <= GROUP_SIZE);
        let half_width = region.size().max_element() / 2.0;
        // For a few bodies, a local expansion costs more than it saves.
        let local_from = if target.bodies.len() > 2 * LANES {
            (LOCAL_SEPARATION * half_width).powi(2)
        } else {
            f64::INFINITY
        };
        let (angle_squared, softening_squared) =
            (self.opening_angle.powi(2), (self.softening / 2.0).powi(2));
        let (core_squared, Range { start, end }) =
            (self.core_radius.powi(2), target.bodies.clone());
        #[inline(always)]
        move |source| {
            let x = source.centre.x.at_least(region.min.x).at_most(region.max.x);
            let y = source.centre.y.at_least(region.min.y).at_most(region.max.y);
            let squared = source.centre.distance_squared(DVec2::new(x, y));
            let allowed = angle_squared * (squared + softening_squared);
            let is_disjoint = (source.bodies.end <= start) | (end <= source.bodies.start);
            let is_far = is_disjoint & (source.radius.powi(2) < allowed);
            let otherwise = if is_group {
                let is_point = (source.radius == 0.0) & !source.is_leaf();
                let close = select_unpredictable(source.is_leaf(), Role::Near, Role::Opened);
                select_unpredictable(is_far | is_point, Role::Far, close)
            } else {
                let is_small = (source.radius <= half_width) | source.is_leaf();
                select_unpredictable(is_small, Role::Deferred, Role::Opened)
            };
            let is_local = is_far & (local_from < allowed) & (squared > core_squared);
            select_unpredictable(is_local, Role::Local, otherwise)
        }
    }
}

#[inline(always)]
fn list_multipoles(tree: &Quadtree, cells: &[u32], origin: DVec2, list: &mut Vec<Multipole>) {
    let multipole = |cell: &Cell, sign: f64| {
        let moment = 3.0 * cell.second_moment.as_vec3();
        Multipole {
            monopole: Monopole {
                position: (cell.centre - origin).as_vec2(),
                gm: (sign * cell.gm) as f32,
            },
            quadrupole: moment.extend(0.5 * (moment.x + moment.z)),
        }
    };
    list.clear();
    if tree.by_sign.is_empty() {
        return list.extend(cells.iter().map(|&cell| multipole(&tree.cells[cell as usize], 1.0)));
    }
    for &cell in cells {
        let sides = tree.by_sign[cell as usize].iter().zip([1.0, -1.0]);
        list.extend(sides.filter_map(|(side, sign)| Some(multipole(side.as_ref()?, sign))));
    }
}
