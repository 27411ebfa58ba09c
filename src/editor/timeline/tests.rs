use bevy::math::{DVec2, DVec3};

use super::*;
use crate::editor::{self, Edit, document};
use crate::measure::Axes;
use crate::model::*;
use crate::physics::Totals;
use crate::scene::{Ball, Scene};
use crate::testing::scene_of;

/// A pile, a rope, a spring, attraction, and a bottle of water.
const BUSY: &str = "[world]\nrestitution = 0.5\nattraction = 0.01\n[arena]\nsize = [6, 5]\n[[scatter]]\ncount = 40\nspeed = 3\nradius = 0.15\nto = [3, 5]\nfrom = [0, 0]\n\
    [[rope]]\npoints = [[1, 4.8], [2.5, 4.8]]\nlinks = 6\n[[spring]]\nbetween = [20, 21]\nstiffness = 30\ndamping = 1\n\
    [[bottle]]\nid = 900\nposition = [4.5, 2]\nsize = [1, 1.5]\nfill = 0.4\nparticles = 150\ntilt = [[0, 0], [1, 20]]";

fn opened(scene: &str) -> World {
    let mut app = App::empty();
    app.add_plugins((crate::simulation::plugin, editor::plugin));
    let mut world = std::mem::take(app.world_mut());
    document::open(&mut world, scene_of(scene), document::Origin::default());
    world.resource_mut::<Recording>().want(&[Axes::KINETIC].into(), false);
    world
}

fn go_to(world: &mut World, step: usize) {
    rewind(world, step as f64 / 60.0);
    pursue(world, || true);
}

fn play(world: &mut World, steps: usize) {
    history::remember_start(world);
    (0..steps).for_each(|_| advance(world).unwrap());
}

fn kick(world: &mut World, velocity: DVec2) {
    let ball = editor::ball(world, Id(15)).unwrap();
    world.resource_mut::<history::History>().begin_gesture();
    assert!(editor::edit(world, Edit::Ball(Ball { velocity, ..ball })));
}

/// The scene at each step of a run in which the user grabs, tilts, stirs and edits.
fn meddle(world: &mut World, steps: usize) -> Vec<Scene> {
    let step = |step: usize| {
        let place = DVec2::new(1.0 + step as f64 / 100.0, 3.0);
        match step {
            20..35 => drop(editor::edit(
                world,
                Edit::Grab(Grip { ball: Id(12), anchor: DVec2::ZERO, target: place, reach: 1.0 }),
            )),
            35 => world.insert_resource(Hand(None)),
            41 => drop(editor::edit(world, Edit::Steer(Id(900), DVec3::new(4.5, 2.2, -15.0)))),
            50..55 => drop(editor::edit(
                world,
                Edit::Stir(Stroke { centre: DVec2::new(4.5, 2.4), radius: 0.3, velocity: place }),
            )),
            55 => world.insert_resource(Spoon(None)),
            70 | 71 | 100 => kick(world, place),
            80 => drop(editor::edit(
                world,
                Edit::World(WorldSettings { drag: 0.4, ..*world.resource() }),
            )),
            _ => {}
        }
        let scene = state(world);
        play(world, 1);
        scene
    };
    (0..steps).map(step).collect()
}

/// Less how the hand holds the bottle, which a replay applies only as the next step begins.
fn state(world: &mut World) -> Scene {
    let mut scene = Scene::capture(world);
    for bottle in &mut scene.bottles {
        bottle.motion = bottle.taken_in_hand(scene.clock.time);
    }
    scene
}

#[test]
fn playing_on_after_a_rewind_repeats_the_run_exactly_with_all_that_the_user_did() {
    let mut world = opened(BUSY);
    let first = meddle(&mut world, 130);
    let ledger = *world.resource::<Ledger>();
    for step in [77, 0, 129, 31, 30, 70, 42] {
        go_to(&mut world, step);
        assert!(state(&mut world) == first[step], "at step {step}");
    }
    go_to(&mut world, 3);
    for (step, scene) in first.iter().enumerate().skip(3) {
        assert!(state(&mut world) == *scene, "at step {step}");
        play(&mut world, 1);
    }
    assert_eq!(*world.resource::<Ledger>(), ledger);
    assert!(world.resource::<Recording>().ghosts.is_empty() && world.resource::<Hand>().is_none());
}

