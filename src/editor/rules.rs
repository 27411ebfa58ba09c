//! An edit meets the same rules as a file.

use bevy::prelude::*;

use super::{Edit, Rework, items};
use crate::model::Counters;
use crate::model::*;
use crate::scene::{Ball, Directory, InputError, Scene, validate};
use crate::text::text;

impl Edit {
    /// Gives new things their ids, and checks every rule.
    pub(super) fn prepare(&mut self, world: &mut World) -> Result<(), InputError> {
        let next = *world.get_resource_or_init::<Counters>();
        match self {
            Self::AddBalls(balls) => prepare_balls(world, balls, next),
            Self::AddNet(net) => {
                prepare_balls(world, &mut net.balls, next)?;
                if net.links.iter().any(|link| !link.is_central()) {
                    let mut scene = Scene::capture(world);
                    scene.links.extend(net.links.iter().cloned());
                    validate::joint_counts(&scene)
                        .map_err(|cause| InputError::new("link", cause))?;
                }
                let count = world.query::<&Link>().iter(world).len() + net.links.len();
                validate::link_count(count).map_err(|cause| InputError::new("link", cause))?;
                net.links.iter_mut().zip(next.link..).try_for_each(|(link, id)| {
                    link.id = Id(id);
                    check_link(world, link, &net.balls)
                })
            }
            Self::AddWall(wall) => {
                let points: usize =
                    world.query::<&Outline>().iter(world).map(|line| line.points.len()).sum();
                wall.id = Some(Id(next.wall));
                let own =
                    validate::edited_wall(wall, world.resource(), world.resource::<Clock>().time)?;
                validate::wall_point_count(points + own)
                    .map_err(|cause| InputError::new("wall", cause))
            }
            Self::Ball(ball) => {
                check_ball(world, ball)?;
                if !drags_links(world, ball) {
                    return Ok(());
                }
                let part = Scene { balls: vec![ball.clone()], ..default() };
                self.become_replacement(world, part)
            }
            Self::Link(link) => {
                check_link(world, link, &[])?;
                let is_resized =
                    items::link(world, link.id).is_some_and(|old| old.length != link.length);
                if !is_resized || !link.kind.is_inextensible() {
                    return Ok(());
                }
                let part = Scene { links: vec![link.clone()], ..default() };
                self.become_replacement(world, part)
            }
            Self::Wall(wall) => {
                validate::edited_wall(wall, world.resource(), world.resource::<Clock>().time)
                    .map(drop)
            }
            Self::World(settings) => validate::section("world", settings),
            Self::Arena(Some(arena)) => validate::section("arena", arena),
            Self::Solver(settings) => validate::section("solver", settings),
            Self::View(settings) => validate::section("view", settings),
            Self::About(about) => validate::section("scene", about),
            Self::Game(game) => validate::section("game", game),
            Self::Lab(lab) => validate::edited_lab(lab, world.resource()),
            Self::AddWater(particles) => {
                let count = world.query::<&Parcel>().iter(world).len() + particles.len();
                validate::particle_count(count as u64)
                    .map_err(|cause| InputError::new("water", cause))?;
                particles.iter_mut().zip(next.ball..).try_for_each(|(particle, id)| {
                    particle.id = Some(Id(id));
                    validate::section("particle", particle)
                })
            }
            Self::Rework(rework) => {
                *self = Self::Reworked(rework.clone(), Box::new(rework.try_on(world)?));
                Ok(())
            }
            Self::Remove(_) | Self::Arena(None) | Self::Reworked(..) => Ok(()),
            Self::Grab(_) | Self::Steer(..) | Self::Stir(_) | Self::Drive(_) => Ok(()),
        }
    }

    fn become_replacement(&mut self, world: &mut World, part: Scene) -> Result<(), InputError> {
        *self = Self::Rework(Rework::Replace(Box::new(part)));
        self.prepare(world)
    }
}

fn prepare_balls(world: &mut World, balls: &mut [Ball], next: Counters) -> Result<(), InputError> {
    let count = world.query::<&Radius>().iter(world).len() + balls.len();
    validate::ball_count(count as u64).map_err(|cause| InputError::new("ball", cause))?;
    balls.iter_mut().zip(next.ball..).try_for_each(|(ball, id)| {
        ball.id = Some(Id(id));
        check_ball(world, ball)
    })
}

fn check_ball(world: &World, ball: &mut Ball) -> Result<(), InputError> {
    validate::edited_body(
        ball,
        (world.resource::<Enclosure>().as_ref(), world.resource()),
        world.resource::<Clock>().time,
    )
}

/// Whether a ball is put elsewhere, and its rods, strings and joints must follow. A pin that is carried while
/// time runs pulls on them by itself.
fn drags_links(world: &mut World, ball: &Ball) -> bool {
    let Some(id) = ball.id.filter(|_| world.resource::<Playback>().paused || !ball.roles.pinned)
    else {
        return false;
    };
    let holds = |link: &Link| link.kind != LinkKind::Spring && link.bodies().any(|each| each == id);
    world.query::<&Link>().iter(world).any(holds)
        && items::ball(world, id).is_some_and(|old| old.place() != ball.place())
}

/// Its balls are in the world or among the `new` ones, whose ids run on from the first.
fn check_link(world: &mut World, link: &mut Link, new: &[Ball]) -> Result<(), InputError> {
    let table = link.kind.name();
    let first = new.first().and_then(|ball| ball.id).unwrap_or(Id(u32::MAX));
    let mut held = Scene { clock: *world.resource(), ..default() };
    for id in link.bodies() {
        let among_new = id.0.checked_sub(first.0).and_then(|index| new.get(index as usize));
        match among_new.cloned().or_else(|| items::ball(world, id)) {
            Some(ball) => held.balls.push(ball),
            None => held.bottles.push(
                items::bottle(world, id)
                    .ok_or_else(|| InputError::new(table, text!("link-no-id", id = id.0)))?,
            ),
        }
    }
    validate::section(table, link)?;
    let bodies = Directory::of(&held);
    validate::link(link, bodies.ends(link), &bodies.wheels(link))
        .map_err(|refusal| validate::refused(table, refusal))
}
