//! Copies the links' entities into a step, and the result back.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::solid_links::{SolidLink, SolidLinks};
use crate::kernels::joints::Joint;
use crate::kernels::joints::span::Pulley;
use crate::maths;
use crate::model::*;
use crate::physics::state::{Bodies, BodyShapes, BroadPhase, Links, Slot};

pub fn gather_links(
    entities: Query<(Entity, &Rank, &Link, &Tension)>,
    (mut bodies, mut shapes): (ResMut<Bodies>, ResMut<BodyShapes>),
    (mut links, mut broad_phase): (ResMut<Links>, ResMut<BroadPhase>),
) {
    let (Links { joints, entities: owners, ball_count, .. }, bodies) =
        (&mut *links, bodies.balls_mut());
    joints.clear();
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
        joints.push(Joint {
            id: link.id.0,
            kind: link.kind,
            ends: link.ends.map(|id| slots[&id.0]),
            pulley: pulley.map(|ball| Pulley {
                wheel: Circle { centre: ball.position, radius: ball.radius },
                wrap: link.wrap,
            }),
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
    *ball_count = 0;
    for end in joints.iter().flat_map(|joint| joint.ends) {
        let ball = &mut bodies[end as usize];
        *ball_count +=
            usize::from(!ball.is_hindered && ball.is_movable() && ball.support.contacts == 0);
        ball.is_hindered = true;
    }
    let reach = |joint: &Joint| joint.bodies(bodies).iter().map(|ball| ball.radius).sum::<f64>();
    let short = joints
        .iter()
        .filter(|joint| joint.kind == LinkKind::Rod && joint.length < 1.001 * reach(joint));
    let welded = short.map(|Joint { ends: [a, b], .. }| (*a.min(b), *a.max(b))).collect();
    broad_phase.is_current &= broad_phase.welded == welded;
    broad_phase.welded = welded;
    let solid = joints.iter().filter(|joint| joint.solid && joint.pulley.is_none());
    let solid = solid.map(|&Joint { id, ends, .. }| SolidLink { id, ends });
    shapes.links = SolidLinks::new(solid.collect(), bodies);
}

/// Also removes the links that broke.
pub fn scatter_links(
    mut links: ResMut<Links>,
    (bodies, solver): (Res<Bodies>, Res<SolverSettings>),
    mut states: Query<(&mut Link, &mut Tension)>,
    mut commands: Commands,
) {
    let Links { joints, entities, springs, .. } = &mut *links;
    springs.iter().for_each(|spring| spring.report(joints));
    for (joint, &entity) in joints.iter().zip(&*entities) {
        if joint.broken {
            commands.entity(entity).despawn();
        } else if let Ok((mut link, mut tension)) = states.get_mut(entity) {
            if let Some(pulley) = joint.pulley {
                let ends = joint.bodies(&bodies.all).map(|ball| ball.position);
                link.wrap = maths::storable(pulley.wrap_at(ends));
            }
            *tension = Tension { mean: joint.impulse / solver.step, ..joint.tension };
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
