//! Emitters. They add balls between steps, and the ledger books the energy that comes with them.

use bevy::math::DVec2;
use bevy::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::spawning::add_balls;
use super::state::{Bodies, BodyShapes, Compromise, Links, SolverMemory};
use super::totals::book_change;
use crate::kernels::body::Body;
use crate::kernels::fields::edges::Flight;
use crate::kernels::fields::{Field, Scratch, TestBody};
use crate::kernels::geometry::{Pose, Region, Segment};
use crate::kernels::joints::Joint;
use crate::maths;
use crate::model::*;

/// A new ball's flight until the end of its first step is taken in so many parts.
const PARTS: u32 = 32;

pub fn any(lab: Res<Lab>) -> bool {
    lab.of_kind(InstrumentKind::Emitter).next().is_some()
}

/// The ball of number n leaves at the time (n + ½) / rate. Those of the step that has just ended are put where they have flown to since.
pub fn run_emitters(world: &mut World) {
    let (now, step) = (world.resource::<Clock>().time, world.resource::<SolverSettings>().step);
    let count_by = |each: &Instrument, time: f64| {
        (time.min(each.emission.until.unwrap_or(f64::INFINITY)) * each.emission.rate + 0.5 + 1e-6)
            .floor()
    };
    let emitters = (0..).zip(world.resource::<Lab>().of_kind(InstrumentKind::Emitter));
    let due = emitters
        .map(|(index, each)| (index, each, [now - step, now].map(|time| count_by(each, time))));
    let due: Vec<_> = due
        .filter(|(.., [first, end])| end > first)
        .map(|(index, each, span)| (index, each.clone(), span))
        .collect();
    if due.is_empty() {
        return;
    }
    let first_id = next_body_id(world.query::<AnyOf<(&Id, &Bottle)>>().iter(world));
    let (present, mut balls) = (world.query::<&Radius>().iter(world).len(), Vec::<Ball>::new());
    for (index, emitter, [first, end]) in due {
        let next_id = balls.last().and_then(|ball| ball.id).map_or(first_id, |last| last.0 + 1);
        let count = (present + balls.len()) as f64;
        if count + end - first > limits::BALLS as f64
            || f64::from(next_id) + end - first >= limits::LARGEST_ID.into()
        {
            world
                .resource_mut::<SolverMemory>()
                .compromises
                .note_if(true, Compromise::EmitterStopped);
            continue;
        }
        let mut nozzle = Nozzle::of(world, &emitter);
        let ball = |later: u32| {
            let number = first + f64::from(later);
            nozzle.ball(
                Id(next_id + later),
                [index, number as u64],
                (number + 0.5) / emitter.emission.rate,
            )
        };
        balls.extend((0..(end - first) as u32).filter_map(ball));
    }
    let balls = balls.into_iter().map(|ball| (ball, Support::default()));
    book_change(world, Account::Emitters, |world| add_balls(world, balls));
}

struct Nozzle<'a> {
    world: &'a World,
    emitter: &'a Instrument,
    /// Those that its balls feel.
    fields: Vec<Field>,
    /// The bodies that its balls may reach in a step, at twice the speed that they leave with.
    near: Vec<&'a Body>,
    scratch: Scratch,
}

impl<'a> Nozzle<'a> {
    fn of(world: &'a World, emitter: &'a Instrument) -> Self {
        let gravity = world.resource::<WorldSettings>().gravity.length();
        let laws = world.resource::<Lab>().of_kind(InstrumentKind::Field).map(|each| &each.law);
        let laws = laws.filter(|law| law.acts_on(Id::WORLD, &emitter.name));
        let fields =
            laws.filter_map(|law| Field::read(law, world.resource(), gravity).ok()).collect();
        let reach =
            2.0 * emitter.emission.ball.velocity.length() * world.resource::<SolverSettings>().step;
        let is_near = |body: &&Body| {
            body.position.distance_squared(emitter.position) < (reach + body.radius).powi(2)
        };
        let near = world.resource::<Bodies>().balls().iter().filter(is_near).collect();
        Self { world, emitter, fields, near, scratch: Scratch::default() }
    }

