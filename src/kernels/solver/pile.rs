//! A fast path for the contacts deep in a large, lossy pile: graph colouring and SIMD, as in Box2D v3.
//!
//! They get the same two kicks, by the same [`formulas`](super::formulas), as any resting contact. But
//! no small bounce survives there, so which pairs rest is decided once a step, and their impulses are
//! booked once a step. The kicks work on a compact copy of the velocities, in f32, eight contacts at
//! a time: those of balls in [`circles`], and those of plates in [`faces`]. A blow too fast for a resting contact is still an impact, in the pile as outside it.

mod admission;
mod batch;
mod block;
mod circles;
mod faces;
mod packing;
mod passes;

use bevy::math::{DVec2, Vec4};

use rayon::prelude::*;

use super::formulas::Relaxation;
use super::resting;
use crate::kernels::body::Body;
use crate::kernels::collision::blocks::Blocks;
use crate::kernels::collision::neighbours::{Groups, Neighbours};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::collision::warm_start::WarmStart;
use crate::kernels::parallel;
use crate::kernels::rules::Rules;
use admission::CompactBody;
use batch::{Kick, States};
use block::{Block, Part, ReferenceFrame};
use passes::{Contacts, Pass};

/// A crowd that can afford only one iteration gets a pile when so many contacts bear a load, and keeps it down to half as many.
const MIN_CONTACTS: usize = 1024;

/// Whether a step should have a pile, given the last one's loaded contacts and whether it had.
pub fn is_wanted(rules: &Rules, contacts: usize, had_one: bool) -> bool {
    let fewest = if had_one { MIN_CONTACTS / 2 } else { MIN_CONTACTS };
    rules.budget == 1
        && !rules.merging
        && contacts >= fewest
        && admission::STEPS.contains(&rules.step)
}

#[derive(Default)]
pub struct Pile {
    pub is_open: bool,
    /// The sum of the squares of its contacts' stresses in radii/s², and their sum, when it was closed.
    pub stresses: DVec2,
    /// What the [`States`] borrow.
    speeds: Vec<Vec4>,
    displacements: Vec<Vec4>,
    turns: Vec<f32>,

    blocks: Blocks,
    /// One for each block.
    parts: Vec<Part>,
    crossing: Contacts,
    /// The balls of the fringe that have a crossing contact.
    crossing_fringe: Vec<u32>,
    view: ReferenceFrame,
    /// How far the frame has moved since the pile was opened.
    drift: DVec2,
    kick: Kick,
    /// In the first kick.
    iterations_left: u32,
    /// As the last iteration of the first kick found it.
    friction_work: f64,
}

impl Pile {
    /// Brings the Verlet list up to date, and packs its tight pairs if the rules ask for a pile. Given a
    /// `search`, the list is built anew for that time and with that warm start. Otherwise it is kept.
    pub fn open(
        &mut self,
        neighbours: &mut Neighbours,
        (bodies, shapes): (&[Body], &Shapes),
        search: Option<(f64, &WarmStart)>,
        rules: &Rules,
    ) {
        let balls = &bodies[..shapes.walls.first_body];
        // An f32 could not tell the speeds apart in a pile that moves fast as a whole.
        let first = || balls.iter().find(|ball| ball.is_movable() && ball.is_buried());
        let frame = rules.is_piled().then(first).flatten().map(|ball| ball.motion.velocity);
        let pack = |groups: &mut Groups, part: &mut Part| {
            if let Some(frame) = frame {
                part.open(groups, (shapes, bodies), frame, rules);
            }
        };
        (self.stresses, self.blocks) = (DVec2::ZERO, Blocks::of(balls.len()));
        self.parts.resize_with(self.blocks.count(), Part::default);
        match search {
            Some((time, warm_start)) => {
                neighbours.rebuild((bodies, shapes), time, warm_start, &mut self.parts, pack)
            }
            None => neighbours.keep(shapes, &mut self.parts, pack),
        }
        let Some(frame) = frame.filter(|_| !neighbours.is_idle) else { return };
        (self.is_open, self.view.velocity, self.drift, self.kick.rate) =
            (true, frame, DVec2::ZERO, 1.0);
        self.speeds.resize(balls.len(), Vec4::ZERO);
        self.displacements.resize(balls.len(), Vec4::ZERO);
        self.turns.resize(balls.len(), 0.0);
        let (shared, body_of) =
            (neighbours.between_bodies().0, compact_body(&self.parts, self.blocks));
        self.crossing.pack((shared, balls.len()), (shapes, bodies), body_of, rules);
    }

    /// Sets the fringe: the balls that anything outside the pile will push on in this substep.
    pub fn set_fringe(&mut self, pushed: impl Iterator<Item = u32>) {
        self.parts.iter_mut().for_each(Part::clear_fringe);
        self.crossing_fringe.clear();
        pushed.for_each(|ball| {
            let (block, index) = self.blocks.locate(ball);
            if self.parts[block].add_to_fringe(index) && self.crossing.holds(ball as usize) {
                self.crossing_fringe.push(ball);
            }
        });
    }

