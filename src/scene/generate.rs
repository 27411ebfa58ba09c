//! The tables that make many balls from a few lines.
//!
//! A stored scene must give the same balls in every release and on every machine. So the generator
//! is a named one, only its raw bits are used, and no maths is done that platforms round apart.

use bevy::math::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::obstacles::Obstacles;
use super::{Ball, Scene};
use crate::kernels::collision::grid::Circle;
use crate::kernels::geometry::Region;
use crate::text::{exact, text};

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// From 0 up to 1.
    pub fn share(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn in_square(&mut self) -> DVec2 {
        DVec2::new(self.share(), self.share()) * 2.0 - 1.0
    }

    /// From the standard normal distribution, by Marsaglia's polar method.
    pub fn normal(&mut self) -> f64 {
        let point = self.in_disc();
        point.x * (-2.0 * libm::log(point.length_squared()) / point.length_squared()).sqrt()
    }

    pub fn in_disc(&mut self) -> DVec2 {
        loop {
            let point = self.in_square();
            if (1e-12..1.0).contains(&point.length_squared()) {
                return point;
            }
        }
    }
}

/// Balls in rows and columns.
#[derive(Clone, Debug)]
pub struct Lattice {
    pub position: DVec2,
    pub spacing: DVec2,
    pub columns: u64,
    pub rows: u64,
    pub staggered: bool,
    pub ball: Ball,
}

impl Default for Lattice {
    fn default() -> Self {
        let (position, spacing) = (DVec2::ZERO, DVec2::ONE);
        Self { position, spacing, columns: 1, rows: 1, staggered: false, ball: Ball::default() }
    }
}

impl Lattice {
    pub fn balls(&self) -> Vec<Ball> {
        let places = (0..self.rows).flat_map(|row| {
            let shift = if self.staggered && row % 2 == 1 { 0.5 } else { 0.0 };
            (0..self.columns).map(move |column| DVec2::new(column as f64 + shift, row as f64))
        });
        let at =
            |place| Ball { position: self.position + place * self.spacing, ..self.ball.clone() };
        places.map(at).collect()
    }
}

/// Balls at random places, overlapping nothing.
#[derive(Clone, Debug, Default)]
pub struct Scatter {
    pub count: u64,
    pub from: Option<DVec2>,
    pub to: Option<DVec2>,
    pub speed: f64,
    pub max_radius: Option<f64>,
    pub ball: Ball,
}

impl Scatter {
    pub fn balls(&self, scene: &Scene, random: &mut Random) -> Result<Vec<Ball>, String> {
        let Some(to) = self.to.or(scene.arena.map(|arena| arena.size)) else {
            return Err(text!("scatter-no-region"));
        };
        let (least, most) = (self.ball.radius, self.max_radius.unwrap_or(self.ball.radius));
        if most < least {
            return Err(text!("scatter-radii", max_radius = exact(most), radius = exact(least)));
        }
        let region = Region::between(self.from.unwrap_or_default(), to);
        let places = self.places(region, most, &Obstacles::of_solids(scene), random)?;
        let ball_at = |position| {
            let radius = least + (most - least) * random.share();
            let velocity = self.ball.velocity + self.speed * random.in_disc().normalize();
            let mass = self.ball.mass * (radius / least) * (radius / least);
            Ball { position, velocity, radius, mass, ..self.ball.clone() }
        };
        Ok(places.into_iter().map(ball_at).collect())
    }

    /// Cuts the region into cells and drops a ball somewhere in each, with ever finer cells until
    /// enough of the balls land clear. Of those it keeps a random choice.
    fn places(
        &self,
        region: Region,
        radius: f64,
        obstacles: &Obstacles,
        random: &mut Random,
    ) -> Result<Vec<DVec2>, String> {
        let count = self.count as usize;
        let most_cells = (region.size() / (2.0 * radius)).floor();
        let mut width = region.size().max_element();
        let mut places = Vec::new();
        while places.len() < count {
            let cells = (region.size() / width).ceil().min(most_cells);
            let finest = cells == most_cells || cells.element_product() > 16.0 * count as f64 + 1e3;
            if finest || cells.element_product() >= 1.25 * count as f64 {
                let cell = region.size() / cells;
                let (columns, rows) = (cells.x as u64, cells.y as u64);
                places = (0..columns * rows)
                    .map(|index| {
                        DVec2::new((index % columns) as f64, (index / columns) as f64) + 0.5
                    })
                    .map(|middle| {
                        region.min + middle * cell + random.in_square() * (cell / 2.0 - radius)
                    })
                    .filter(|&centre| !obstacles.block(Circle { centre, radius }))
                    .collect();
            }
            if places.len() < count && (finest || most_cells.min_element() == 0.0) {
                return Err(text!("scatter-no-room", count = count, room = places.len()));
            }
            width /= 1.1;
        }
        for index in 0..count {
            let pick = index + (random.share() * (places.len() - index) as f64) as usize;
            places.swap(index, pick);
        }
        places.truncate(count);
        Ok(places)
    }
}
