//! Copies the links' entities into a step, and the result back.

use std::collections::BTreeSet;

use bevy::math::DVec3;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::collision::solid_links::{SolidLink, SolidLinks};
use crate::kernels::graph::Graph;
use crate::kernels::joints::articulations::Articulations;
use crate::kernels::joints::equations::{Connection, GROUND, Wheel, places};
use crate::kernels::joints::{Joint, route};
use crate::kernels::parallel;
use crate::model::*;
use crate::physics::state::{Bodies, BodyShapes, BroadPhase, Links, StepTotals};

pub fn gather_links(
    entities: Query<(Entity, &Rank, &Link, &Tension)>,
    (throttle, water): (Res<Throttle>, Query<(), With<Parcel>>),
    (mut bodies, mut shapes): (ResMut<Bodies>, ResMut<BodyShapes>),
    (mut links, mut broad_phase): (ResMut<Links>, ResMut<BroadPhase>),
) {
    let linked = (0..bodies.ball_count)
        .chain(bodies.first_bottle()..bodies.all.len())
        .take_while(|_| !entities.is_empty());
    let slots: HashMap<Id, u32> = linked
        .map(|slot| (Id(bodies.all[slot].id), slot as u32))
        .chain([(Id::WORLD, GROUND)])
        .collect();
    let mut ranked: Vec<_> = entities.iter().collect();
    ranked.sort_by_key(|link| link.1);
    let mut joints = std::mem::take(&mut links.joints);
    parallel::fill(&mut joints, ranked.len(), |index| {
        joint(ranked[index].2, *ranked[index].3, &slots)
    });
    let (mut is_articulated, mut joined) = (Vec::with_capacity(ranked.len()), BTreeSet::new());
    links.ball_count = 0;
    for (joint, (_, _, link, _)) in joints.iter().zip(&ranked) {
        let ([a, b], is_central) = (joint.ends, link.is_central());
        for slot in [a, b].into_iter().chain(link.pulleys.iter().map(|pulley| slots[&pulley.ball]))
        {
            if let Some(ball) = bodies.balls_mut().get_mut(slot as usize) {
                links.ball_count += usize::from(
                    !ball.is_hindered && ball.is_movable() && ball.support.contacts == 0,
                );
                ball.is_hindered = true;
            }
        }
        let are_inside = |[a, b]: [&Body; 2]| {
            a.is_ball() && b.is_ball() && joint.length < 1.001 * (a.radius + b.radius)
        };
        if joint.kind.is_joint()
            || joint.kind == LinkKind::Rod && is_central && are_inside(joint.bodies(&bodies.all))
        {
            joined.insert((a.min(b), a.max(b)));
        }
        is_articulated.push(!is_central || a.max(b) as usize >= bodies.ball_count);
    }
    broad_phase.is_current &= broad_phase.joined == joined;
    broad_phase.joined = joined;
    let solid = joints
        .iter()
        .filter(|joint| joint.solid)
        .map(|&Joint { id, ends, .. }| SolidLink { id, ends });
    shapes.links = SolidLinks::new(solid.collect(), bodies.balls(), !water.is_empty());

    let (mut connections, mut owners) = (Vec::new(), Vec::new());
    if is_articulated.contains(&true) {
        take_in_rods(&mut is_articulated, &joints, &bodies.all);
        for index in (0..joints.len()).filter(|&index| is_articulated[index]) {
            connections.push(connection(
                (ranked[index].2, &joints[index]),
                &slots,
                &bodies.all,
                *throttle,
            ));
            owners.push(ranked[index].0);
        }
        let mut flags = is_articulated.iter();
        joints.retain(|_| flags.next() == Some(&false));
    }
    let central = ranked
        .iter()
        .zip(is_articulated)
        .filter(|(_, is_articulated)| !is_articulated)
        .map(|(link, _)| link.0);
    (links.entities, links.joints) = (central.chain(owners).collect(), joints);
    links.constraints.articulations = Articulations::new(connections, &bodies.all);
}