    /// Its direction depends only on the scene's seed and its `numbers`, so a saved run goes on alike.
    fn ball(&mut self, id: Id, numbers: [u64; 2], born: f64) -> Option<Ball> {
        let mix =
            |seed: u64, number: u64| Xoshiro256PlusPlus::seed_from_u64(seed ^ number).next_u64();
        let random = numbers.into_iter().fold(mix(self.world.resource::<About>().seed, 0), mix);
        let (share, Emission { spread, ball, .. }) =
            (random as f64 / u64::MAX as f64, &self.emitter.emission);
        let mut ball = Ball { id: Some(id), position: self.emitter.position, ..ball.clone() };
        ball.appearance.name.clone_from(&self.emitter.name);
        ball.velocity = maths::direction(spread * (share - 0.5)).rotate(ball.velocity);
        ball.settle();
        if !ball.roles.pinned {
            let (position, velocity) = self.flight(&ball, born);
            if !self.is_barred(&ball, position)
                && position.abs().max(velocity.abs()).element_sum() <= limits::LARGEST
            {
                (ball.position, ball.velocity) = (position, velocity);
            }
        }
        let arena = self.world.resource::<Enclosure>().0.filter(|_| ball.roles.hits_walls);
        arena.is_none_or(|arena| arena.contains(ball.position)).then_some(ball)
    }

    /// Whether a ball would pass into something on its way to a place. It then starts from the emitter, a little late.
    fn is_barred(&self, ball: &Ball, to: DVec2) -> bool {
        let (shapes, bodies) =
            (self.world.resource::<BodyShapes>(), self.world.resource::<Bodies>());
        let way = Segment { from: ball.position, to };
        let meets_body = |body: &Body| match shapes.plates.hull_of(body) {
            _ if !body.collides || way.distance(body.position) > body.radius => false,
            Some(hull) => {
                let pose = Pose::new(body.position, body.angle);
                Segment::along(&hull.outline)
                    .any(|side| side.is_crossed(pose.own(way.from), pose.own(to)))
            }
            None => body.position.distance(way.from) > body.radius,
        };
        let links = &self.world.resource::<Links>().joints;
        let meets_link = |link: &Joint| {
            let [from, end] = link.ends.map(|end| bodies.all[end as usize].position);
            Segment { from, to: end }.is_crossed(way.from, to)
        };
        let line =
            Flight { position: way.from, velocity: to - way.from, acceleration: DVec2::ZERO };
        let meets_step =
            |region: Region| line.next_crossing(region, region.contains(way.from), 1.0).is_some();
        let steps = self.fields.iter().filter(|field| field.has_potential());
        let collides = ball.roles.collides && self.world.resource::<WorldSettings>().collisions;
        ball.roles.hits_walls && shapes.walls.bar(way.from, to - way.from, 0.0)
            || steps.filter_map(|field| field.region).any(meets_step)
            || collides
                && (self.near.iter().copied().any(meets_body)
                    || links.iter().filter(|link| link.solid).any(meets_link))
    }

    /// Under the steady forces and the fields alone.
    fn flight(&mut self, ball: &Ball, born: f64) -> (DVec2, DVec2) {
        let (settings, now) =
            (self.world.resource::<WorldSettings>(), self.world.resource::<Clock>().time);
        let gravity = if ball.roles.feels_gravity { settings.gravity } else { DVec2::ZERO };
        let parts = if self.fields.is_empty() { 1 } else { PARTS };
        let (h, &Ball { mut position, mut velocity, mass, radius, .. }) =
            ((now - born) / f64::from(parts), ball);
        for part in 0..parts {
            position += velocity * (h / 2.0);
            let (time, charge, spin) =
                (born + h * (f64::from(part) + 0.5), ball.poles.charge, ball.turning.spin);
            let (mut force, mut gyration) = (settings.wind + ball.force + mass * gravity, 0.0);
            for field in self.fields.iter().filter(|field| field.contains(position)) {
                let effect = field.effect(
                    TestBody { position, velocity, time, mass, charge, radius, spin },
                    &mut self.scratch,
                );
                (force, gyration) = (force + effect.force(), gyration + effect.gyration);
            }
            let half_turn = maths::direction(gyration * h / 2.0);
            velocity = half_turn.rotate(half_turn.rotate(velocity) + force * (h / mass));
            position += velocity * (h / 2.0);
        }
        (position, velocity)
    }
}
