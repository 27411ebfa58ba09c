//! The quadtree of the Barnes–Hut method. It is built from the bodies' sorted Morton codes, and
//! each cell holds its mass, centre of mass and second moment.

use std::ops::Range;

use bevy::math::{DVec2, DVec3, UVec2};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Attractor;
use crate::kernels::collision::spatial_order::morton_code;
use crate::kernels::geometry::Region;
use crate::kernels::parallel::{self, BLOCK};
use crate::kernels::simd::Real;

/// A cell with no more bodies than this is not divided.
const LEAF_SIZE: usize = 16;

/// Lengths are in units of the tree's width, and each G m is a fraction of the total, taken without signs.
/// What decides whether it is opened shares one cache line.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct Cell {
    pub bodies: Range<usize>,
    /// The cells directly inside it.
    pub children: Range<u32>,
    pub gm: f64,
    /// The centre of mass.
    pub centre: DVec2,
    /// None of its bodies is farther than this from that centre.
    pub radius: f64,
    /// The mass-weighted means of xx, xy and yy about the centre of mass.
    pub second_moment: DVec3,
    /// The bounding box of its bodies.
    pub region: Region,
}

impl Cell {
    pub fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    fn of_body(body: &Attractor) -> Self {
        Self {
            gm: body.gm.abs(),
            centre: body.position,
            region: Region::between(body.position, body.position),
            ..Self::default()
        }
    }

    /// Combines cells. Their second moments add by the parallel axis theorem.
    fn of_parts(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let gm: f64 = parts.clone().map(|part| part.gm).sum();
        let inverse_gm = gm.recip();
        let centre = parts.clone().map(|part| part.centre * (part.gm * inverse_gm)).sum();
        let region =
            parts.clone().map(|part| part.region).reduce(Region::union).unwrap_or_default();
        let mut cell = Self { gm, centre, region, ..Self::default() };
        for part in parts {
            let offset = part.centre - centre;
            let shift = DVec3::new(offset.x * offset.x, offset.x * offset.y, offset.y * offset.y);
            cell.second_moment += (part.second_moment + shift) * (part.gm * inverse_gm);
            cell.radius = cell.radius.max(offset.length() + part.radius);
        }
        cell.radius = cell.radius.min((region.max - centre).max(centre - region.min).length());
        cell
    }
}

/// A body's Morton code, and its index in the input.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    code: u64,
    pub original: u32,
}

/// Its units keep every number within the range of f32, for beads as for galaxies.
#[derive(Default)]
pub struct Quadtree {
    /// Each comes after its children.
    pub cells: Vec<Cell>,
    /// If the signs are mixed, each cell's positive and negative bodies, summed apart. Summed together they
    /// might have no monopole, and no centre.
    pub by_sign: Vec<[Option<Cell>; 2]>,
    /// In Morton order, so that each cell's bodies are consecutive.
    pub bodies: Vec<Attractor>,
    pub keys: Vec<Key>,
    corner: DVec2,
    pub width: f64,
    pub gm: f64,
    pub max_core_radius: f64,
}

/// What the tree must know of all its bodies before it is built.
#[derive(Clone, Copy)]
struct Survey {
    region: Region,
    gm: f64,
    max_core_radius: f64,
    has_negative: bool,
}

impl Survey {
    fn of(&Attractor { position, gm, core_radius }: &Attractor) -> Self {
        let region = Region { min: position, max: position };
        Self { region, gm: gm.abs(), max_core_radius: core_radius, has_negative: gm < 0.0 }
    }

    fn and(self, other: Self) -> Self {
        Self {
            region: self.region.union(other.region),
            gm: self.gm + other.gm,
            max_core_radius: self.max_core_radius.at_least(other.max_core_radius),
            has_negative: self.has_negative | other.has_negative,
        }
    }
}

impl Quadtree {
    pub fn rebuild(&mut self, bodies: &[Attractor]) {
        let blocks = parallel::map_ranges(bodies.len(), |block| {
            bodies[block].iter().map(Survey::of).reduce(Survey::and)
        });
        let Survey { region, gm, max_core_radius, has_negative } =
            blocks.into_iter().flatten().reduce(Survey::and).expect("a tree has bodies");
        let width = Some(region.size().max_element()).filter(|&width| width > 0.0).unwrap_or(1.0);
        let (scale, inverse_gm) = (width.recip(), gm.recip());
        (self.corner, self.width, self.gm) = (region.min, width, gm);
        self.max_core_radius = max_core_radius * scale;
        self.sort(bodies, |body| Attractor {
            position: (body.position - region.min) * scale,
            gm: body.gm * inverse_gm,
            core_radius: body.core_radius * scale,
        });
        self.make_cells();
        self.by_sign.clear();
        if has_negative {
            self.sum_signs_apart();
        }
    }

    fn sort(&mut self, bodies: &[Attractor], scaled: impl Fn(&Attractor) -> Attractor + Sync) {
        let key = |index: usize, body: &Attractor| Key {
            code: morton_code(quantise(&scaled(body))),
            original: index as u32,
        };
        parallel::fill(&mut self.keys, bodies.len(), |index| key(index, &bodies[index]));
        sort_keys(&mut self.keys, rayon::current_num_threads());
        parallel::fill(&mut self.bodies, bodies.len(), |place| {
            scaled(&bodies[self.keys[place].original as usize])
        });
    }

