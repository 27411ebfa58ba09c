//! A table seen from above: its cloth, its cushions and its pockets. [`cloth`] explains the cloth.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::cloth;
use crate::kernels::body::{Body, Motion};
use crate::kernels::impacts::Impact;
use crate::model::*;
use crate::physics::state::accumulators::Push;
use crate::physics::state::{
    Accumulators, Bodies, BodyShapes, PluginNeeds, Slot, StepTotals, Substep,
};
use crate::physics::{book_change, remove};

/// The table's working state during a step.
#[derive(Resource, Default)]
pub struct TableState {
    /// The roll of each of the `Bodies`.
    rolls: Vec<DVec2>,
    incidents: Vec<Incident>,
    potted: Vec<usize>,
}

pub fn is_laid(table: Res<Tabletop>) -> bool {
    table.is_laid()
}

pub fn declare_needs(table: Res<Tabletop>, mut needs: ResMut<PluginNeeds>) {
    *needs = PluginNeeds {
        impacts: table.is_laid().then(Vec::new),
        removes_balls: !table.pockets.is_empty(),
    };
}

pub fn gather_rolls(
    balls: Query<(&Slot, &Roll)>,
    table: Res<Tabletop>,
    mut state: ResMut<TableState>,
) {
    *state = TableState { rolls: vec![DVec2::ZERO; balls.iter().len()], ..default() };
    balls
        .iter()
        .filter(|_| table.cloth.is_some())
        .for_each(|(slot, roll)| state.rolls[slot.0 as usize] = roll.0);
}

/// The k of I = k m r², or zero for a ball that does not turn.
fn inertia_factor(body: &Body) -> f64 {
    let gyration_squared =
        if body.inverse_inertia > 0.0 { body.inverse_mass / body.inverse_inertia } else { 0.0 };
    gyration_squared / body.radius.powi(2)
}

/// The rotational energy of its roll and of its spin about the vertical.
fn spin_energy(body: &Body, roll: DVec2) -> f64 {
    inertia_factor(body) * (roll.length_squared() + (body.motion.spin * body.radius).powi(2))
        / (2.0 * body.inverse_mass)
}

/// Applies the cloth's friction as its mean force over the substep. The spins change at once.
pub fn apply_cloth_friction(
    (table, substep, shapes): (Res<Tabletop>, Res<Substep>, Res<BodyShapes>),
    (mut bodies, mut balls): (ResMut<Bodies>, ResMut<Accumulators>),
    (mut state, mut totals): (ResMut<TableState>, ResMut<StepTotals>),
) {
    let (Some(cloth), h) = (table.cloth, substep.rules.substep) else { return };
    let all = bodies.balls_mut().iter_mut().zip(&mut state.rolls).enumerate();
    for (slot, (body, roll)) in all.filter(|(_, (body, _))| body.is_movable()) {
        let (before, factor) = (spin_energy(body, *roll), inertia_factor(body));
        let Motion { mut velocity, spin } = body.motion;
        let next = if body.plate.is_some() || factor == 0.0 {
            // Static friction must also cancel what the other forces are about to add.
            velocity += balls[slot].force * (body.inverse_mass * h);
            let outline = shapes.plates.hull_of(body).map_or(&[][..], |hull| &hull.outline);
            cloth::slide(&cloth, body, outline, Motion { velocity, spin }, h)
        } else {
            let rim_speed = cloth::apply_spin_friction(&cloth, spin * body.radius, factor, h);
            let (velocity, rolled) = cloth::roll(&cloth, (velocity, *roll), factor, h);
            *roll = rolled;
            Motion { velocity, spin: rim_speed / body.radius }
        };
        body.motion.spin = next.spin;
        totals.work[Account::Friction] += spin_energy(body, *roll) - before;
        if next.velocity != velocity {
            let force = balls[slot].mass * (next.velocity - velocity) / h;
            balls.push_from_outside(Push {
                slot,
                force,
                source: Source::Friction,
                account: Account::Friction,
            });
        }
    }
}

/// Records the substep's impacts, and applies the cushions' friction to the balls that struck them.
pub fn grip_at_cushions(
    (table, bodies): (Res<Tabletop>, Res<Bodies>),
    mut needs: ResMut<PluginNeeds>,
    mut state: ResMut<TableState>,
    mut totals: ResMut<StepTotals>,
) {
    let TableState { rolls, incidents, .. } = &mut *state;
    for Impact { ball, other, normal } in
        needs.impacts.iter_mut().flat_map(|impacts| impacts.drain(..))
    {
        let (body, roll) = (&bodies.all[ball as usize], &mut rolls[ball as usize]);
        incidents.push(match other {
            Some(other) => Incident::Struck(Id(body.id), Id(bodies.all[other as usize].id)),
            None => Incident::Cushioned(Id(body.id)),
        });
        if other.is_none() && table.cloth.is_some() && body.is_movable() {
            let before = spin_energy(body, *roll);
            *roll = cloth::after_cushion(*roll, normal);
            totals.work[Account::Friction] += spin_energy(body, *roll) - before;
        }
    }
}

/// A ball that has come over a pocket stops there, and is taken away at the end of the step.
pub fn drop_into_pockets(
    table: Res<Tabletop>,
    (mut bodies, balls): (ResMut<Bodies>, Res<Accumulators>),
    (mut state, mut totals): (ResMut<TableState>, ResMut<StepTotals>),
) {
    for (slot, body) in
        bodies.balls_mut().iter_mut().enumerate().filter(|(_, body)| body.is_movable())
    {
        if table
            .pockets
            .iter()
            .any(|pocket| pocket.position.distance(body.position) < pocket.radius)
        {
            let (ball, roll) = (&balls[slot], std::mem::take(&mut state.rolls[slot]));
            totals.work[Account::Impacts] -=
                ball.mass * body.motion.velocity.length_squared() / 2.0 + spin_energy(body, roll);
            // For the rest of the step it is a tiny fixed body that collides with nothing.
            *body = Body {
                id: body.id,
                position: body.position,
                angle: body.angle,
                radius: 1e-9 * body.radius,
                ..default()
            };
            state.potted.push(slot);
        }
    }
}

pub fn scatter_table(
    mut balls: Query<(Entity, &Slot, &Id, &Appearance, &mut Roll)>,
    (mut state, mut incidents): (ResMut<TableState>, ResMut<Incidents>),
    mut commands: Commands,
) {
    incidents.0 = std::mem::take(&mut state.incidents);
    let mut potted = Vec::new();
    for (entity, slot, &id, appearance, mut roll) in &mut balls {
        roll.0 = state.rolls[slot.0 as usize];
        if let Some(order) = state.potted.iter().position(|&each| each == slot.0 as usize) {
            potted.push((order, Incident::Potted(id, appearance.name.clone()), entity));
        }
    }
    potted.sort_by_key(|each| each.0);
    let entities: Vec<Entity> = potted.iter().map(|each| each.2).collect();
    incidents.extend(potted.into_iter().map(|each| each.1));
    if !entities.is_empty() {
        // They have stopped, so what they take away, as down a drain, is their potential energy.
        let take = |world: &mut World| remove(world, entities);
        commands.queue(|world: &mut World| book_change(world, Account::Drains, take));
    }
}
