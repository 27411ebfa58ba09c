//! The quadtree of the Barnes–Hut method. It is built from the bodies' sorted Morton codes, and
//! each cell holds its mass, centre of mass and second moment.

use std::ops::Range;

use bevy::math::{DVec2, DVec3, UVec2};
use rayon::prelude::*;

use super::Attractor;
use crate::kernels::collision::spatial_order::morton_code;
use crate::kernels::geometry::Region;
use crate::kernels::parallel::BLOCK;

/// A cell with no more bodies than this is not divided.
const LEAF_SIZE: usize = 8;

/// Lengths are in units of the tree's width, and each G m is a fraction of the total, taken without signs.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub bodies: Range<usize>,
    /// The next cell that is not inside this one.
    pub skip: usize,
    pub gm: f64,
    /// The centre of mass.
    pub centre: DVec2,
    /// The mass-weighted means of xx, xy and yy about the centre of mass.
    pub second_moment: DVec3,
    /// None of its bodies is farther than this from that centre.
    pub radius: f64,
    /// The bounding box of its bodies.
    pub region: Region,
}

impl Cell {
    pub fn is_leaf(&self) -> bool {
        self.bodies.len() <= LEAF_SIZE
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

/// Its units keep every number within the range of f32, for beads as for galaxies.
#[derive(Default)]
pub struct Quadtree {
    /// In depth-first order.
    pub cells: Vec<Cell>,
    /// If the signs are mixed, each cell's positive and negative bodies, summed apart. Summed together they
    /// might have no monopole, and no centre.
    pub by_sign: Vec<[Option<Cell>; 2]>,
    /// In Morton order, so that each cell's bodies are consecutive.
    pub bodies: Vec<Attractor>,
    /// Each sorted body's index in the input.
    pub original_indices: Vec<u32>,
    /// Each sorted body's Morton code, alone and paired with its index in the input.
    codes: Vec<u64>,
    keys: Vec<(u64, u32)>,
    corner: DVec2,
    pub width: f64,
    pub gm: f64,
}

impl Quadtree {
    pub fn rebuild(&mut self, bodies: &[Attractor]) {
        let points = bodies.iter().map(|body| body.position);
        let region = Region::of_points(points).expect("a tree has bodies");
        let width = Some(region.size().max_element()).filter(|&width| width > 0.0).unwrap_or(1.0);
        let gm: f64 = bodies.iter().map(|body| body.gm.abs()).sum();
        let (scale, inverse_gm) = (width.recip(), gm.recip());
        let scaled = |body: &Attractor| Attractor {
            position: (body.position - region.min) * scale,
            gm: body.gm * inverse_gm,
            core_radius: body.core_radius * scale,
        };
        let key = |(index, body): (usize, &Attractor)| {
            (morton_code(quantise(&scaled(body))), index as u32)
        };
        let Self { keys, codes, original_indices, .. } = self;
        bodies.par_iter().enumerate().with_min_len(BLOCK).map(key).collect_into_vec(keys);
        // The top 24 bits tell nearly all bodies apart, and need only three radix sort passes.
        let coarse = |key: &(u64, u32)| (key.0 >> 40) as u32;
        radsort::sort_by_key(keys, coarse);
        keys.chunk_by_mut(|a, b| coarse(a) == coarse(b)).for_each(<[_]>::sort_unstable);
        keys.par_iter().with_min_len(BLOCK).copied().unzip_into_vecs(codes, original_indices);
        let sorted = original_indices
            .par_iter()
            .with_min_len(BLOCK)
            .map(|&original| &bodies[original as usize]);
        sorted.map(scaled).collect_into_vec(&mut self.bodies);
        self.cells.clear();
        par_divide(&mut self.cells, (codes, &self.bodies), 0..codes.len());
        (self.corner, self.width, self.gm) = (region.min, width, gm);
        self.by_sign.clear();
        if bodies.iter().any(|body| body.gm < 0.0) {
            self.sum_signs_apart();
        }
    }

    /// A cell's children come after it, so this goes backward.
    fn sum_signs_apart(&mut self) {
        self.by_sign.resize(self.cells.len(), [None, None]);
        let mut parts = Vec::new();
        for (index, cell) in self.cells.iter().enumerate().rev() {
            for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
                parts.clear();
                if cell.is_leaf() {
                    let bodies = self.bodies[cell.bodies.clone()].iter();
                    parts.extend(bodies.filter(|body| sign * body.gm > 0.0).map(Cell::of_body));
                } else {
                    parts.extend(
                        self.children(index).filter_map(|child| self.by_sign[child][side].clone()),
                    );
                }
                self.by_sign[index][side] =
                    (!parts.is_empty()).then(|| Cell::of_parts(parts.iter().cloned()));
            }
        }
    }

    /// The cells directly inside one.
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let next = |&child: &usize| self.cells.get(child).map(|cell| cell.skip);
        std::iter::successors(Some(index + 1), next)
            .take_while(move |&child| child < self.cells[index].skip)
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

/// The codes and the bodies, in order.
type Sorted<'a> = (&'a [u64], &'a [Attractor]);

/// The range of a cell's bodies that each of its children holds.
fn quadrants(codes: &[u64], bodies: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let Range { start: first, end } = bodies;
    let from = move |start: usize| {
        (start < end).then(|| start..start + quadrant_length(&codes[first..end], start - first))
    };
    std::iter::successors(from(first), move |last| from(last.end))
}

/// Adds the cell of these bodies, and then the cells inside it.
fn divide(cells: &mut Vec<Cell>, all: Sorted, bodies: Range<usize>) {
    let index = cells.len();
    cells.push(Cell::default());
    if bodies.len() > LEAF_SIZE {
        quadrants(all.0, bodies.clone()).for_each(|quadrant| divide(cells, all, quadrant));
    }
    compute_moments(cells, index, all, bodies);
}

/// Like [`divide`], in parallel. `cells` must be empty.
fn par_divide(cells: &mut Vec<Cell>, all: Sorted, bodies: Range<usize>) {
    if bodies.len() <= (all.0.len() / 3).max(BLOCK) {
        return divide(cells, all, bodies);
    }
    let mut branches: Vec<_> = quadrants(all.0, bodies.clone())
        .map(|quadrant| (Vec::with_capacity(quadrant.len() / 2), quadrant))
        .collect();
    branches.par_iter_mut().for_each(|(cells, quadrant)| par_divide(cells, all, quadrant.clone()));
    cells.push(Cell::default());
    for (branch, _) in branches {
        let (before, branch) = (cells.len(), branch.into_par_iter().with_min_len(BLOCK));
        cells.par_extend(branch.map(|cell| Cell { skip: cell.skip + before, ..cell }));
    }
    compute_moments(cells, 0, all, bodies);
}

/// Fills in a cell from its children, which follow it in `cells`, or from its bodies if it is a
/// leaf.
fn compute_moments(cells: &mut [Cell], index: usize, all: Sorted, bodies: Range<usize>) {
    let summary = if bodies.len() <= LEAF_SIZE {
        Cell::of_parts(all.1[bodies.clone()].iter().map(Cell::of_body))
    } else {
        Cell::of_parts(
            std::iter::successors(cells.get(index + 1), |child| cells.get(child.skip)).cloned(),
        )
    };
    cells[index] = Cell { bodies, skip: cells.len(), ..summary };
}

/// A scaled body's column and row in the finest cells.
fn quantise(body: &Attractor) -> UVec2 {
    (body.position * f64::from(u32::MAX)).as_uvec2()
}

/// How many of a cell's sorted codes, from `start` on, lie in one quadrant. Each pair of bits in a
/// code names a quadrant, so the highest pair in which the cell's codes differ divides it.
fn quadrant_length(codes: &[u64], start: usize) -> usize {
    match (codes[0] ^ codes[codes.len() - 1]).checked_ilog2() {
        Some(bit) => {
            codes[start..].partition_point(|code| (code ^ codes[start]) >> (bit & !1) == 0)
        }
        // Coincident bodies cannot be split by position, so they are split by count.
        None => codes.len().div_ceil(4).min(codes.len() - start),
    }
}