    /// The cores build the branches, and then those are joined.
    fn make_cells(&mut self) {
        let (all, mut ranges) = ((&self.keys[..], &self.bodies[..]), Vec::new());
        list_branches(all.0, 0..all.0.len(), &mut ranges);
        let branches = parallel::map(ranges.into_par_iter(), 1, |bodies| {
            let mut cells = Vec::with_capacity(bodies.len() / 2);
            let top = divide(&mut cells, all.0, bodies, LEAF_SIZE, &mut |_, bodies| Cell {
                bodies: bodies.clone(),
                ..Cell::of_parts(all.1[bodies].iter().map(Cell::of_body))
            });
            (cells, top)
        });
        let mut branches = branches.into_iter();
        self.cells.clear();
        let root = divide(&mut self.cells, all.0, 0..all.0.len(), BLOCK, &mut |cells, _| {
            let ((branch, top), first) =
                (branches.next().expect("it was listed"), cells.len() as u32);
            let moved = |cell: Cell| Cell {
                children: first + cell.children.start..first + cell.children.end,
                ..cell
            };
            cells.extend(branch.into_iter().map(moved));
            moved(top)
        });
        self.cells.push(root);
    }

    pub fn root(&self) -> u32 {
        self.cells.len() as u32 - 1
    }

    fn sum_signs_apart(&mut self) {
        let mut parts = Vec::new();
        for cell in &self.cells {
            let sides = [(0, 1.0), (1, -1.0)].map(|(side, sign)| {
                parts.clear();
                if cell.is_leaf() {
                    let bodies = self.bodies[cell.bodies.clone()].iter();
                    parts.extend(bodies.filter(|body| sign * body.gm > 0.0).map(Cell::of_body));
                } else {
                    let children = cell.children.clone();
                    parts.extend(
                        children.filter_map(|child| self.by_sign[child as usize][side].clone()),
                    );
                }
                (!parts.is_empty()).then(|| Cell::of_parts(parts.iter().cloned()))
            });
            self.by_sign.push(sides);
        }
    }

    /// The smallest square of the tree around each cell that is divided.
    pub fn squares(&self) -> Vec<Region> {
        let square = |cell: &Cell| {
            let [first, last] =
                [cell.bodies.start, cell.bodies.end - 1].map(|body| quantise(&self.bodies[body]));
            let side = (1_u64 << (u32::BITS - (first ^ last).max_element().leading_zeros())) as f64;
            let unit = side * self.width / f64::from(u32::MAX);
            let min = self.corner + (first.as_dvec2() / side).floor() * unit;
            Region { min, max: min + unit }
        };
        self.cells.iter().filter(|cell| !cell.is_leaf()).map(square).collect()
    }
}

/// Splits them at their median until each core has a part, and each sorts its own.
fn sort_keys(keys: &mut [Key], cores: usize) {
    if cores > 1 && keys.len() > 4 * BLOCK {
        let (low, _, high) = keys.select_nth_unstable(keys.len() / 2);
        rayon::join(|| sort_keys(low, cores / 2), || sort_keys(high, cores - cores / 2));
        return;
    }
    // The top 24 bits tell nearly all bodies apart, and need only three radix sort passes.
    let coarse = |key: &Key| (key.code >> 40) as u32;
    radsort::sort_by_key(keys, coarse);
    keys.chunk_by_mut(|a, b| coarse(a) == coarse(b)).for_each(<[_]>::sort_unstable);
}

/// The range of a cell's bodies that each of its children holds.
fn quadrants(keys: &[Key], bodies: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let Range { start: first, end } = bodies;
    let from = move |start: usize| {
        (start < end).then(|| start..start + quadrant_length(&keys[first..end], start - first))
    };
    std::iter::successors(from(first), move |last| from(last.end))
}

/// Lists the largest cells that hold no more than a block of bodies.
fn list_branches(keys: &[Key], bodies: Range<usize>, branches: &mut Vec<Range<usize>>) {
    if bodies.len() <= BLOCK {
        return branches.push(bodies);
    }
    quadrants(keys, bodies).for_each(|quadrant| list_branches(keys, quadrant, branches));
}

/// Returns the cell of these bodies, and adds all the cells inside it. `make_small` does that for a
/// cell of no more than `small` bodies.
fn divide(
    cells: &mut Vec<Cell>,
    keys: &[Key],
    bodies: Range<usize>,
    small: usize,
    make_small: &mut impl FnMut(&mut Vec<Cell>, Range<usize>) -> Cell,
) -> Cell {
    if bodies.len() <= small {
        return make_small(cells, bodies);
    }
    let children: SmallVec<[Cell; 4]> = quadrants(keys, bodies.clone())
        .map(|quadrant| divide(cells, keys, quadrant, small, make_small))
        .collect();
    let first = cells.len() as u32;
    cells.extend_from_slice(&children);
    Cell { bodies, children: first..cells.len() as u32, ..Cell::of_parts(children.iter().cloned()) }
}

/// A scaled body's column and row in the finest cells.
fn quantise(body: &Attractor) -> UVec2 {
    (body.position * f64::from(u32::MAX)).as_uvec2()
}

/// How many of a cell's sorted codes, from `start` on, lie in one quadrant. Each pair of bits in a
/// code names a quadrant, so the highest pair in which the cell's codes differ divides it.
fn quadrant_length(keys: &[Key], start: usize) -> usize {
    match (keys[0].code ^ keys[keys.len() - 1].code).checked_ilog2() {
        Some(bit) => {
            keys[start..].partition_point(|key| (key.code ^ keys[start].code) >> (bit & !1) == 0)
        }
        // Coincident bodies cannot be split by position, so they are split by count.
        None => keys.len().div_ceil(4).min(keys.len() - start),
    }
}