    fn each_block<'a>(
        &'a mut self,
        balls: &'a mut [Body],
    ) -> impl IndexedParallelIterator<Item = Block<'a>> {
        let size = self.blocks.size();
        let blocks = (
            &mut self.parts,
            balls.par_chunks_mut(size),
            self.speeds.par_chunks_mut(size),
            self.displacements.par_chunks_mut(size),
            self.turns.par_chunks_mut(size),
        );
        blocks.into_par_iter().map(|(part, balls, speeds, displacements, turns)| Block {
            part,
            balls,
            states: States { speeds, displacements, turns },
        })
    }

    /// Runs a pass over each block's own contacts, on all cores, and then over those that cross between
    /// blocks. Returns the sum of what the passes return.
    fn run(&mut self, balls: &mut [Body], pass: Pass) -> f64 {
        let view = self.view;
        let inner = parallel::sum(self.each_block(balls), |mut block| {
            block.exchange_fringe(view);
            let sum = block.part.contacts.run(pass, &mut block.states);
            block.exchange_fringe(view);
            sum
        });
        let Self { speeds, displacements, turns, .. } = self;
        let crossing = self.crossing.run(pass, &mut States { speeds, displacements, turns });
        for &ball in &self.crossing_fringe {
            let ((block, index), ball) = (self.blocks.locate(ball), ball as usize);
            self.parts[block].members[index].exchange(
                &mut balls[ball],
                &mut self.speeds[ball],
                view,
            );
        }
        inner + crossing
    }

    pub fn prepare(&mut self, balls: &mut [Body], rules: &Rules) {
        let h = rules.substep;
        self.kick = Kick {
            rate: h.recip() as f32,
            last_rate: self.kick.rate,
            lead: (h * rules.lead) as f32,
            rest: (h * (1.0 - rules.lead)) as f32,
            softness: resting::softness(rules) as f32,
            max_push_out: (resting::MAX_PUSH_OUT / rules.step) as f32,
        };
        // The constraint is on the mean velocity of the flight, which is its first plus ½ a h.
        self.view.ahead = h / 2.0;
        let view = self.view;
        parallel::map(self.each_block(balls), 1, |mut block| block.read_all(view, None));
        self.run(balls, Pass::Prepare(self.kick));
        self.iterations_left = rules.iterations();
    }

    pub fn iterate(&mut self, balls: &mut [Body], relaxation: Relaxation) {
        // By the last iteration of the first kick, the slips are those of the coming flight.
        let measures = self.iterations_left == 1;
        self.iterations_left = self.iterations_left.saturating_sub(1);
        self.friction_work += self.run(balls, Pass::Iteration { relaxation, measures });
    }

    /// Ends the first kick. Returns its normal work, and friction's work in the whole substep.
    pub fn finish_first_kick(&mut self, balls: &mut [Body], rules: &Rules) -> DVec2 {
        let friction = std::mem::take(&mut self.friction_work) / rules.lead;
        DVec2::new(self.end_kick(balls, None) - friction, friction)
    }

    pub fn begin_relaxing(&mut self, balls: &mut [Body], rules: &Rules) {
        self.view.ahead = 0.0;
        self.drift += self.view.velocity * rules.substep;
        let (view, drift) = (self.view, self.drift);
        parallel::map(self.each_block(balls), 1, |mut block| block.read_all(view, Some(drift)));
        self.run(balls, Pass::BeginRelaxing(self.kick));
    }

    /// Ends the second kick, and returns its work.
    pub fn end_relaxing(&mut self, balls: &mut [Body], rules: &Rules) -> f64 {
        self.end_kick(balls, Some(rules.substep.recip()))
    }

    fn end_kick(&mut self, balls: &mut [Body], rate: Option<f64>) -> f64 {
        parallel::sum(self.each_block(balls), |mut block| block.write_back_all(rate))
    }

    /// Gives the pairs their warm starts, and books the impulses of the step.
    ///
    /// The speeds that the balls got were rounded to f32. They are exchanged here for those that the
    /// impulses give in f64, so that momentum is kept as exactly as anywhere else.
    pub fn close(&mut self, neighbours: &mut Neighbours, balls: &mut [Body]) {
        let ((shared, blocks), rate) = (neighbours.between_bodies(), self.kick.rate);
        let stresses = parallel::map(
            self.each_block(balls).zip(blocks),
            1,
            |(Block { part, balls, .. }, groups)| {
                let mut impulses = vec![[DVec2::ZERO; 2]; balls.len()];
                let stress = part.contacts.unpack(groups, rate, |ball, [push, friction]| {
                    impulses[ball][0] += push;
                    impulses[ball][1] += friction;
                });
                for index in part.admitted.iter().map(|&index| index as usize) {
                    let (ball, member) = (&mut balls[index], &part.members[index]);
                    receive(ball, impulses[index], member.total);
                }
                stress
            },
        );
        let inner: DVec2 = stresses.into_iter().sum();
        self.stresses = inner
            + self
                .crossing
                .unpack(shared, rate, |ball, both| receive(&mut balls[ball], both, DVec2::ZERO));
        self.is_open = false;
    }
}

/// Looks a body up among all the blocks.
fn compact_body<'a>(parts: &'a [Part], blocks: Blocks) -> impl Fn(u32) -> &'a CompactBody {
    move |body| {
        let (block, index) = blocks.locate(body);
        &parts[block].compact_bodies[index]
    }
}

/// Books a normal impulse and one of friction, which replace the velocity that was `given` for them.
#[inline]
fn receive(ball: &mut Body, [push, friction]: [DVec2; 2], given: DVec2) {
    ball.normal_impulse += push;
    ball.friction_impulse += friction;
    ball.motion.velocity += (push + friction) * ball.inverse_mass - given;
}