#[test]
fn history_thins_itself_to_its_budget_and_shows_only_states_that_were() {
    let mut world = opened(BUSY);
    let budget = 6 * Snapshot::capture(&mut world).bytes();
    world.resource_mut::<Timeline>().frames.budget = budget;
    let first = meddle(&mut world, 300);
    assert_eq!(world.resource::<Timeline>().span(), Some([0.0, 5.0]));
    for step in (0..290).step_by(37) {
        go_to(&mut world, step);
        let reached = (now(&world) * 60.0).round() as usize;
        assert!(reached == step || (70..300).contains(&step), "only a forgotten edit leaves a gap");
        assert!(
            first.get(reached).is_none_or(|scene| state(&mut world) == *scene),
            "at step {reached}"
        );
        assert!(world.resource::<Timeline>().bytes() <= budget);
    }
}

#[test]
fn a_scene_beyond_the_budget_keeps_no_history_and_still_plays() {
    let mut world = opened(BUSY);
    world.resource_mut::<Timeline>().frames.budget = 100;
    play(&mut world, 40);
    go_to(&mut world, 5);
    assert!(world.resource::<Timeline>().too_large && world.resource::<Timeline>().bytes() == 0);
    assert_eq!(
        (now(&world), world.resource::<Recording>().traces[&Axes::KINETIC].len()),
        (40.0 / 60.0, 41)
    );
}

#[test]
fn a_change_after_a_rewind_starts_a_new_course_and_leaves_a_ghost() {
    let mut world = opened(BUSY);
    play(&mut world, 90);
    go_to(&mut world, 45);
    step_back(&mut world);
    pursue(&mut world, || true);
    let before = Totals::of(&mut world).energy();
    kick(&mut world, DVec2::X * 20.0);
    assert_eq!(
        world.resource::<Ledger>().entry(Account::Hand),
        Totals::of(&mut world).energy() - before
    );
    assert_eq!(world.resource::<Timeline>().span(), Some([0.0, 44.0 / 60.0]));
    play(&mut world, 6);
    let recording = world.resource::<Recording>();
    let (trace, ghost) = (&recording.traces[&Axes::KINETIC], &recording.ghosts[&Axes::KINETIC]);
    assert!((trace.len(), ghost.len()) == (51, 91) && trace[..45] == ghost[..45]);
    assert!(trace[45].point.y > ghost[45].point.y + 50.0);
}

#[test]
fn undo_and_reset_leave_a_timeline_that_leads_to_the_present() {
    let mut world = opened(BUSY);
    play(&mut world, 20);
    let before = state(&mut world);
    kick(&mut world, DVec2::X * 9.0);
    play(&mut world, 20);
    history::undo(&mut world);
    play(&mut world, 5);
    go_to(&mut world, 20);
    assert!(state(&mut world) == before);
    history::reset(&mut world);
    assert!(
        world.resource::<Timeline>().span().is_none()
            && world.resource::<Ledger>().work == Work::default()
    );
    assert_eq!(world.resource::<Recording>().ghosts[&Axes::KINETIC].len(), 26);
}

#[test]
fn a_redo_brings_back_both_curves_and_undoing_a_plot_leaves_the_run_alone() {
    let mut world = opened(BUSY);
    play(&mut world, 60);
    go_to(&mut world, 20);
    editor::edit_lab(&mut world, |lab| lab.plots.push(Plot::default()));
    go_to(&mut world, 10);
    history::undo(&mut world);
    assert!(world.resource::<Lab>().plots.is_empty() && now(&world) == 10.0 / 60.0);
    kick(&mut world, DVec2::X * 9.0);
    play(&mut world, 20);
    history::undo(&mut world);
    history::redo(&mut world);
    let recording = world.resource::<Recording>();
    assert_eq!(
        [&recording.traces, &recording.ghosts].map(|run| run[&Axes::KINETIC].len()),
        [31, 61]
    );
    assert_eq!(world.resource::<Timeline>().span(), Some([0.0, 0.5]));
}
