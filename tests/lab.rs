//! `--measure`, `sweep`, `render` and `table`.

use std::f64::consts::{PI, TAU};
use std::fs;

use crate::harness::*;

/// A mass of 1 kg that starts 1 m beyond the rest of its spring.
pub const SPRING: &str = "[world]\ngravity = [0, 0]\n[[ball]]\nposition = [0, 0]\npinned = true\n[[ball]]\nname = 'bob'\nposition = [3, 0]\n\
    [[spring]]\nbetween = [0, 1]\nstiffness = 16\nlength = 2\n";

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn measures_sum_up_a_run() {
    let measures = ["ball.bob.x", "ball.1.vx:peak", "kinetic:mean", "spring.0.tension:period"];
    let outcome = Folder::with(SPRING)
        .try_to(&format!("run scene.toml --seconds 11 --measure {}", measures.join(" --measure ")));
    let row = &rows(&outcome.out)[0];
    for (measure, value) in measures.into_iter().zip([2.0 + 44.0_f64.cos(), 4.0, 4.0, PI / 2.0]) {
        near(number(row, measure), value, 3e-3);
    }
    let steady = Folder::with(SPRING)
        .try_to("run scene.toml --seconds 1 --measure ball.bob.y:period --measure t");
    assert!(
        steady.out == "ball.bob.y:period,t,ball.bob.y:period:uncertainty,t:uncertainty\n,1,,0\n"
            && steady.err.contains("no steady period")
    );
}

#[test]
fn a_sweep_of_two_keys_gives_the_period_of_a_spring_at_any_number_of_threads() {
    let folder = Folder::with(SPRING);
    let sweep = "sweep scene.toml --seconds 12 --vary ball.bob.mass=0.1:0.5:5 --vary spring.0.stiffness=30:10:3 --measure ball.bob.x:period";
    let table = folder.run(&format!("{sweep} --threads 3 --totals three.csv --every 6"));
    assert_eq!(table, folder.run(&format!("{sweep} --threads 1 --totals one.csv --every 6")));
    assert_eq!(folder.read("three.csv"), folder.read("one.csv"));
    assert!(folder.read("one.csv").starts_with("ball.bob.mass,spring.0.stiffness,t,balls,"));
    let table = rows(&table);
    assert_eq!((table.len(), rows(&folder.read("one.csv")).len()), (15, 45));
    assert_eq!((&*table[7]["ball.bob.mass"], &*table[7]["spring.0.stiffness"]), ("0.3", "20"));
    for row in table {
        let theory =
            TAU * (number(&row, "ball.bob.mass") / number(&row, "spring.0.stiffness")).sqrt();
        near(number(&row, "ball.bob.x:period") / theory, 1.0, 2e-4);
    }
}

#[test]
fn a_sweep_of_the_fill_follows_the_law_of_sloshing() {
    // The shallowest gets 1,200 particles.
    let table = Folder::with("").run("sweep tank --set bottle.tank.particles=2400 --seconds 5 --vary bottle.tank.fill=0.2:0.6:3 --measure bottle.tank.water_x:period");
    assert_eq!(rows(&table).len(), 3);
    for row in rows(&table) {
        let theory = TAU / (G * PI / 0.6 * (PI * number(&row, "bottle.tank.fill")).tanh()).sqrt();
        near(number(&row, "bottle.tank.water_x:period") / theory, 1.0, 0.015);
    }
}

#[test]
fn a_sweep_keeps_the_size_of_waters_particles_unless_their_count_is_varied() {
    let bottle = "[[bottle]]\nshape = 'box'\nposition = [0, 0]\nsize = [1, 1]\n";
    let folder = Folder::with(&format!("{bottle}fill = 0.4\nparticles = 1000"));
    folder.write("usual.toml", format!("format = 1\n{bottle}fill = 0.6"));
    folder.write("empty.toml", format!("format = 1\n{bottle}particles = 2000"));
    folder.write(
        "block.toml",
        "format = 1\n[[water]]\nfrom = [0, 0]\nto = [1, 0.4]\nparticles = 1000",
    );
    folder.run("run scene.toml --seconds 0 --save saved.toml");
    let counts = |words: &str| -> Vec<f64> {
        let table = rows(&folder.run(&format!("sweep {words} --seconds 0 --measure water")));
        table.iter().map(|row| number(row, "water")).collect()
    };
    for scene in ["scene", "usual", "empty", "saved"] {
        assert_eq!(
            counts(&format!("{scene}.toml --vary bottle.0.fill=0.2:0.8:3")),
            [500.0, 1250.0, 2000.0],
            "{scene}"
        );
    }
    assert_eq!(counts("block.toml --vary water.0.to.y=0.2:0.8:3"), [500.0, 1250.0, 2000.0]);
    assert_eq!(counts("scene.toml --vary bottle.0.size.x=0.5:2:2"), [500.0, 2000.0]);
    assert_eq!(counts("scene.toml --vary bottle.0.particles=250:4000:2"), [250.0, 4000.0]);
    assert_eq!(
        counts("scene.toml --vary bottle.0.particles=250:1000:2 --vary bottle.0.fill=0.4:0.8:2"),
        [250.0, 500.0, 1000.0, 2000.0]
    );
    let said = folder.try_to("sweep scene.toml --seconds 0 --vary bottle.0.fill=0.1:0.4:2").err;
    assert_eq!(said.matches("only 250 particles").count(), 1, "{said}");
}

