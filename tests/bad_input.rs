//! Bad input gets status 2 and a message with the place, the cause and the value, and no output
//! file is touched.

use crate::harness::*;

#[track_caller]
fn refuses(folder: &Folder, words: &str, expected: &[&str]) {
    folder.write("old.csv", "old");
    let before = folder.files();
    let outcome = folder.try_to(&format!("run --bodies old.csv --save new.toml {words}"));
    assert_eq!(outcome.status, Some(2), "{words}: {}", outcome.err);
    for part in expected {
        assert!(outcome.err.contains(part), "no {part:?} in {:?}", outcome.err);
    }
    assert_eq!((folder.files(), folder.read("old.csv")), (before, "old".to_owned()));
}

#[track_caller]
fn refuses_scene(scene: &str, expected: &[&str]) {
    refuses(&Folder::with(scene), "scene.toml --seconds 1", &[&["scene.toml"], expected].concat());
}

#[test]
fn values_out_of_range_are_refused() {
    let at = "[[ball]]\nposition = [0, 0]\n";
    refuses_scene(&format!("{at}mass = 0"), &["line 4", "ball.0.mass", "greater than 0", "`0`"]);
    refuses_scene(
        &format!("{at}radius = -0.50\nname = 'cue'"),
        &["line 4", "ball.cue.radius", "`-0.50`"],
    );
    refuses_scene(&format!("{at}velocity = [nan, 0]"), &["velocity", "finite", "`[nan, 0]`"]);
    refuses_scene(&format!("{at}spin = 1e99"), &["spin", "no larger than 1e60", "`1e99`"]);
    refuses_scene(&format!("{at}color = 'red'"), &["color", "#rrggbb", "`'red'`"]);
    refuses_scene("[solver]\nstep = -1", &["line 3", "solver.step", "`-1`"]);
    refuses_scene("[solver]\nsubsteps = 2.5", &["whole number", "`2.5`"]);
    refuses_scene("[solver]\nintegrator = 'rk4'", &["\"verlet\"", "rk4"]);
    refuses_scene("[world]\nrestitution = 1.2", &["world.restitution", "between 0 and 1", "`1.2`"]);
    refuses_scene("[world]\ndrag = -1", &["world.drag", "negative"]);
    refuses_scene("[world]\ngravity = -9.81", &["[x, y]", "`-9.81`"]);
    refuses_scene("[arena]\nsize = [5, 0]", &["arena.size", "`[5, 0]`"]);
    refuses_scene(
        "[[wall]]\npoints = [[1, 1], [1, 1]]",
        &["wall.0.points", "two different points"],
    );
}

#[test]
fn a_wrong_key_gets_the_nearest_right_one() {
    refuses_scene("[world]\ngravty = [0, 0]", &["line 3", "`gravty`", "did you mean `gravity`?"]);
    refuses_scene("[[balls]]\nposition = [0, 0]", &["line 2", "did you mean `ball`?"]);
    refuses_scene("[[ball]]\nPosition = [0, 0]", &["wrong case; write `position`"]);
    refuses_scene("[solver]\nxyz = 1", &["step, substeps, integrator"]);
}

#[test]
fn a_misshapen_scene_is_refused() {
    refuses_scene("[[ball]]\nmass = 2", &["line 2", "`position` is missing"]);
    refuses_scene("[ball]\nposition = [0, 0]", &["line 2", "[[ball]]"]);
    refuses_scene("[world]\ndrag = 0,5", &["line 3", "not valid TOML", "`drag = 0,5`"]);
    refuses_scene(&still([0.0, 0.0], "id = 3").repeat(2), &["line 6", "already has the id 3"]);
    refuses_scene("[[scatter]]\ncount = 5", &["scatter.0", "no arena"]);
    refuses_scene("[[scatter]]\ncount = 50\nto = [2, 2]", &["count is 50", "room for only 16"]);
}

#[test]
fn a_ball_outside_the_arena_that_holds_it_is_refused() {
    let arena = "[arena]\nsize = [4, 4]\n";
    refuses_scene(
        &(arena.to_owned() + &still([5.0, 1.0], "")),
        &["line 4", "ball.0.position", "[5, 1]", "outside the arena"],
    );
    refuses_scene(
        &format!("{arena}[[lattice]]\nposition = [1, 1]\nspacing = [2, 0]\ncolumns = 3"),
        &["lattice.0", "[5, 1]"],
    );
    Folder::with(&(arena.to_owned() + &still([5.0, 1.0], "hits_walls = false")))
        .run("run scene.toml --seconds 0");
}

