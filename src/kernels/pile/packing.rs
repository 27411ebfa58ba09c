//! Which pairs go into the pile, and how they are dealt into batches.

use std::ops::RangeInclusive;

use bevy::math::{DVec2, Vec4};

use super::batch::{Batch, LANES, Notes};
use crate::kernels::body::{Body, Material};
use crate::kernels::neighbours::{Group, Pair, State};
use crate::kernels::prefetch::stream;
use crate::kernels::resting::DEEP;
use crate::kernels::rules::Rules;

/// A pair that bears no load is packed if its gap is under so many radii.
const NEAR: f64 = 0.05;
/// What keeps every product within the range of an f32, in m, kg and s.
const RADII: RangeInclusive<f64> = 1e-6..=1e6;
const INVERSE_MASSES: RangeInclusive<f64> = 1e-12..=1e12;
pub const STEPS: RangeInclusive<f64> = 1e-5..=1e3;
/// The most radii a substep at which a ball may move past the pile's frame, for an f32 to follow it.
const FASTEST: f64 = 10.0;
/// A ball with more contacts than this leaves the rest loose.
const COLOURS: usize = 16;

/// Whether a ball may be in the pile, whose frame moves at this velocity.
#[inline]
pub fn admits(ball: &Body, frame: DVec2, rules: &Rules) -> bool {
    let speed = (ball.motion.velocity - frame).abs().max_element().max(ball.motion.rim_speed.abs());
    ball.is_buried()
        && ball.material.meeting(Material::UNSET, rules.world).restitution < 1.0
        && RADII.contains(&ball.radius)
        && INVERSE_MASSES.contains(&ball.inverse_mass)
        && speed * rules.substep < FASTEST * ball.radius
}

/// Whether two admitted balls are touching or nearly, and too slow for an impact.
#[inline]
fn is_tight(pair: &Pair, a: &Body, b: &Body, rules: &Rules) -> bool {
    let (radius, reach) = (a.radius.min(b.radius), a.radius + b.radius);
    let speed = (b.motion.velocity - a.motion.velocity).abs().max_element();
    let squared = a.position.distance_squared(b.position);
    let farthest = reach + NEAR * radius + speed * rules.step;
    ((pair.load.x > 0.0) | (squared < farthest * farthest))
        & (squared > (reach - DEEP * radius).powi(2))
        & (speed < rules.piercing_speed(a, b))
}

/// The packed pairs of one group.
#[derive(Default)]
pub struct Batches {
    pub batches: Vec<Batch>,
    /// One for each batch.
    pub notes: Vec<Notes>,
    /// For each ball, a bit for each colour that it has a contact of.
    used: Vec<u16>,
    /// The indices of the pairs of each colour.
    colours: [Vec<u32>; COLOURS],
}

impl Batches {
    /// Takes the tight pairs out of a group's loose ones. `balls` start at index `first`.
    ///
    /// Each gets the lowest colour that neither of its balls has yet. Contacts of one colour then
    /// share no ball, so any four of them can be solved at once.
    pub fn pack(
        &mut self,
        group: &mut Group,
        (balls, first): (&[Body], u32),
        is_admitted: impl Fn(usize) -> bool,
        rules: &Rules,
    ) {
        self.used.clear();
        self.used.resize(balls.len(), 0);
        self.colours.iter_mut().for_each(Vec::clear);
        group.loose.retain(|&index| {
            let pair = &mut group.pairs[index as usize];
            stream(pair);
            let (a, b) = ((pair.a - first) as usize, (pair.b - first) as usize);
            let colour = (self.used[a] | self.used[b]).trailing_ones() as usize;
            if colour == COLOURS
                || !(is_admitted(a) & is_admitted(b))
                || !is_tight(pair, &balls[a], &balls[b], rules)
            {
                return true;
            }
            self.used[a] |= 1 << colour;
            self.used[b] |= 1 << colour;
            self.colours[colour].push(index);
            pair.state = State::Packed;
            false
        });
        group.has_rested |= !self.colours[0].is_empty();
        self.batches.clear();
        self.notes.clear();
        for indices in self.colours.iter().flat_map(|colour| colour.chunks(LANES)) {
            let (batch, notes) = fill(indices, &group.pairs, (balls, first), rules);
            stream(self.batches.push_mut(batch));
            stream(self.notes.push_mut(notes));
        }
    }

