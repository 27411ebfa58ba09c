//! Cloth: a grid of knots. Springs along its rows and columns stop it stretching, springs across
//! each cell stop it shearing, and springs that skip a knot stop it creasing.

use bevy::math::DVec2;

use super::{Fabric, Net, WEIGHT, Weave};
use crate::kernels::geometry::Region;
use crate::model::{Id, Link, Look, Rgb};
use crate::scene::Ball;
use crate::text::text;

const DYE: Rgb = [0xd9, 0x6c, 0x52];
/// By default a column that hangs by itself is stretched by this share at its top.
const STRAIN: f64 = 0.04;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClothPins {
    None,
    #[default]
    Top,
    Corners,
    Left,
    Sides,
}

#[derive(Clone, Debug)]
pub struct Cloth {
    pub from: DVec2,
    pub to: DVec2,
    pub columns: u64,
    pub rows: u64,
    pub pin: ClothPins,
    pub pin_at: Vec<DVec2>,
    /// Shares of the stiffness.
    pub shear: f64,
    pub bending: f64,
    pub fabric: Fabric,
}

impl Default for Cloth {
    fn default() -> Self {
        Self {
            from: DVec2::ZERO,
            to: DVec2::ZERO,
            columns: 20,
            rows: 20,
            pin: ClothPins::default(),
            pin_at: Vec::new(),
            shear: 0.02,
            bending: 0.005,
            fabric: Fabric::default(),
        }
    }
}

impl Weave for Cloth {
    fn knots(&self) -> u64 {
        self.columns * self.rows
    }

    fn links(&self) -> u64 {
        let reaching = |right: u64, down: u64| (self.columns - right) * (self.rows - down);
        let diagonals = if self.shear > 0.0 { 2 } else { 1 };
        let bends = if self.bending > 0.0 { reaching(2, 0) + reaching(0, 2) } else { 0 };
        reaching(1, 0) + reaching(0, 1) + diagonals * reaching(1, 1) + bends
    }

    fn weave(&self, _: &[Ball], ids: &mut dyn Iterator<Item = Id>) -> Result<Net, String> {
        let region = Region::between(self.from, self.to);
        if region.size().min_element() <= 0.0 {
            return Err(text!("no-area"));
        }
        let (columns, rows) = (self.columns as usize, self.rows as usize);
        let last = DVec2::new((columns - 1) as f64, (rows - 1) as f64);
        // Knots count from the top left corner, row by row.
        let (corner, cell) =
            (region.min.with_y(region.max.y), region.size() / last * DVec2::new(1.0, -1.0));
        let grid = || (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        let place = |(column, row): (usize, usize)| {
            let on_side = column == 0 || column == columns - 1;
            let pinned = match self.pin {
                ClothPins::None => false,
                ClothPins::Top => row == 0,
                ClothPins::Corners => row == 0 && on_side,
                ClothPins::Left => column == 0,
                ClothPins::Sides => on_side,
            };
            (
                (corner + cell * DVec2::new(column as f64, row as f64))
                    .clamp(region.min, region.max),
                pinned,
            )
        };
        let mut places: Vec<_> = grid().map(place).collect();
        for &point in &self.pin_at {
            let nearest = ((point - corner) / cell).round().clamp(DVec2::ZERO, last);
            places[nearest.y as usize * columns + nearest.x as usize].1 = true;
        }
        let spacing = cell.abs().min_element();
        let balls = self.fabric.knots(places, (0.12 * spacing, DYE), ids);

        let column_weight = balls[0].mass * WEIGHT * rows.max(columns) as f64;
        let stiffness = self.fabric.stiffness.unwrap_or(column_weight / (STRAIN * spacing));
        let thread = self.fabric.thread(&balls[0], stiffness, 0.02);
        let brace = |share: f64, look: Look| Link {
            stiffness: share * thread.stiffness,
            damping: share.sqrt() * thread.damping,
            solid: false,
            look,
            ..thread.clone()
        };
        // Each is from one corner of a block of knots to another.
        let mut kinds = vec![
            ([(0, 0), (1, 0)], thread.clone()),
            ([(0, 0), (0, 1)], thread.clone()),
            ([(0, 0), (1, 1)], brace(self.shear, Look::Sheet)),
        ];
        if self.shear > 0.0 {
            kinds.push(([(1, 0), (0, 1)], brace(self.shear, Look::Hidden)));
        }
        if self.bending > 0.0 {
            kinds.extend(
                [(2, 0), (0, 2)].map(|far| ([(0, 0), far], brace(self.bending, Look::Hidden))),
            );
        }
        let mut links = Vec::new();
        for (column, row) in grid() {
            let knot = |(right, down): (usize, usize)| {
                (column + right < columns)
                    .then(|| balls.get((row + down) * columns + column + right))?
            };
            links.extend(kinds.iter().filter_map(|([from, to], pattern)| {
                Some(Link::between([knot(*from)?, knot(*to)?], pattern.clone()))
            }));
        }
        Ok(Net { balls, links })
    }
}