#[test]
fn a_file_that_is_not_a_scene_of_this_format_is_refused() {
    let folder = Folder::with("");
    for (contents, expected) in [
        (&b"novelty = 1\nformat = 2"[..], "has format 2"),
        (b"", "`format` is missing"),
        (b"format = '1'", "must be 1"),
        (b"format = 1\ntitle = '\xff\0'", "line 2 is not text"),
    ] {
        folder.write("other.toml", contents);
        refuses(&folder, "other.toml --seconds 1", &["other.toml", expected]);
    }
    refuses(&folder, "gone.toml --seconds 1", &["gone.toml", "no such file"]);
    refuses(&folder, "cradel --seconds 1", &["did you mean `cradle`?"]);
    refuses(&folder, ". --seconds 1", &["cannot read"]);
}

#[test]
fn input_beyond_the_limits_is_refused_before_any_work() {
    refuses_scene("[solver]\nsubsteps = 1000000", &["between 1 and 10000", "`1000000`"]);
    refuses_scene("[[scatter]]\ncount = 1e12", &["2000000", "`1e12`"]);
    refuses_scene(
        "[[lattice]]\nposition = [0, 0]\nspacing = [1, 1]\nrows = 2e6\ncolumns = 2e6",
        &["4000000000000 balls"],
    );
    refuses_scene(
        "[[cloth]]\nfrom = [0, 0]\nto = [1, 1]\nrows = 1414\ncolumns = 1414",
        &["11982238 links"],
    );
    refuses_scene(&format!("title = {}", "[".repeat(100_000)), &["line 2", "not valid TOML"]);
    let folder = Folder::with("");
    refuses(&folder, "scene.toml --seconds 1e20", &["--seconds", "beyond the limit"]);
    std::fs::File::create(folder.path("huge.toml")).unwrap().set_len((1 << 30) + 1).unwrap();
    refuses(&folder, "huge.toml --seconds 1", &["huge.toml", "1024 MiB"]);
}

#[test]
fn bad_flags_are_refused() {
    let folder = Folder::with(&still([1.0, 1.0], "name = 'twin'").repeat(2));
    for (flags, expected) in [
        ("--seconds -1", "--seconds: must not be negative, but is `-1`"),
        ("--seconds nan", "--seconds: must be finite"),
        ("--seconds 1 --every 0", "--every: must be greater than 0"),
        ("--seconds 1 --threads 0", "--threads"),
        ("--seconds 1 --totals old.csv", "also given for --bodies"),
        ("--seconds 1 --totals scene.toml", "also given for SCENE"),
        ("--seconds 1 --totals nowhere/totals.csv", "cannot write"),
        ("--seconds 1 --set world.drag", "KEY=VALUE"),
        ("--seconds 1 --set world.darg=1", "did you mean `drag`?"),
        ("--seconds 1 --set world.drag=lots", "must be a number, but is `lots`"),
        ("--seconds 1 --set ball.0.mass=-2", "--set ball.0.mass=-2: must be greater than 0"),
        ("--seconds 1 --set ball.0.position.2=1", "`position` has no such part"),
        ("--seconds 1 --set clock.time=1e17", "the clock cannot count"),
        ("--seconds 1 --set ball.2.mass=1", "no entry 2"),
        ("--seconds 1 --set ball.moon.mass=1", "is named `moon`"),
        ("--seconds 1 --set ball.twin.mass=1", "2 of [[ball]] are named `twin`"),
        ("--seconds 1 --set arena.friction=1", "no arena"),
        ("--seconds 1 --set arena.size=[0.5,0.5]", "outside the arena"),
    ] {
        refuses(&folder, &format!("scene.toml {flags}"), &[expected]);
    }
}