    /// Gives the pairs their loads, and each ball its normal impulses and those of friction. Returns
    /// the sum of the squares of the stresses, and their sum.
    #[inline]
    pub fn unpack(
        &mut self,
        group: &mut Group,
        rate: f32,
        mut give: impl FnMut(usize, [DVec2; 2]),
    ) -> DVec2 {
        let mut stresses = DVec2::ZERO;
        for (batch, notes) in self.iter_mut() {
            batch.book(notes);
            let stress = batch.impulse.x * rate / (batch.mass.x * notes.radius);
            for lane in 0..notes.count {
                group.pairs[notes.pairs[lane] as usize].load =
                    batch.impulse.get(lane) * f64::from(rate);
                let (push, rub) = (notes.pushed.get(lane), notes.rubbed.get(lane));
                give(batch.balls[0][lane] as usize, [-push, -rub]);
                give(batch.balls[1][lane] as usize, [push, rub]);
                stresses += DVec2::new(stress[lane].into(), 1.0) * f64::from(stress[lane]);
            }
        }
        stresses
    }

    pub fn holds(&self, ball: usize) -> bool {
        self.used[ball] != 0
    }

    #[inline(always)]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&mut Batch, &mut Notes)> {
        self.batches.iter_mut().zip(&mut self.notes).inspect(|(batch, notes)| {
            stream(&**batch);
            stream(&**notes);
        })
    }
}

#[inline(always)]
fn fill(
    indices: &[u32],
    pairs: &[Pair],
    (balls, first): (&[Body], u32),
    rules: &Rules,
) -> (Batch, Notes) {
    #[inline(always)]
    fn lanes(value: impl Fn(usize) -> f64) -> Vec4 {
        Vec4::new(value(0) as f32, value(1) as f32, value(2) as f32, value(3) as f32)
    }
    let (mut batch, mut notes) = (Batch::default(), Notes::default());
    notes.count = indices.len();
    notes.pairs = std::array::from_fn(|lane| *indices.get(lane).unwrap_or(&indices[0]));
    let pairs = notes.pairs.map(|index| &pairs[index as usize]);
    batch.balls = [pairs.map(|pair| pair.a - first), pairs.map(|pair| pair.b - first)];
    let (a, b) = (
        batch.balls[0].map(|ball| &balls[ball as usize]),
        batch.balls[1].map(|ball| &balls[ball as usize]),
    );
    batch.inverse_rim_masses =
        [lanes(|lane| a[lane].inverse_rim_mass), lanes(|lane| b[lane].inverse_rim_mass)];
    batch.friction = lanes(|lane| rules.material(a[lane], b[lane]).friction).min(Vec4::splat(1e6));
    notes.offset.x = lanes(|lane| b[lane].position.x - a[lane].position.x);
    notes.offset.y = lanes(|lane| b[lane].position.y - a[lane].position.y);
    let radii = [lanes(|lane| a[lane].radius), lanes(|lane| b[lane].radius)];
    notes.reach = radii[0] + radii[1];
    notes.radius = radii[0].min(radii[1]);
    // As if a substep of one second had just ended.
    batch.impulse.x = lanes(|lane| pairs[lane].load.x);
    batch.impulse.y = lanes(|lane| pairs[lane].load.y);
    notes.booked = batch.impulse;
    let offset = notes.offset;
    batch.place(&mut notes, offset, lanes(|lane| a[lane].inverse_mass + b[lane].inverse_mass));
    (batch, notes)
}