#[test]
fn a_sweep_rounds_a_whole_number_and_shows_the_value_that_it_used() {
    let folder = Folder::with("[[scatter]]\ncount = 1\nto = [9, 9]");
    let table =
        folder.run("sweep scene.toml --seconds 0 --vary scatter.0.count=10:30:4 --measure balls");
    assert_eq!(
        table,
        "scatter.0.count,balls,balls:uncertainty\n10,10,0\n17,17,0\n23,23,0\n30,30,0\n"
    );
}

#[test]
fn a_formula_is_right_whatever_its_argument_ends_in() {
    let folder =
        Folder::with(&format!("{SPRING}[[plot]]\ny = 'ball.bob.x'\nformula = 'sin(t*2*pi)'"));
    folder.run("render scene.toml --seconds 1 --plot 0 --out curve.csv");
    near(number(&rows(&folder.read("curve.csv"))[150], "Formula (m)"), 1.0, 1e-12);
}

#[test]
fn a_probe_reads_the_depth_and_its_pressure() {
    let tank = "[arena]\nsize = [1, 1]\n[[water]]\nfrom = [0, 0]\nto = [1, 0.5]\nparticles = 1250\n[[probe]]\nposition = [0.5, 0.1]\n[[probe]]\nname = 'dry'\nposition = [0, 0.8]";
    let measures =
        ["probe.0.pressure:mean", "probe.0.height", "probe.dry.height", "probe.dry.pressure"];
    let table = rows(
        &Folder::with(tank)
            .run(&format!("run scene.toml --seconds 2 --measure {}", measures.join(" --measure "))),
    );
    for (measure, (value, tolerance)) in
        measures.into_iter().zip([(400.0 * G, 80.0), (0.5, 0.006), (0.5, 0.006), (0.0, 0.0)])
    {
        near(number(&table[0], measure), value, tolerance);
    }
}

#[test]
fn a_run_that_fails_is_reported_and_loses_none_of_the_others() {
    let folder = Folder::with(SPRING);
    let outcome = folder.try_to(
        "sweep scene.toml --seconds 1 --vary ball.bob.mass=0:2:3 --bodies b.csv --measure t",
    );
    assert!(
        outcome.status == Some(1) && outcome.err.contains("run 1 of 3 (ball.bob.mass=0): failed"),
        "{}",
        outcome.err
    );
    assert_eq!(
        (&*outcome.out, rows(&folder.read("b.csv")).len()),
        ("ball.bob.mass,t,t:uncertainty\n0,,\n1,1,0\n2,1,0\n", 8)
    );
    let outcome = folder.try_to("sweep scene.toml --seconds 3 --set spring.0.stiffness=0 --vary ball.bob.velocity.x=1e60:0:2 --measure t");
    assert!(
        outcome.status == Some(1)
            && outcome.err.contains("stopped being finite")
            && outcome.out.ends_with("\n0,3,0\n"),
        "{}",
        outcome.err
    );
}

#[test]
fn bad_requests_name_their_cause_and_touch_no_file() {
    let folder = Folder::with(SPRING);
    let cases = [
        ("sweep --vary world.drag=0:1 --totals t.csv", "KEY=FROM:TO:COUNT"),
        ("sweep --vary world.drag=0:1:1", "both ends"),
        ("sweep --vary world.drag=0:nan:2", "finite"),
        (
            "sweep --vary world.drog=0:1:3 --totals t.csv",
            "--vary world.drog=0: unknown key `drog`; did you mean `drag`?",
        ),
        ("sweep --vary world.drag=0:1:9000 --vary world.friction=0:1:9000", "limit"),
        ("sweep --vary world.drag=0:1:2 --vary world.drag=0:1:2", "twice"),
        ("sweep --vary world.drag=0:1:2 --measure ball.bib.x", "`bib`"),
        ("run --measure ball.bob.sped", "did you mean `speed`?"),
        ("run --measure kinetic:peek", "did you mean `peak`?"),
        ("run --measure kinetic --totals -", "--measure"),
        ("sweep --vary world.drag=0:1:3:log", "zero"),
        ("sweep --vary world.drag=1,x", "list"),
        ("sweep --scatter world.drag=0.1 --measure t", "2 repeats"),
        ("sweep --repeats 3 --scatter world.drog=0.1 --measure t", "did you mean `drag`?"),
        ("sweep --vary world.drag=0,1 --converge", "--measure"),
        ("sweep --vary world.drag=0,1 --measure t --out a.gif", ".svg"),
        ("sweep --vary world.drag=0,1 --measure t --out a.svg --fit a*(x", "--fit"),
        ("sweep --vary world.drag=0,1 --measure t --out a.svg --table none.csv", "none.csv"),
        ("run --measure kinetic:mean@3..5", "outside the run"),
        ("run --measure kinetic:mean@1-5", "FROM..TO"),
        ("run --measure t:when(kinetic)", "< or >"),
        ("render --out a.jpg", ".png, .gif"),
        ("render --out a.png --size 5x5", "WIDTHxHEIGHT"),
        ("render --out a.svg --plot 0", "no entry 0"),
        ("render --out a.gif --set view.speed=0.001", "five minutes"),
        ("render --out nowhere/a.png", "nowhere"),
    ];
    for (words, cause) in cases {
        let outcome = folder.try_to(&format!("{words} scene.toml --seconds 1"));
        assert!(
            outcome.status == Some(2) && outcome.err.contains(cause),
            "{words}: {}",
            outcome.err
        );
    }
    assert_eq!(folder.files(), ["scene.toml"]);
    for (plot, cause) in [
        ("y = 'ball.7.x'", "line 14: plot.0.y: there is no entry 7"),
        ("formula = 'sin x'", "plot.0.formula"),
    ] {
        let outcome =
            Folder::with(&format!("{SPRING}[[plot]]\n{plot}")).try_to("run scene.toml --seconds 0");
        assert!(outcome.status == Some(2) && outcome.err.contains(cause), "{}", outcome.err);
    }
}

