//! Draws particles as one liquid. They are blurred onto a grid, and the liquid is where that comes to
//! about half of what it does deep inside (the marching squares method).

use std::f64::consts::PI;

use bevy::math::{DVec2, IVec2};

use super::canvas::{Canvas, Paint};
use crate::kernels::geometry::Region;

/// How far a particle is blurred, in gaps.
const BLUR: f64 = 2.0;
const SURFACE: f32 = 0.42;
/// The side of a cell, in gaps, and the least and the most in pixels.
const CELL: (f64, f64, f64) = (0.6, 2.5, 16.0);

#[derive(Default)]
pub struct Liquid {
    /// At the corners of the cells, row by row.
    depths: Vec<f32>,
    shape: IVec2,
    corner: DVec2,
    cell: f64,
}

impl Liquid {
    /// Takes each particle's place and gap.
    pub fn draw(&mut self, particles: impl Iterator<Item = (DVec2, f64)>, canvas: &mut Canvas) {
        let viewport = &canvas.viewport;
        let window =
            Region::between(viewport.place_at(DVec2::ZERO), viewport.place_at(viewport.window));
        let seen = |&(place, gap): &(DVec2, f64)| {
            Region::around(place, DVec2::splat(BLUR * gap)).meets(&window)
        };
        let particles: Vec<_> = particles.filter(seen).collect();
        let Some(cloud) = Region::of_points(particles.iter().map(|particle| particle.0)) else {
            return;
        };
        let gap = particles.iter().map(|particle| particle.1).fold(0.0, f64::max);
        self.cell = (CELL.0 * gap).clamp(viewport.metres(CELL.1), viewport.metres(CELL.2));
        let blur = (BLUR * gap).max(1.5 * self.cell);
        // The grid keeps its place in the world, so that still water does not shimmer.
        let [from, to] = [(cloud.min - blur).max(window.min), (cloud.max + blur).min(window.max)]
            .map(|at| (at / self.cell).floor());
        (self.corner, self.shape) =
            ((from - 1.0) * self.cell, (to - from).max(DVec2::ZERO).as_ivec2() + 4);
        self.depths.clear();
        self.depths.resize(self.shape.element_product() as usize, 0.0);
        particles.iter().for_each(|&(place, gap)| self.blur(place, gap * gap, blur));

        let (fill, mut edges) = (Paint(canvas.palette.water, 1.0), Vec::new());
        for row in 0..self.shape.y - 1 {
            self.fill_row(row, fill, &mut edges, canvas);
        }
        for (place, gap) in particles {
            let nearest = ((place - self.corner) / self.cell)
                .round()
                .as_ivec2()
                .clamp(IVec2::ZERO, self.shape - 1);
            if self.depth(nearest) < SURFACE {
                canvas.dot(
                    place,
                    (gap * canvas.viewport.pixels_per_metre).max(2.0),
                    Paint(canvas.palette.water_edge, 0.8),
                );
            }
        }
        edges.into_iter().for_each(|[from, to]| {
            canvas.line(from, to, 2.0, Paint(canvas.palette.water_edge, 1.0))
        });
    }

    fn depth(&self, at: IVec2) -> f32 {
        self.depths[(at.y * self.shape.x + at.x) as usize]
    }

    fn place(&self, at: IVec2) -> DVec2 {
        self.corner + at.as_dvec2() * self.cell
    }

    /// Adds (1 − r²)², scaled to a volume of the particle's area.
    fn blur(&mut self, place: DVec2, area: f64, blur: f64) {
        let (height, middle, cells) =
            (3.0 * area / (PI * blur * blur), (place - self.corner) / self.cell, blur / self.cell);
        let (first, last) = (
            (middle - cells).ceil().as_ivec2().max(IVec2::ZERO),
            (middle + cells).as_ivec2().min(self.shape - 1),
        );
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                let nearness = 1.0
                    - IVec2::new(column, row).as_dvec2().distance_squared(middle) / (cells * cells);
                self.depths[(row * self.shape.x + column) as usize] +=
                    (height * nearness.max(0.0).powi(2)) as f32;
            }
        }
    }

    /// Paints the wet part of each cell of a row, and lists the stretches of surface in it.
    fn fill_row(&self, row: i32, fill: Paint, edges: &mut Vec<[DVec2; 2]>, canvas: &mut Canvas) {
        let (mut full_since, mut outline, mut cuts) = (None, Vec::new(), Vec::new());
        for column in 0..self.shape.x {
            let here = IVec2::new(column, row);
            let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y]
                .map(|step| (here + step).min(self.shape - 1));
            let depths = corners.map(|corner| self.depth(corner) - SURFACE);
            if column + 1 < self.shape.x && depths.iter().all(|&depth| depth > 0.0) {
                full_since.get_or_insert(here);
                continue;
            }
            // A run of full cells is painted as one.
            if let Some(start) = full_since.take() {
                let [a, b, c, d] =
                    [start, here, here + IVec2::Y, start + IVec2::Y].map(|at| self.place(at));
                canvas.triangle([a, b, c], fill);
                canvas.triangle([a, c, d], fill);
            }
            outline.clear();
            cuts.clear();
            for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                if depths[from] > 0.0 {
                    outline.push(self.place(corners[from]));
                }
                if (depths[from] > 0.0) != (depths[to] > 0.0) {
                    let share = f64::from(depths[from] / (depths[from] - depths[to]));
                    outline.push(self.place(corners[from]).lerp(self.place(corners[to]), share));
                    cuts.extend((depths[from] > 0.0).then_some(outline.len() - 1));
                }
            }
            (2..outline.len()).for_each(|index| {
                canvas.triangle([outline[0], outline[index - 1], outline[index]], fill)
            });
            edges
                .extend(cuts.iter().map(|&cut| [outline[cut], outline[(cut + 1) % outline.len()]]));
        }
    }
}