#[test]
fn a_bad_link_is_named_with_its_cause() {
    let balls = [("pin", 0.0), ("bob", 1.0), ("twin", 2.0), ("twin", 3.0), ("ghost", 1.0)];
    let balls = balls.map(|(name, x)| still([x, 0.0], &format!("name = '{name}'"))).concat();
    let refuses_link =
        |link: &str, expected: &[&str]| refuses_scene(&format!("{balls}{link}"), expected);
    refuses_link(
        "[[rod]]\nbetween = ['pin', 'bbo']",
        &["line 22", "rod.0.between", "no body is named `bbo`"],
    );
    refuses_link("[[rod]]\nbetween = ['Pin', 'bob']", &["did you mean `pin`?"]);
    refuses_link("[[rod]]\nbetween = ['pin', 'twin']", &["rod.0.between", "`twin` is ambiguous"]);
    refuses_link("[[rod]]\nbetween = ['pin', 99]", &["no body has the id 99"]);
    refuses_link("[[rod]]\nbetween = ['pin']", &["rod.0.between", "two bodies"]);
    refuses_link("[[string]]\nbetween = ['bob', 1]", &["string.0.between", "\"bob\"", "to itself"]);
    refuses_link("[[rod]]\nbetween = ['bob', 'ghost']", &["rod.0.length", "greater than 0"]);
    refuses_link("[[spring]]\nbetween = [0, 1]", &["spring.0", "`stiffness` is missing"]);
    refuses_link(
        "[[spring]]\nbetween = [0, 1]\nstiffness = -5",
        &["spring.0.stiffness", "negative", "`-5`"],
    );
    refuses_link(
        "[[string]]\nbetween = [0, 1]\nover = [2, 2]",
        &["string.0.over", "twice in a row"],
    );
}

#[test]
fn a_bad_net_is_named_with_its_cause() {
    refuses_scene("[[cloth]]\nfrom = [0, 1]\nto = [4, 1]", &["line 2", "cloth.0", "no area"]);
    refuses_scene("[[cloth]]\nfrom = [0, 0]\nto = [4, 1]\nrows = 2000\ncolumns = 2000", &["limit"]);
    refuses_scene(
        "[[rope]]\npoints = [[0, 0], [1, 0]]\nbreaking_strain = 1",
        &["rope.0", "`stiffness`"],
    );
    refuses_scene(
        "[arena]\nsize = [1, 1]\n[[soft_body]]\nposition = [0.5, 0.5]",
        &["soft_body.0", "outside"],
    );
}

#[test]
fn bad_water_and_bottles_are_named_with_their_cause() {
    let refuses_bottle = |keys: &str, expected: &[&str]| {
        refuses_scene(&format!("[[bottle]]\nposition = [0, 0]\nsize = [1, 1]\n{keys}"), expected)
    };
    refuses_bottle("fill = 1.2", &["line 5", "bottle.0.fill", "between 0 and 1", "`1.2`"]);
    refuses_bottle("particles = 1e9", &["bottle.0.particles", "1000000"]);
    refuses_bottle(
        "name = 'vase'\nprofile = [[0, 1], [1, 0], [0, 0], [1, 1]]",
        &["bottle.vase.profile", "crosses itself"],
    );
    refuses_bottle("profile = [[0, 1], [1, 0]]", &["profile", "area"]);
    refuses_bottle("tilt = [[1, 0], [1, 5]]", &["bottle.0.tilt", "must rise"]);
    refuses_bottle("poses = [[1, 0, 5]]", &["bottle.0.poses", "[seconds, x, y, degrees]"]);
    refuses_bottle(
        "shake = { amplitude = [1, 0], frequncy = 2 }",
        &["did you mean `shake.frequency`?"],
    );
    refuses_bottle("shake = 3", &["bottle.0.shake", "must be a table"]);
    refuses_bottle("free = true\ntilt = [[1, 5]]", &["bottle.0.free", "`tilt`"]);
    refuses_bottle("beads = 50\nbead_radius = 0.2", &["bottle.0", "room for only"]);
    refuses_scene("[[water]]\nfrom = [0, 1]\nto = [4, 1]", &["line 2", "water.0", "no area"]);
    refuses_scene(
        "[arena]\nsize = [1, 1]\n[[water]]\nfrom = [2, 0]\nto = [3, 1]",
        &["water.0", "outside the arena"],
    );
    refuses_scene(
        &"[[water]]\nfrom = [0, 0]\nto = [1, 1]\nparticles = 6e5\n".repeat(2),
        &["1200000 particles", "limit"],
    );
}
