//! Taps and drains. They add and take away water between steps, and the ledger books the energy that goes with it.

use bevy::prelude::*;

use crate::kernels::geometry::{Region, Segment};
use crate::model::*;
use crate::physics::removal::remove;
use crate::physics::state::{BodyShapes, Compromise, SolverMemory};
use crate::physics::totals::book_change;

/// The particles across a tap's jet, if it has no spacing and there is no water to take after.
pub const USUAL_ACROSS: f64 = 6.0;

pub fn is_laid(lab: Option<Res<Lab>>) -> bool {
    lab.is_some_and(|lab| {
        lab.apparatus().any(|each| matches!(each.kind, InstrumentKind::Tap | InstrumentKind::Drain))
    })
}

type Drained<'a> = (Entity, &'a Rank, &'a Position, &'a PreviousPose);

pub fn empty_drains(
    lab: Res<Lab>,
    water: Query<Drained, With<Parcel>>,
    bodies: Query<(Drained, &Roles, Option<&Build>), With<Radius>>,
    mut commands: Commands,
) {
    let drains = lab.of_kind(InstrumentKind::Drain);
    let drains: Vec<Region> =
        drains.map(|drain| Region::between(drain.position, drain.to)).collect();
    // A fast drop may have gone in and out again within the step.
    let has_entered = |&(_, _, now, before): &Drained| {
        let way = Region::between(before.position, now.0);
        drains.iter().filter(|drain| drain.meets(&way)).any(|drain| {
            drain.contains(now.0)
                || Segment::along(&drain.outline())
                    .any(|side| side.is_crossed(before.position, now.0))
        })
    };
    let balls = bodies.iter().filter_map(|(ball, roles, build)| {
        (roles.is_movable(build) && BodyKind::of(build) == BodyKind::Ball).then_some(ball)
    });
    let entered = water.iter().chain(balls).filter(has_entered);
    let mut taken: Vec<_> = entered.map(|(entity, rank, ..)| (*rank, entity)).collect();
    if !taken.is_empty() {
        taken.sort_by_key(|each| each.0);
        let drain = |world: &mut World| remove(world, taken.into_iter().map(|each| each.1));
        commands.queue(|world: &mut World| book_change(world, Account::Drains, drain));
    }
}

type Numbered<'a> = AnyOf<(&'a Id, &'a Bottle)>;

/// A tap lets out a row of particles each time that its jet has moved by their spacing. The rows of the step that has
/// just ended are put where they have fallen to since.
pub fn run_taps(
    (lab, world, solver, clock): (Res<Lab>, Res<WorldSettings>, Res<SolverSettings>, Res<Clock>),
    (water, ids): (Query<(&Position, &Parcel)>, Query<Numbered>),
    (shapes, arena): (Res<BodyShapes>, Res<Enclosure>),
    (mut ledger, mut memory, mut counters): (
        ResMut<Ledger>,
        ResMut<SolverMemory>,
        ResMut<Counters>,
    ),
    mut commands: Commands,
) {
    let (coarsest, mut count) =
        (water.iter().map(|each| each.1.gap()).reduce(f64::max), water.iter().len());
    let (mut next_id, mut poured) = (next_body_id(ids.iter()), Vec::new());
    for tap in lab.of_kind(InstrumentKind::Tap) {
        let Jet { width, velocity, spacing, until } = tap.jet;
        let across =
            spacing.or(coarsest).map_or(USUAL_ACROSS, |spacing| (width / spacing).round().max(1.0));
        let (gap, sideways) = (width / across, velocity.normalize_or_zero().perp());
        let rows_by = |time: f64| {
            (time.min(until.unwrap_or(f64::INFINITY)) * velocity.length() / gap + 0.5 + 1e-6)
                .floor()
        };
        let (first, rows) = (
            rows_by(clock.time - solver.step),
            rows_by(clock.time) - rows_by(clock.time - solver.step),
        );
        let has_room = count as f64 + rows * across <= limits::PARTICLES as f64
            && f64::from(next_id) + rows * across < limits::LARGEST_ID.into();
        memory.compromises.note_if(!has_room, Compromise::TapStopped);
        // Under water it must also push its way in. The method passes that work on as it parts the particles.
        let around = water.iter().filter(|each| each.0.distance(tap.position) < 2.0 * each.1.gap());
        let pressure = around.map(|each| each.1.pressure).fold(0.0, f64::max);
        for row in (0..rows as u32).take_while(|_| has_room) {
            let age = clock.time - (first + f64::from(row) + 0.5) * gap / velocity.length();
            let way = (velocity + world.gravity * (age / 2.0)) * age;
            for column in 0..across as u32 {
                let mouth =
                    tap.position + sideways * gap * (f64::from(column) - (across - 1.0) / 2.0);
                let position = if shapes.walls.bar(mouth, way, 0.0) { mouth } else { mouth + way };
                let (velocity, parcel) = (
                    velocity + world.gravity * age,
                    Parcel { area: gap * gap, layer: 1.0, ..default() },
                );
                let is_sound = position.abs().max(velocity.abs()).max_element() <= limits::LARGEST
                    && (limits::SMALLEST..=limits::LARGEST).contains(&parcel.area);
                if is_sound && arena.is_none_or(|arena| arena.contains(position)) {
                    let pumping = pressure * parcel.area * world.thickness;
                    ledger.work[Account::Taps] += pumping;
                    ledger.work[Account::Numerical] -= pumping;
                    poured.push(parcel.components(
                        Id(next_id),
                        [position, velocity],
                        world.thickness,
                        &mut counters,
                    ));
                    (next_id, count) = (next_id + 1, count + 1);
                }
            }
        }
    }
    if !poured.is_empty() {
        let pour = |world: &mut World| _ = world.spawn_batch(poured);
        commands.queue(|world: &mut World| book_change(world, Account::Taps, pour));
    }
}