fn joint(link: &Link, tension: Tension, slots: &HashMap<Id, u32>) -> Joint {
    let (force, is_spring) =
        (link.breaking_force.unwrap_or(f64::INFINITY), link.kind == LinkKind::Spring);
    let by_strain = link.breaking_strain.map_or(f64::INFINITY, |strain| link.length * strain);
    Joint {
        id: link.id.0,
        kind: link.kind,
        ends: [slots[&link.ends[0]], slots[&link.ends[1]]],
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
    }
}

/// The links that turn a body or hold a bottle are `chosen` for the articulations. So are any rods that pass
/// a blow on to those.
fn take_in_rods(chosen: &mut [bool], joints: &[Joint], bodies: &[Body]) {
    let movable = |joint: &Joint| {
        joint.ends.into_iter().filter(|&end| bodies.get(end as usize).is_some_and(Body::is_movable))
    };
    let rods =
        joints.iter().filter(|joint| joint.kind == LinkKind::Rod && movable(joint).count() == 2);
    let components = Graph::new(bodies.len(), rods.map(|rod| (0, rod.ends))).components();
    let ends = joints
        .iter()
        .zip(&*chosen)
        .filter(|(_, chosen)| **chosen)
        .flat_map(|(joint, _)| movable(joint));
    let held: HashSet<u32> = ends.map(|end| components[end as usize]).collect();
    let is_held = |joint: &Joint| {
        joint.kind == LinkKind::Rod
            && movable(joint).any(|end| held.contains(&components[end as usize]))
    };
    if joints.iter().filter(|joint| is_held(joint)).count() <= limits::JOINTS {
        chosen.iter_mut().zip(joints).for_each(|(chosen, joint)| *chosen |= is_held(joint));
    }
}

fn connection(
    (link, &joint): (&Link, &Joint),
    slots: &HashMap<Id, u32>,
    bodies: &[Body],
    throttle: Throttle,
) -> Connection {
    let wheel = |pulley: &Pulley| {
        let (body, wheel) = (slots[&pulley.ball], &bodies[slots[&pulley.ball] as usize]);
        Wheel { body, radius: wheel.radius, wrap: pulley.wrap, grips: wheel.inverse_inertia > 0.0 }
    };
    let mut settings = link.settings();
    if settings.arrow_keys {
        settings.speed =
            settings.speed.filter(|_| throttle.0 != 0.0).map(|speed| speed * throttle.0);
    }
    let radii =
        joint.ends.iter().filter_map(|&end| bodies.get(end as usize)).map(|body| body.radius);
    Connection {
        link: joint,
        anchors: link.anchors,
        settings,
        wheels: link.pulleys.iter().map(wheel).collect(),
        size: radii.fold(link.length, f64::max),
        impulse: DVec3::ZERO,
        threading: default(),
        opening: default(),
    }
}

/// Also removes the links that broke.
pub fn scatter_links(
    mut links: ResMut<Links>,
    (bodies, solver): (Res<Bodies>, Res<SolverSettings>),
    mut states: Query<(&mut Link, &mut Tension)>,
    mut totals: ResMut<StepTotals>,
    mut commands: Commands,
) {
    let Links { joints, entities, springs, constraints, .. } = &mut *links;
    totals.work += springs.report(joints, &bodies.all);
    let connections = constraints
        .articulations
        .connections()
        .map(|connection| (&connection.link, Some(connection)));
    for ((joint, connection), &entity) in
        joints.iter().map(|joint| (joint, None)).chain(connections).zip(&*entities)
    {
        if joint.broken {
            commands.entity(entity).despawn();
        } else if let Ok((mut link, mut tension)) = states.get_mut(entity) {
            if let Some(connection) = connection.filter(|connection| !connection.wheels.is_empty())
            {
                let mut stops = connection.stops(&places(&bodies.all, None));
                route::rewind(&mut stops);
                link.pulleys
                    .iter_mut()
                    .zip(&stops[1..])
                    .for_each(|(pulley, stop)| pulley.wrap = stop.wrap);
            }
            let reaction =
                connection.map_or(DVec3::ZERO, |connection| connection.impulse / solver.step);
            *tension = Tension { mean: joint.impulse / solver.step, reaction, ..joint.tension };
        }
    }
}