#[test]
fn plots_and_instruments_survive_a_save() {
    let lab = "[[probe]]\nname = 'a.b'\nposition = [1, 1]\n[[ruler]]\nfrom = [0, 0]\nto = [1, 2]\n[[plot]]\nx = 'spring.0.length'\ny = ['ball.bob.vx', 'probe.a.b.height']\nfit = 'line'\nmeasured = [[1, 2]]\n";
    let folder = Folder::with(&format!("{SPRING}{lab}"));
    folder.run("run scene.toml --seconds 0 --set view.arrows.force=true --set plot.0.x=t --save saved.toml");
    let saved = folder.read("saved.toml");
    assert!(
        saved.contains("[[plot]]\ny = [\"ball.bob.vx\", \"probe.a.b.height\"]\nfit = \"line\"")
            && saved.contains("arrows.force = true"),
        "{saved}"
    );
    assert_eq!(folder.run("run saved.toml --seconds 0 --save -"), saved);
}

#[test]
fn render_makes_a_picture_and_a_clip_with_no_display() {
    let folder = Folder::with(SPRING);
    folder.run("render scene.toml --seconds 0.5 --out a.png --size 320x200");
    let picture = resvg::tiny_skia::Pixmap::load_png(folder.path("a.png")).unwrap();
    assert_eq!((picture.width(), picture.height()), (320, 200));
    folder.run("render scene.toml --seconds 0.5 --out bare --size 320x200");
    assert_eq!(fs::read(folder.path("bare.png")).unwrap(), fs::read(folder.path("a.png")).unwrap());
    folder.run("render scene.toml --seconds 0.4 --out a.GIF --size 320x200");
    let clip = gif::Decoder::new(fs::File::open(folder.path("a.GIF")).unwrap()).unwrap();
    let frames: Vec<_> = clip.into_iter().map(Result::unwrap).collect();
    assert!(frames.len() == 11 && frames[0].delay == 4 && frames[0].buffer != frames[10].buffer);
}

#[test]
fn names_stay_text_in_csv_and_svg() {
    let folder = Folder::with(
        &(SPRING.replace("'bob'", "\"=1+<b>&\\u0007\"") + "[[plot]]\ny = ['ball.1.x', 'ball.1.y']"),
    );
    for file in ["a.csv", "a.svg", "a.png"] {
        folder.run(&format!("render scene.toml --seconds 0.5 --plot 0 --out {file}"));
    }
    let (csv, svg) = (folder.read("a.csv"), folder.read("a.svg"));
    assert!(
        csv.starts_with("\u{feff}Time (s),'=1+<b>& : x (m),'=1+<b>& : y (m)\n0,3,0\n")
            && csv.lines().count() == 32,
        "{csv}"
    );
    assert!(svg.contains("=1+&lt;b&gt;&amp; : x") && !svg.contains("<b>"));
    assert_eq!(resvg::tiny_skia::Pixmap::load_png(folder.path("a.png")).unwrap().width(), 1920);
}

#[test]
fn table_shows_how_a_file_is_read() {
    let folder = Folder::with("");
    folder.write("good.csv", "Pendel\n@t [s];x [cm]\n0,5;2\n1;\n1,5;-3,25\n");
    assert_eq!(folder.run("table good.csv"), "'@t (s),x (cm)\n0.5,2\n1,\n1.5,-3.25\n");
    folder.write("bad.csv", "t;x\n1;1,500\n");
    let outcome = folder.try_to("table bad.csv");
    assert!(
        outcome.status == Some(2) && outcome.err.contains("bad.csv, line 2"),
        "{}",
        outcome.err
    );
}
