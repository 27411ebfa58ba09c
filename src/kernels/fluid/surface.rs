//! A body's outer surface, as a ring of short patches over which a pressure can be integrated.

use std::f64::consts::TAU;

use bevy::math::DVec2;

use super::boundary::BoundaryContact;
use super::solids::Solid;
use crate::kernels::collision::walls::{Mover, Walls};
use crate::maths;

const MAX_PATCHES_OF_A_SIDE: f64 = 1e4;

#[derive(Clone, Copy, Default)]
pub struct Patch {
    /// From the body's centre.
    pub offset: DVec2,
    /// The outward unit normal.
    pub normal: DVec2,
    pub length: f64,
    pub is_wet: bool,
    /// What its normal meets within the body's own diameter.
    pub faces: Option<Opposite>,
    /// From 0 to 1, how far a film stands in for the particles.
    pub film: f64,
}

/// The far side of a gap.
#[derive(Clone, Copy)]
pub struct Opposite {
    pub solid: u32,
    pub distance: f64,
    pub normal: DVec2,
}

pub struct Surface {
    pub patches: Vec<Patch>,
    /// The number of its outline's first piece, and the first patch of each piece and of the one after the last.
    first_piece: u32,
    starts: Vec<usize>,
}

impl Surface {
    /// That of a body with this outline, or else of a ball, in patches no longer than `longest`.
    pub fn new(solid: &Solid, outline: Option<&Mover>, longest: f64, walls: &Walls) -> Self {
        let shares = |length: f64| {
            let count = (length / longest).ceil().min(MAX_PATCHES_OF_A_SIDE);
            (0..count as u32).map(move |step| ((f64::from(step) + 0.5) / count, length / count))
        };
        let patch = |offset, normal, length| Patch { offset, normal, length, ..Patch::default() };
        let Some(outline) = outline else {
            let on_rim = |(share, length): (f64, f64)| {
                let outward = maths::direction(TAU * (share - 0.5));
                patch(outward * solid.radius, outward, length)
            };
            let patches: Vec<Patch> = shares(TAU * solid.radius).map(on_rim).collect();
            return Self { first_piece: 0, starts: vec![0, patches.len()], patches };
        };
        let sides = outline.pieces.clone().map(|piece| walls.segment(piece));
        let turning: f64 = sides
            .clone()
            .map(|side| (side.from - solid.centre).perp_dot(side.to - solid.centre))
            .sum();
        let (mut patches, mut starts) = (Vec::new(), vec![0]);
        for side in sides {
            patches.extend(shares(side.from.distance(side.to)).map(|(share, length)| {
                let offset = side.from.lerp(side.to, share) - solid.centre;
                patch(offset, -side.left() * turning.signum(), length)
            }));
            starts.push(patches.len());
        }
        Self { patches, first_piece: outline.pieces.start, starts }
    }

    /// The patch nearest to a particle that touches the body, unless the particle is inside a bottle.
    pub fn touched(&self, contact: &BoundaryContact, from: DVec2, walls: &Walls) -> Option<&Patch> {
        let (side, share) = match contact.piece {
            Some(piece) => (piece - self.first_piece, walls.segment(piece).nearest_share(from)),
            None => (0, maths::angle_of(-contact.normal) / TAU + 0.5),
        };
        let own = &self.patches[self.starts[side as usize]..self.starts[side as usize + 1]];
        let patch = own.get((share * own.len() as f64) as usize).or(own.last())?;
        (patch.normal.dot(contact.normal) < 0.0).then_some(patch)
    }

    /// Calls `change` on each run of patches that pass a test, with the runs before and after it round the ring.
    /// There are none if every patch passes.
    pub fn for_each_run(
        &mut self,
        test: impl Fn(&Patch) -> bool,
        change: impl Fn(&[Patch], &mut [Patch], &[Patch]),
    ) {
        let (count, patches) = (self.patches.len(), &mut self.patches);
        let ends_run =
            |&at: &usize| !test(&patches[at]) && test(&patches[(at + count - 1) % count]);
        let Some(first) = (0..count).find(ends_run) else { return };
        patches.rotate_left(first);
        let mut runs: Vec<_> = patches.chunk_by_mut(|a, b| test(a) == test(b)).collect();
        for at in (1..runs.len()).step_by(2) {
            let (earlier, rest) = runs.split_at_mut(at);
            let (run, later) = rest.split_at_mut(1);
            change(earlier[at - 1], run[0], later.first().unwrap_or(&earlier[0]));
        }
        patches.rotate_right(first);
    }
}
