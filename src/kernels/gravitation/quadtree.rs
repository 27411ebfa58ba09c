//! Sorts bodies into nested square cells, and sums up the mass in each.

use std::ops::Range;

use bevy::math::{DVec2, DVec3, UVec2};
use rayon::prelude::*;

use super::Attractor;
use crate::kernels::collision::spatial_order::interleave;
use crate::kernels::geometry::Region;
use crate::kernels::parallel::BLOCK;

/// A cell with no more bodies than this is not divided.
const LEAF: usize = 8;

/// Lengths are in units of the tree's width, and strengths are shares of the total.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub bodies: Range<usize>,
    /// The next cell that is not inside this one.
    pub skip: usize,
    pub strength: f64,
    /// Of mass.
    pub centre: DVec2,
    /// The mean xx, xy and yy of its mass about that centre.
    pub spread: DVec3,
    /// None of its bodies is farther than this from that centre.
    pub radius: f64,
    /// Just round its bodies.
    pub region: Region,
}

impl Cell {
    pub fn is_leaf(&self) -> bool {
        self.bodies.len() <= LEAF
    }

    fn of_body(body: &Attractor) -> Self {
        Self {
            strength: body.strength,
            centre: body.position,
            region: Region::between(body.position, body.position),
            ..Self::default()
        }
    }

    /// By the parallel axis theorem.
    fn of_parts(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let strength: f64 = parts.clone().map(|part| part.strength).sum();
        let share = strength.recip();
        let centre = parts.clone().map(|part| part.centre * (part.strength * share)).sum();
        let region =
            parts.clone().map(|part| part.region).reduce(Region::union).unwrap_or_default();
        let mut cell = Self { strength, centre, region, ..Self::default() };
        for part in parts {
            let arm = part.centre - centre;
            let shift = DVec3::new(arm.x * arm.x, arm.x * arm.y, arm.y * arm.y);
            cell.spread += (part.spread + shift) * (part.strength * share);
            cell.radius = cell.radius.max(arm.length() + part.radius);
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
    /// Along a Z-shaped curve, so that each cell's bodies are consecutive.
    pub bodies: Vec<Attractor>,
    /// The index that each of those came in at.
    pub origins: Vec<u32>,
    /// Each one's place on that curve, and that with its origin.
    codes: Vec<u64>,
    keys: Vec<(u64, u32)>,
    corner: DVec2,
    pub width: f64,
    pub strength: f64,
}

impl Quadtree {
    pub fn rebuild(&mut self, bodies: &[Attractor]) {
        let points = bodies.iter().map(|body| body.position);
        let region = Region::of_points(points).expect("a tree has bodies");
        let width = Some(region.size().max_element()).filter(|&width| width > 0.0).unwrap_or(1.0);
        let strength: f64 = bodies.iter().map(|body| body.strength).sum();
        let (scale, share) = (width.recip(), strength.recip());
        let scaled = |body: &Attractor| Attractor {
            position: (body.position - region.min) * scale,
            strength: body.strength * share,
            core: body.core * scale,
        };
        let key =
            |(index, body): (usize, &Attractor)| (interleave(whole(&scaled(body))), index as u32);
        let Self { keys, codes, origins, .. } = self;
        bodies.par_iter().enumerate().with_min_len(BLOCK).map(key).collect_into_vec(keys);
        // The first 24 bits tell nearly all bodies apart, and take three passes to sort by.
        let coarse = |key: &(u64, u32)| (key.0 >> 40) as u32;
        radsort::sort_by_key(keys, coarse);
        keys.chunk_by_mut(|a, b| coarse(a) == coarse(b)).for_each(<[_]>::sort_unstable);
        keys.par_iter().with_min_len(BLOCK).copied().unzip_into_vecs(codes, origins);
        let sorted = origins.par_iter().with_min_len(BLOCK).map(|&origin| &bodies[origin as usize]);
        sorted.map(scaled).collect_into_vec(&mut self.bodies);
        self.cells.clear();
        divide_on_all_cores(&mut self.cells, (codes, &self.bodies), 0..codes.len());
        (self.corner, self.width, self.strength) = (region.min, width, strength);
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
                [cell.bodies.start, cell.bodies.end - 1].map(|body| whole(&self.bodies[body]));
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

/// The runs of a cell's bodies that its children have.
fn quarters(codes: &[u64], bodies: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let Range { start: first, end } = bodies;
    let from = move |start: usize| {
        (start < end).then(|| start..start + quarter_length(&codes[first..end], start - first))
    };
    std::iter::successors(from(first), move |last| from(last.end))
}

/// Adds the cell of these bodies, and then the cells inside it.
fn divide(cells: &mut Vec<Cell>, all: Sorted, bodies: Range<usize>) {
    let index = cells.len();
    cells.push(Cell::default());
    if bodies.len() > LEAF {
        quarters(all.0, bodies.clone()).for_each(|quarter| divide(cells, all, quarter));
    }
    sum_up(cells, index, all, bodies);
}

/// Likewise, to a list that is empty.
fn divide_on_all_cores(cells: &mut Vec<Cell>, all: Sorted, bodies: Range<usize>) {
    if bodies.len() <= (all.0.len() / 3).max(BLOCK) {
        return divide(cells, all, bodies);
    }
    let mut branches: Vec<_> = quarters(all.0, bodies.clone())
        .map(|quarter| (Vec::with_capacity(quarter.len() / 2), quarter))
        .collect();
    branches
        .par_iter_mut()
        .for_each(|(cells, quarter)| divide_on_all_cores(cells, all, quarter.clone()));
    cells.push(Cell::default());
    for (branch, _) in branches {
        let (before, branch) = (cells.len(), branch.into_par_iter().with_min_len(BLOCK));
        cells.par_extend(branch.map(|cell| Cell { skip: cell.skip + before, ..cell }));
    }
    sum_up(cells, 0, all, bodies);
}

/// Fills in a cell from all those after it, or from its bodies if there are none.
fn sum_up(cells: &mut [Cell], index: usize, all: Sorted, bodies: Range<usize>) {
    let summary = if bodies.len() <= LEAF {
        Cell::of_parts(all.1[bodies.clone()].iter().map(Cell::of_body))
    } else {
        Cell::of_parts(
            std::iter::successors(cells.get(index + 1), |child| cells.get(child.skip)).cloned(),
        )
    };
    cells[index] = Cell { bodies, skip: cells.len(), ..summary };
}

/// A scaled body's column and row in the finest cells.
fn whole(body: &Attractor) -> UVec2 {
    (body.position * f64::from(u32::MAX)).as_uvec2()
}

/// How many of a cell's sorted codes, from `start` on, lie in one quarter of it. Each two bits of a
/// code name a quarter, so the first two in which the cell's codes differ divide it.
fn quarter_length(codes: &[u64], start: usize) -> usize {
    match (codes[0] ^ codes[codes.len() - 1]).checked_ilog2() {
        Some(bit) => {
            codes[start..].partition_point(|code| (code ^ codes[start]) >> (bit & !1) == 0)
        }
        // Bodies on one spot cannot be parted by place, so they are parted by number.
        None => codes.len().div_ceil(4).min(codes.len() - start),
    }
}
