//! Packs contacts into SIMD batches by greedy graph colouring, as Box2D v3 does.

use fearless_simd::Simd;

use super::admission::CompactBody;
use super::batch::{Batch, Geometry, Notes};
use crate::kernels::collision::neighbours::Pair;
use crate::kernels::rules::Rules;
use crate::kernels::simd::{LANES, Lanes};

/// A contact that finds none of this many colours free is left to the scalar solver.
const MAX_COLOURS: usize = 24;

/// A contact that waits to be packed. Its bodies are counted as in the batches.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub pair: u32,
    pub bodies: [u32; 2],
    /// Where whoever adds it keeps the rest of what it knows.
    pub details: u32,
}

/// The packed contacts of one kind, in one group.
#[derive(Default)]
pub struct Batches<G> {
    pub batches: Vec<Batch<G>>,
    /// One for each batch.
    pub notes: Vec<Notes>,
    /// For each body, a mask of the colours of its contacts.
    used_colours: Vec<u32>,
    colours: [Vec<Candidate>; MAX_COLOURS],
}

impl<G: Geometry> Batches<G> {
    /// Empties it, for contacts among so many bodies.
    pub fn clear(&mut self, bodies: usize) {
        self.used_colours.clear();
        self.used_colours.resize(bodies, 0);
        self.colours.iter_mut().for_each(Vec::clear);
        self.batches.clear();
        self.notes.clear();
    }

    /// Gives a contact the lowest colour that neither of its bodies has yet, and returns whether there was
    /// one. Contacts of one colour share no body, so any eight of them can be solved at once.
    #[inline(always)]
    pub fn colour(&mut self, contact: Candidate) -> bool {
        let [a, b] = contact.bodies.map(|body| body as usize);
        let colour = (self.used_colours[a] | self.used_colours[b]).trailing_ones() as usize;
        let Some(list) = self.colours.get_mut(colour) else { return false };
        self.used_colours[a] |= 1 << colour;
        self.used_colours[b] |= 1 << colour;
        list.push(contact);
        true
    }

    pub fn holds(&self, body: usize) -> bool {
        self.used_colours.get(body).is_some_and(|&colours| colours != 0)
    }

    /// Makes batches of the coloured contacts. `fill_lane` sets what a contact's shapes decide.
    #[inline(always)]
    pub fn fill<'a, S: Simd>(
        &mut self,
        simd: S,
        (pairs, rules): (&[Pair], &Rules),
        body_of: impl Fn(u32) -> &'a CompactBody,
        fill_lane: impl Fn(&mut Batch<G>, &mut Notes, usize, &Candidate),
    ) {
        for contacts in self.colours.iter().flat_map(|colour| colour.chunks(LANES)) {
            let (batch, notes) =
                (self.batches.push_mut(Batch::default()), self.notes.push_mut(Notes::default()));
            notes.count = contacts.len();
            let mut inverse_masses = Lanes::default();
            for lane in 0..LANES {
                let contact = contacts.get(lane).unwrap_or(&contacts[0]);
                let (a, b) = (body_of(contact.bodies[0]), body_of(contact.bodies[1]));
                notes.pairs[lane] = contact.pair;
                [batch.balls[0][lane], batch.balls[1][lane]] = contact.bodies;
                batch.inverse_inertias.set_lane(lane, [a.inverse_inertia, b.inverse_inertia]);
                inverse_masses.0[lane] = a.inverse_mass + b.inverse_mass;
                batch.friction.0[lane] = a.friction_with(b, rules);
                // The warm start is a force, so it is stored as the impulse of a substep of one second.
                batch.impulse.set_lane(lane, pairs[contact.pair as usize].warm_start.as_vec2());
                fill_lane(batch, notes, lane, contact);
            }
            notes.booked = batch.impulse;
            G::place(batch, notes, notes.offset.get(simd), &[], inverse_masses.get(simd));
        }
    }
}
