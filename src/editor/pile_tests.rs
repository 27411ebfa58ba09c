//! Large piles, which are solved by a way of their own.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::editor::{self, Edit, document, timeline};
use crate::model::*;
use crate::physics::{self, ForceParts, Slot, SolverMemory, Totals};
use crate::scene::Scene;
use crate::testing::{scene_of, take_steps, world_of};

/// Several blocks of balls, about 25 deep.
const HEAP: &str = "world = { restitution = 0.2, friction = 0.3 }
arena.size = [100, 26]
scatter = [{ count = 4500, radius = 0.2, max_radius = 0.3, speed = 1 }]\n";

/// In a world that can be edited.
fn settled() -> World {
    let mut app = App::empty();
    app.add_plugins((crate::simulation::plugin, editor::plugin));
    let mut world = std::mem::take(app.world_mut());
    document::open(&mut world, scene_of(HEAP), document::Origin::default());
    take_steps(&mut world, 420);
    while !world.resource::<SolverMemory>().keeps_pairs() && world.resource::<Clock>().time < 9.0 {
        take_steps(&mut world, 1);
    }
    assert!(physics::packed_pairs(&world) > 7000 && world.resource::<SolverMemory>().keeps_pairs());
    world
}

/// In radii.
fn deepest_overlap(world: &mut World) -> f64 {
    let balls = Scene::capture(world).balls;
    let pairs = (0..balls.len())
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .map(|(a, b)| (&balls[a], &balls[b]));
    pairs
        .map(|(a, b)| {
            (a.radius + b.radius - a.position.distance(b.position)) / a.radius.min(b.radius)
        })
        .fold(0.0, f64::max)
}

#[test]
fn a_large_pile_comes_to_rest_with_its_books_in_order() {
    let mut world = settled();
    let (totals, ledger) = (Totals::of(&mut world), *world.resource::<Ledger>());
    assert!((2.0 * totals.kinetic / totals.mass).sqrt() < 0.03);
    assert!(deepest_overlap(&mut world) < 0.1);
    let lost = ledger.opening - totals.energy();
    assert!(ledger.error(totals.energy()).abs() < 1e-6 * lost);
    // Solved pair by pair in f64, with no pile, friction takes 30% of it.
    assert!((0.25..0.35).contains(&(ledger.entry(Account::Friction) / lost)));

    // Each ball's force is m Δv / Δt, and is the sum of its parts.
    let before: Vec<DVec2> =
        world.query::<&Velocity>().iter(&world).map(|velocity| velocity.0).collect();
    take_steps(&mut world, 1);
    assert!(
        (world.resource::<Ledger>().entry(Account::Friction) - ledger.entry(Account::Friction))
            .abs()
            < 1.0,
        "nothing rubs at rest"
    );
    let balls: Vec<_> = world
        .query::<(&Velocity, &Mass, &MeanForce, &Slot)>()
        .iter(&world)
        .map(|(v, m, f, slot)| (v.0, m.0, f.0, *slot))
        .collect();
    let mut support = 0.0;
    for ((velocity, mass, force, slot), before) in balls.into_iter().zip(before) {
        assert!(force.distance(mass * (velocity - before) * 60.0) < 1e-9);
        let parts = ForceParts::read(&mut world, slot);
        support += parts[Source::Contact].y + parts[Source::Friction].y;
    }
    assert!((support / (9.81 * totals.mass) - 1.0).abs() < 0.02, "{support}");
}

