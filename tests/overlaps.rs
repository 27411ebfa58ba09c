//! Bodies that start inside each other gain no energy from nothing.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use crate::harness::*;

fn place() -> impl Strategy<Value = DVec2> {
    (3.0..7.0, 2.0..6.0).prop_map(DVec2::from)
}

/// Five balls, of which some are pinned and some are joined to the next.
fn linked_balls() -> impl Strategy<Value = String> {
    let one = (place(), [-4.0..4.0, -4.0..4.0], 0.1..0.6, 0.1..10.0, prop::bool::weighted(0.2));
    let kind = prop::sample::select(vec!["spring", "rod", "string"]);
    (vec(one, 5), vec(option::of((kind, any::<bool>())), 4)).prop_map(|(balls, links)| {
        let written = |(at, v, radius, mass, pinned): (DVec2, [f64; 2], f64, f64, bool)| {
            let keys = format!("radius = {radius}; mass = {mass}; pinned = {pinned}");
            if pinned { still(at, &keys) } else { ball(at, v, &keys) }
        };
        let links = links.into_iter().enumerate().filter_map(|(from, chosen)| {
            chosen.map(|(kind, solid)| {
                let stiffness = if kind == "spring" { "stiffness = 50; damping = 2" } else { "" };
                link(kind, from, from + 1, &format!("solid = {solid}; {stiffness}"))
            })
        });
        balls.into_iter().map(written).chain(links).collect()
    })
}

/// A box and a concave polygon, of which one may be joined to the other or to a ball, and an arc.
fn machine() -> impl Strategy<Value = String> {
    let joint = prop::sample::select(vec![
        ("hinge", "at = [5, 4]"),
        ("hinge", "at = [4, 3]; limits = [-20, 40]; stiffness = 20; damping = 5"),
        ("slider", "along = [1, 2]"),
        ("weld", ""),
        ("gear", "ratio = -2"),
        ("rod", "anchors = [[0.1, 0], [0, 0.2]]"),
        ("string", "over = 3"),
    ]);
    ([place(), place(), place()], -90..90, 0.05..1.0, option::of((joint, prop::sample::select(vec![0, 6])))).prop_map(|([a, b, c], angle, height, joint)| {
        block(a, [1.5, height], &format!("id = 5; angle = {angle}; spin = 200"))
            + &table("polygon", &format!("id = 6; position = {b}; points = [[0, 0], [1, 0], [1, 0.3], [0.3, 0.3], [0.3, 1], [0, 1]]"))
            + &table("arc", &format!("center = {c}; radius = 1.5; from = 180; to = 330"))
            + &joint.map_or(String::new(), |((kind, keys), other)| link(kind, other, 5, keys))
    })
}

/// A magnetic field and a step in the potential over part of the room, and a pair potential. The potentials are nowhere negative.
fn laws() -> impl Strategy<Value = String> {
    (place(), -9.0..9.0_f64, 0.0..3.0_f64).prop_map(|(corner, magnetic, height)| {
        table("field", &format!("from = [0, 0]; to = {corner}; magnetic = '{magnetic} + x'; potential = '{height} m'"))
            + &table("pair", "potential = '(1 - r)^2 / 10'; cutoff = 1")
            + &table("lattice", "position = [2, 8]; spacing = [1, 1]; columns = 3; charge = 2e-5; magnet = [30, 0]")
    })
}

/// What brings energy in or takes it out: an emitter, a drain, a belt and a ball on a path.
fn sources() -> impl Strategy<Value = String> {
    ([place(), place(), place()], -2.0..2.0).prop_map(
        |([emitter, drain, driven], speed): (_, f64)| {
            table(
                "emitter",
                &format!("position = {emitter}; velocity = [{speed}, 1]; rate = 10; radius = 0.1"),
            ) + &table("drain", &format!("from = {drain}; to = {}", drain + 0.5))
                + &wall([[2.0, 1.5], [8.0, 1.5]])
                + &format!("belt = {speed}\n")
                + &still(driven, &format!("path.x = '{speed} t'"))
        },
    )
}

