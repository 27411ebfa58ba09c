//! Copies the links' entities into a step, and the result back.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::workspace::{Bodies, Links, Slot};
use crate::kernels::grid::Circle;
use crate::kernels::links::Bond;
use crate::kernels::links::solid::Solids;
use crate::model::*;

pub fn gather_links(
    entities: Query<(Entity, &Rank, &Link, &Tension)>,
    bodies: Res<Bodies>,
    mut links: ResMut<Links>,
) {
    let Links { bonds, entities: owners, solids, .. } = &mut *links;
    bonds.clear();
    owners.clear();
    let linked = if entities.is_empty() { &[] } else { &bodies[..] };
    let slots: HashMap<u32, u32> = linked.iter().map(|body| body.id).zip(0..).collect();
    let mut ranked: Vec<_> = entities.iter().collect();
    ranked.sort_by_key(|link| link.1);
    for (entity, _, link, &tension) in ranked {
        let pulley = link.pulley.map(|id| &bodies[slots[&id.0] as usize]);
        let (force, is_spring) =
            (link.breaking_force.unwrap_or(f64::INFINITY), link.kind == LinkKind::Spring);
        let by_strain = link.breaking_strain.map_or(f64::INFINITY, |strain| link.length * strain);
        owners.push(entity);
        bonds.push(Bond {
            id: link.id.0,
            kind: link.kind,
            ends: link.ends.map(|id| slots[&id.0]),
            pulley: pulley.map(|ball| Circle { centre: ball.position, radius: ball.radius }),
            length: link.length,
            stiffness: link.stiffness,
            damping: link.damping,
            solid: link.solid,
            longest: if is_spring {
                link.length + by_strain.min(force / link.stiffness)
            } else {
                f64::INFINITY
            },
            strongest: if is_spring { f64::INFINITY } else { force },
            broken: false,
            tension,
            impulse: 0.0,
        });
    }
    *solids = Solids::new(bonds, &bodies);
}

/// Also removes the links that broke.
pub fn scatter_links(
    mut links: ResMut<Links>,
    solver: Res<SolverSettings>,
    mut tensions: Query<&mut Tension>,
    mut commands: Commands,
) {
    let Links { bonds, entities, springs, .. } = &mut *links;
    springs.iter().for_each(|spring| spring.report(bonds));
    for (bond, &entity) in bonds.iter().zip(&*entities) {
        if bond.broken {
            commands.entity(entity).despawn();
        } else if let Ok(mut tension) = tensions.get_mut(entity) {
            *tension = Tension { mean: bond.impulse / solver.step, ..bond.tension };
        }
    }
}

/// A link goes when one of its balls has.
pub fn drop_loose_links(
    links: Query<(Entity, &Link)>,
    balls: Query<&Id, With<Slot>>,
    mut commands: Commands,
) {
    if links.is_empty() {
        return;
    }
    let present: HashSet<Id> = balls.iter().copied().collect();
    for (entity, _) in
        links.iter().filter(|(_, link)| link.balls().any(|id| !present.contains(&id)))
    {
        commands.entity(entity).despawn();
    }
}