#[test]
fn a_pile_that_flies_as_a_whole_keeps_its_momentum() {
    let mut world = world_of(
        "world = { gravity = [0, 0], restitution = 0.1, friction = 0.3 }
        scatter = [{ count = 2500, from = [-22, -22], to = [22, 22], velocity = [0, 300], speed = 1, force = [1, 0] }]",
    );
    // Their own forces squeeze them together from two sides, and add up to nothing.
    let mut balls = world.query::<(&Position, &mut OwnForce)>();
    let mut sides: Vec<_> = balls.iter_mut(&mut world).collect();
    sides.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    sides
        .iter_mut()
        .enumerate()
        .for_each(|(order, ball)| ball.1.x = if order < 1250 { 5.0 } else { -5.0 });
    let mut most_packed = 0;
    let start = Totals::of(&mut world).momentum;
    for _ in 0..240 {
        take_steps(&mut world, 1);
        most_packed = most_packed.max(physics::packed_pairs(&world));
    }
    assert!(most_packed > 2500, "{most_packed}");
    assert!(Totals::of(&mut world).momentum.distance(start) < 1e-12 * start.length());
}

#[test]
fn a_calm_pile_repeats_exactly_from_a_snapshot() {
    let mut world = settled();
    // After this the entities no longer lie in the scene's order, as they do in a copy.
    editor::edit(&mut world, Edit::Remove(vec![Item::Ball(Id(7))]));
    take_steps(&mut world, 2);
    assert!(world.resource::<SolverMemory>().keeps_pairs());
    let mut copy = timeline::copy(&mut world);
    take_steps(&mut world, 20);
    take_steps(&mut copy, 20);
    assert!(Scene::capture(&mut copy).balls == Scene::capture(&mut world).balls);
}

#[test]
fn a_calm_pile_answers_an_edit_and_a_bullet() {
    let mut world = settled();
    let height = Totals::of(&mut world).centre().y;
    let arena = world
        .resource::<Enclosure>()
        .0
        .map(|arena| Arena { size: DVec2::new(130.0, 26.0), ..arena });
    editor::edit(&mut world, Edit::Arena(arena));
    take_steps(&mut world, 120);
    let rightmost = world.query::<&Position>().iter(&world).map(|at| at.x).fold(0.0, f64::max);
    assert!(
        rightmost > 104.0 && Totals::of(&mut world).centre().y < height - 0.05,
        "it pours out where the wall was"
    );

    let mut world = settled();
    let bullet = editor::ball(&mut world, Id(0)).unwrap();
    let (position, velocity) = (DVec2::new(50.0, 20.0), DVec2::new(30.0, -400.0));
    editor::edit(
        &mut world,
        Edit::Ball(crate::scene::Ball { position, velocity, mass: 20.0, ..bullet }),
    );
    let mut energy = Totals::of(&mut world).energy();
    for _ in 0..60 {
        take_steps(&mut world, 1);
        let next = Totals::of(&mut world).energy();
        assert!(next < energy * 1.002, "{next} after {energy}");
        energy = next;
    }
    let size = world.resource::<Enclosure>().0.unwrap().size;
    assert!(
        world
            .query::<&Position>()
            .iter(&world)
            .all(|at| at.cmpgt(DVec2::ZERO).all() && at.cmplt(size).all())
    );
    assert!(physics::packed_pairs(&world) > 0 && deepest_overlap(&mut world) < 0.3);
}

#[test]
fn a_calm_pile_goes_on_after_a_step_that_failed() {
    let mut world = settled();
    editor::edit(&mut world, Edit::Remove(vec![Item::Ball(Id(7))]));
    let ball = editor::ball(&mut world, Id(0)).unwrap();
    editor::edit(
        &mut world,
        Edit::Ball(crate::scene::Ball { force: DVec2::X * 1e60, mass: 1e-10, ..ball.clone() }),
    );
    assert!(physics::step(&mut world).is_err());
    editor::edit(&mut world, Edit::Ball(ball));
    take_steps(&mut world, 10);
    assert!(deepest_overlap(&mut world) < 0.1);
}

#[test]
fn a_pile_gives_the_same_bytes_on_any_number_of_cores() {
    let [one, three] = [1, 3].map(|threads| {
        let (pool, mut world) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), world_of(HEAP));
        pool.install(|| take_steps(&mut world, 300));
        assert!(physics::packed_pairs(&world) > 7000);
        Scene::capture(&mut world).balls
    });
    assert!(one == three);
}