/// Each later feature belongs in this list.
fn mixed_scene() -> impl Strategy<Value = String> {
    let rope = (place(), place(), 2..12).prop_map(|(from, to, links)| {
        format!("[[rope]]\npoints = [{from}, {to}]\nlinks = {links}\nmass = 3\n")
    });
    let cloth = (place(), 2..5, 2..4).prop_map(|(from, columns, rows)| {
        let to = from + dvec2(2.0, 1.2);
        format!("[[cloth]]\nfrom = {from}\nto = {to}\ncolumns = {columns}\nrows = {rows}\n")
    });
    let bottle = (place(), any::<bool>(), option::of(0.2..0.9)).prop_map(|(at, free, fill)| {
    let fill: f64 = fill.unwrap_or_default();
    format!("[[bottle]]\nposition = {at}\nsize = [1, 1.5]\nfill = {fill}\nparticles = 60\nfree = {free}\nmass = 20\n")
});
    let shape = prop::sample::select(vec!["bottle", "cup", "box"]);
    let empty = (place(), shape, any::<bool>(), -90..90).prop_map(|(at, shape, sealed, angle)| {
        let keys =
            format!("shape = '{shape}'; sealed = {sealed}; angle = {angle}; free = true; mass = 1");
        table("bottle", &format!("position = {at}; size = [0.8, 1]; {keys}"))
    });
    let water = place().prop_map(|from| {
        format!("[[water]]\nfrom = {from}\nto = {}\nparticles = 80\n", from + 1.2)
    });
    let laws_of_world = (any::<bool>(), option::of(0.0..30.0), prop::bool::weighted(0.2));
    let world = laws_of_world.prop_map(|(slips, tension, merge): (_, Option<f64>, _)| {
        let tension = tension.unwrap_or_default();
        format!("[world]\nwater_slips = {slips}\nsurface_tension = {tension}\nmerge = {merge}\n")
    });
    let extras = (
        option::of(rope),
        option::of(cloth),
        option::of(bottle),
        option::of(vec(place(), 2..4)),
        option::of(water),
        option::of(machine()),
        option::of(laws()),
        option::of(sources()),
        option::of(empty),
    );
    (0.0..1.0, 0.0..1.0, world, linked_balls(), extras).prop_map(
        |(restitution, friction, world, balls, extras)| {
            let extras = [
                extras.0,
                extras.1,
                extras.2,
                extras.3.map(wall),
                extras.4,
                extras.5,
                extras.6,
                extras.7,
                extras.8,
            ];
            room(10.0, 10.0, restitution, friction).replace("[world]\n", &world)
                + &balls
                + &extras.into_iter().flatten().collect::<String>()
        },
    )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_mixed_scene_gains_no_energy_keeps_its_bodies_and_reopens(scene in mixed_scene()) {
        let folder = Folder::with(&scene);
        let frames = folder.frames("scene.toml --seconds 0.6 --every 0.05 --save after.toml");
        // To get clear of its overlaps, each body may be lifted by its diameter.
        let bodies = frames[0].balls.iter().chain(&frames[0].plates).chain(&frames[0].bottles).chain(&frames[0].water);
        let lifting: f64 = bodies.map(|body| body.mass * G * 2.0 * body.radius).sum();
        for (frame, totals) in frames.iter().zip(rows(&folder.read("totals.csv"))) {
            let of_sources = ["emitter_work", "drain_work", "belt_work", "path_work"];
            let work: f64 = of_sources.map(|column| totals[column].parse::<f64>().unwrap().max(0.0)).iter().sum();
            prop_assert!(frame.energy < frames[0].energy + work + lifting, "{} J at {} s", frame.energy, frame.t);
            for body in frame.balls.iter().chain(&frame.plates).chain(&frame.bottles).chain(&frame.water) {
                prop_assert!(body.at.min_element() > 0.0 && body.at.max_element() < 10.0);
            }
        }
        let reopened = folder.frames("after.toml --seconds 0");
        near(reopened[0].energy / frames[12].energy, 1.0, 1e-9);
    }
}

#[test]
fn a_rope_that_is_wedged_on_a_peg_or_in_a_cloth_stays_calm() {
    let on_peg = still([7.47, 2.87], "radius = 0.44; pinned = true")
        + "[[rope]]\npoints = [[1.4, 5.21], [7.68, 3.59]]\nlinks = 3\npin = 'ends'\n";
    let in_cloth = "[[rope]]\npoints = [[7.01, 3.95], [1.23, 5.06]]\nlinks = 10\nmass = 3.8\n\
        [[cloth]]\nfrom = [1.5, 3.69]\nto = [4.26, 4.5]\ncolumns = 5\nrows = 2\n";
    for scene in [&on_peg, in_cloth] {
        let frames = film(scene, 1.0, STEP);
        assert!(frames.iter().all(|frame| frame.energy < 1.01 * frames[0].energy));
    }
}

