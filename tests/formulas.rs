//! Constants, formulas of quantities, and what is said of a formula that is wrong.

use crate::harness::*;

const SCENE: &str = "[constants]\nk = 2\n'ω' = 3\n[world]\ngravity = [0, 0]\n\
    [[ball]]\nname = 'free-one'\nposition = [0, 9]\n[[ball]]\nposition = [0, 0]\npath.x = 'k cos(ω t)'\n\
    [[curve]]\nx = 's'\ny = '-k - s^2'\nrange = [0, 1]\n[[field]]\nforce = ['k', 0]\n\
    [[plot]]\ny = 'ball.free-one.vx^2 / k'\nformula = 'k t^2'\n";

#[test]
fn every_formula_knows_the_constants_and_a_setting_a_sweep_and_a_save_reach_them() {
    let folder = Folder::with(SCENE);
    folder.run("run scene.toml --seconds 0.5 --set constants.k=4 --save half.toml");
    let [pushed, led] = folder.measure("half.toml --seconds 0.5", ["ball.0.vx", "ball.1.x"]);
    near_vector(dvec2(pushed, led), [4.0, 4.0 * 3_f64.cos()], 1e-9);
    assert!(folder.read("half.toml").contains("ball.free-one.vx^2 / k"));
    for key in ["constants.k", "field.0.force.x"] {
        let swept =
            rows(&folder.run(&format!(
                "sweep scene.toml --seconds 1 --vary {key}=1:3:3 --measure ball.0.vx"
            )));
        (1..).zip(swept).for_each(|(force, row)| {
            near(row["ball.0.vx"].parse().unwrap(), f64::from(force), 1e-9)
        });
    }
}

#[test]
fn a_measure_may_be_a_formula_of_quantities() {
    let [energy, most] =
        measured(SCENE, 1.0, ["ball.free-one.vx^2/2-kinetic+k", "0-ball.1.x:peak"]);
    near(energy, 2.0, 1e-9);
    near(most, -2.0 * 3_f64.cos(), 1e-9);
}

#[test]
fn a_wrong_formula_is_refused_with_its_place_and_a_suggestion() {
    let deep = format!("[[field]]\nmagnetic = '{}x'", "(".repeat(99));
    let cases: [(&str, &[&str]); 12] = [
        (
            "[constants]\nstiff = 1\n[[field]]\nforce = ['-stif x', 0]",
            &["line 4", "field.0.force.x", "`stif`", "`stiff`", "character 2"],
        ),
        (
            "[[field]]\nname = 'well'\npotential = 'x t'",
            &["field.well.potential", "`t`", "x, y, m, q"],
        ),
        ("[[field]]\nelectric = 'x'", &["field.0.electric", "two numbers or formulas"]),
        ("[[field]]\nmagnetic = nan", &["field.0.magnetic", "`nan`"]),
        ("[[field]]\nfrom = [0, 0]", &["field.0.to", "both"]),
        (
            "[[ball]]\nname = 'moon'\nposition = [0, 0]\n[[field]]\non = ['mon']",
            &["field.0.on", "`moon`"],
        ),
        ("[constants]\nm = 1\n[[field]]\nforce = ['m', 0]", &["`m`", "rename"]),
        ("[constants]\n'two words' = 1", &["line 3", "constants.two words"]),
        ("[constants]\nk = 'soft'", &["constants.k", "number"]),
        ("[[pair]]\npotential = '1 / (r - 2)'\ncutoff = 2", &["pair.0.cutoff", "r = 2"]),
        ("[[plot]]\ny = 'kinetc / 2'", &["plot.0.y", "`kinetic`"]),
        (&deep, &["60 deep"]),
    ];
    for (scene, parts) in cases {
        let outcome = Folder::with(scene).try_to("run scene.toml --seconds 1");
        assert!(
            outcome.status == Some(2) && parts.iter().all(|part| outcome.err.contains(part)),
            "{}",
            outcome.err
        );
    }
    let outcome = Folder::with(SCENE).try_to("run scene.toml --seconds 1 --set constants.K=1");
    assert!(outcome.status == Some(2) && outcome.err.contains("`k`"), "{}", outcome.err);
}

#[test]
fn a_value_that_turns_infinite_stops_the_run_and_names_the_formula_the_body_and_the_time() {
    let mover = ball([0.0, 0.0], [1.0, 0.0], "name = 'probe'");
    let cases = [
        (table("field", "force = [0, 'sqrt(0.505 - x)']"), "field.0.force.y = sqrt(0.505 - x)"),
        (
            table("pair", "potential = '1e-9 sqrt(r - 1.495)'") + &still([2.0, 0.0], ""),
            "pair.0.potential",
        ),
    ];
    for (law, named) in cases {
        let folder = Folder::with(&format!("{SPACE}{mover}{law}"));
        let outcome = folder.try_to("run scene.toml --seconds 1");
        assert!(
            outcome.status == Some(1)
                && [named, "probe", "t = 0.5 s"].iter().all(|part| outcome.err.contains(part)),
            "{}",
            outcome.err
        );
    }
}

#[test]
fn an_emitter_stops_at_the_limit_of_bodies_and_says_so() {
    let outcome = Folder::with(&table("emitter", "position = [0, 0]; rate = 1e9"))
        .try_to("run scene.toml --seconds 0.05");
    assert!(
        outcome.status == Some(0) && outcome.err.contains("An emitter has stopped"),
        "{}",
        outcome.err
    );
}