/// Boxes, triangles, L shapes and balls by turns, 20 deep, in more than one block.
fn mixed_heap() -> String {
    let mut text =
        "world = { restitution = 0.1, friction = 0.5 }\narena.size = [144, 20]\n".to_owned();
    for body in 0..3200 {
        let at = 0.9 * (DVec2::new((body % 160).into(), (body / 160).into()) + 0.5);
        let shape = match (body + body / 160) % 5 {
            0 => "[[ball]]\nradius = 0.25",
            1 => "[[polygon]]\npoints = [[-0.3, -0.2], [0.3, -0.2], [0, 0.35]]",
            2 => {
                "[[polygon]]\npoints = [[-0.3, -0.3], [0.3, -0.3], [0.3, 0], [0, 0], [0, 0.3], [-0.3, 0.3]]"
            }
            _ => "[[box]]\nsize = [0.55, 0.4]",
        };
        text += &format!("{shape}\nposition = {at}\nangle = {}\n", body * body % 359);
    }
    text
}

/// Between boxes, in m, by the separating axis theorem.
fn deepest_overlap_of_boxes(world: &mut World) -> f64 {
    let balls = Scene::capture(world).balls;
    let boxes = balls.iter().filter(|body| body.kind() == BodyKind::Box).map(|body| {
        let along = DVec2::from_angle(body.turning.angle);
        (body.position, [along * 0.275, along.perp() * 0.2])
    });
    let boxes: Vec<_> = boxes.collect();
    let overlap = |(a, b): (usize, usize)| {
        let (offset, arms) = (boxes[b].0 - boxes[a].0, [boxes[a].1, boxes[b].1].concat());
        let along = |axis: DVec2| {
            arms.iter().map(|arm| arm.dot(axis).abs()).sum::<f64>() - offset.dot(axis).abs()
        };
        arms.iter().map(|arm| along(arm.normalize())).fold(f64::INFINITY, f64::min)
    };
    (0..boxes.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(overlap).fold(0.0, f64::max)
}

#[test]
fn a_large_pile_of_every_shape_comes_to_rest_and_repeats_on_any_number_of_cores() {
    let mut app = App::empty();
    app.add_plugins((crate::simulation::plugin, editor::plugin));
    let mut world = std::mem::take(app.world_mut());
    document::open(&mut world, scene_of(&mixed_heap()), document::Origin::default());
    take_steps(&mut world, 420);
    assert!(physics::packed_pairs(&world) > 15_000);
    let (totals, ledger) = (Totals::of(&mut world), *world.resource::<Ledger>());
    assert!((2.0 * totals.kinetic / totals.mass).sqrt() < 0.05);
    // That is a tenth of a box's size, as for balls.
    assert!(deepest_overlap_of_boxes(&mut world) < 0.023);
    assert!(ledger.error(totals.energy()).abs() < 1e-6 * (ledger.opening - totals.energy()));

    let mut copy = timeline::copy(&mut world);
    let mut kept = 0;
    for _ in 0..20 {
        take_steps(&mut world, 1);
        kept += usize::from(world.resource::<SolverMemory>().keeps_pairs());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    pool.install(|| take_steps(&mut copy, 20));
    assert!(kept > 10 && Scene::capture(&mut copy).balls == Scene::capture(&mut world).balls);

    // A calm pile keeps its pairs, which must not outlast the parts that they were listed for.
    let mut balls = Scene::capture(&mut world).balls.into_iter();
    let mut changed =
        balls.find(|body| body.kind() == BodyKind::Polygon && body.radius > 0.42).unwrap();
    changed.build.plate = Some(Plate::Box(DVec2::new(0.6, 0.8) * 2.0 * changed.radius));
    editor::edit(&mut world, Edit::Ball(changed));
    take_steps(&mut world, 30);
    let totals = Totals::of(&mut world);
    assert!((2.0 * totals.kinetic / totals.mass).sqrt() < 0.1);
}