/// It has no room for anything that is put across its wall.
const FULL_BOTTLE: &str = "[world]\ngravity = [0, -1.6]\n[[bottle]]\nposition = [5.23, 3.37]\nsize = [1.05, 1.44]\n\
    fill = 0.959\nparticles = 44\nfree = true\nmass = 20\n";

#[test]
fn a_very_light_ball_or_rope_in_a_full_bottle_gains_no_energy() {
    let rope = "[[rope]]\npoints = [[6.22, 6.51], [3.79, 2.53]]\nlinks = 2\n";
    for added in [&still([5.23, 4.22], "radius = 0.35; mass = 0.33"), rope] {
        let frames = film(&format!("{FULL_BOTTLE}{added}"), 4.0, STEP);
        assert!(frames.iter().all(|frame| frame.energy < 1.03 * frames[0].energy));
    }
}

#[test]
fn a_box_across_the_wall_of_a_full_bottle_is_not_turned_against_the_water() {
    let plug = block([5.4095, 4.4281], [0.3962, 0.629], "angle = 10.356; mass = 4.9");
    let frames = film(&format!("arena.size = [10, 8]\n{FULL_BOTTLE}{plug}"), 2.0, 0.1);
    assert!(frames.iter().all(|frame| frame.energy < 1.05 * frames[0].energy));
}

#[test]
fn the_ledger_books_no_push_out_of_an_overlap_that_the_water_prevented() {
    let scene =
        format!("{FULL_BOTTLE}[[rope]]\npoints = [[6.22, 6.51], [3.79, 2.53]]\nlinks = 2\n");
    let [energy, error] = measured(&scene, 2.0, ["energy", "error"]);
    near(error, 0.0, 0.03 * energy);
}

#[test]
fn a_ball_that_is_wedged_between_a_wall_and_two_on_a_string_does_not_fling_them() {
    let scene = "world.friction = 0.7\n".to_owned()
        + &still([4.032, 5.892], "radius = 0.548")
        + &still([4.037, 4.712], "radius = 0.487; mass = 7.9")
        + &still([3.776, 5.241], "radius = 0.542")
        + &link("string", 0, 1, "")
        + &table("bottle", "position = [4.135, 5.457]; size = [1, 1.5]")
        + &table("arc", "center = [5.687, 4.424]; radius = 1.5; from = 180");
    assert!(film(&scene, 0.1, STEP).iter().all(|frame| frame.kinetic < 5.0));
}

/// Saves a scene as it starts, adds a ball as a click would, and plays on for three seconds.
fn with_ball_put_in(scene: &str, ball: &str) -> (Vec<Frame>, String) {
    let folder = Folder::with(scene);
    folder.write("with.toml", folder.run("run scene.toml --seconds 0 --save -") + ball);
    let notes = folder.try_to("run with.toml --seconds 3").err;
    (folder.frames("with.toml --seconds 3 --every 0.1"), notes)
}

#[test]
fn a_ball_that_a_sealed_bottle_has_no_room_for_does_not_pump_up_its_water() {
    let bottle = |fill: f64, particles: u32| {
        let keys = format!("size = [1, 1.4]; fill = {fill}; particles = {particles}");
        table("bottle", &format!("position = [0, 0]; {keys}"))
    };
    let ball = still([0.0, 0.6], "radius = 0.25; mass = 200");
    let tank = wall([[3.0, 2.0], [3.0, 0.0], [5.0, 0.0], [5.0, 2.0]])
        + &table("water", "from = [3, 0]; to = [5, 1]; particles = 200");
    for scene in [bottle(0.97, 50), bottle(0.97, 300), bottle(1.0, 150) + &tank] {
        let (frames, notes) = with_ball_put_in(&scene, &ball);
        // Lifting the water that is in its way to the top would take a fifth of the bottle's energy.
        assert!(frames.iter().all(|frame| frame.energy < 1.2 * frames[0].energy));
        assert!(notes.contains("more than it has room for"), "{notes}");
    }
    let (frames, notes) = with_ball_put_in(&bottle(0.6, 300), &ball);
    assert!(frames[30].water.iter().all(|drop| drop.at.distance(frames[30].balls[0].at) > 0.25));
    assert!(!notes.contains("room"), "{notes}");
}
