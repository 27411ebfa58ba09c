//! Each entry of the energy ledger against theory, and what is left over.

use std::f64::consts::PI;

use proptest::prelude::*;

use crate::harness::*;

const ENTRIES: [&str; 12] = [
    "drag_loss",
    "damper_loss",
    "impact_loss",
    "friction_loss",
    "viscous_loss",
    "wind_work",
    "own_work",
    "bottle_work",
    "hand_work",
    "field_work",
    "emitter_work",
    "drain_work",
];

struct Books(Vec<Row>);

impl Books {
    fn of(scene: &str, seconds: f64) -> Self {
        Self(rows(
            &Folder::with(scene)
                .run(&format!("run scene.toml --seconds {seconds} --every 0.1 --totals -")),
        ))
    }

    fn column(&self, name: &str) -> impl Iterator<Item = f64> {
        self.0.iter().map(move |row| row[name].parse::<f64>().unwrap())
    }

    fn last(&self, name: &str) -> f64 {
        self.column(name).last().unwrap()
    }

    /// The greatest error, as a share of the ledger's entries and the swing of the kinetic energy.
    fn error(&self) -> f64 {
        let most = |name: &str| self.column(name).map(f64::abs).fold(0.0, f64::max);
        let swing = most("kinetic") - self.column("kinetic").fold(f64::INFINITY, f64::min);
        most("error") / (ENTRIES.map(most).iter().sum::<f64>() + swing)
    }

    /// These entries have these values, and the rest are nothing.
    #[track_caller]
    fn hold(&self, entries: &[(&str, f64)], share: f64) {
        for name in ENTRIES.iter().chain(&["error"]) {
            let expected =
                entries.iter().find(|entry| entry.0 == *name).map_or(0.0, |entry| entry.1);
            assert!(
                (self.last(name) - expected).abs() <= share * entries[0].1.abs(),
                "{name} is {}, and not {expected}",
                self.last(name)
            );
        }
    }
}

#[test]
fn drag_takes_the_energy_of_a_coasting_ball() {
    let coasting = ball([0.0, 0.0], [4.0, 0.0], "mass = 2");
    Books::of(&format!("{SPACE}drag = 0.5\n{coasting}"), 2.0)
        .hold(&[("drag_loss", 16.0 * (1.0 - (-1.0_f64).exp()))], 1e-9);
    Books::of(&format!("{SPACE}quadratic_drag = 0.25\n{coasting}"), 2.0)
        .hold(&[("drag_loss", 12.0)], 1e-4);
}

#[test]
fn a_damper_books_what_it_takes_though_impacts_reverse_its_balls() {
    let dumbbell = still([2.0, 1.0], "radius = 0.1; mass = 0.1")
        + &still([2.0, 1.6], "radius = 0.1")
        + &link("spring", 0, 1, "stiffness = 300; damping = 8");
    let bars = block([1.0, 1.6], [0.6, 0.2], "") + &block([2.4, 1.7], [0.6, 0.2], "angle = 20");
    for body in [
        dumbbell.clone(),
        dumbbell.clone() + "anchors = [[0.05, 0], [0, 0.05]]",
        dumbbell.replace("damping = 8", "damping = 3000"),
        bars.clone() + &link("hinge", 0, 1, "at = [1.7, 1.6]; damping = 20"),
        bars + &link("slider", 0, 1, "along = [1, 1]; stiffness = 100; damping = 50"),
        table("soft_body", "position = [2, 2]; size = 0.5; rings = 2"),
    ] {
        let books = Books::of(&(room(4.0, 4.0, 1.0, 0.2) + &body), 2.0);
        assert!(books.last("damper_loss") > 0.0 && books.error() < 1e-3, "{body}{}", books.error());
    }
}

#[test]
fn wind_and_an_own_force_give_force_times_distance() {
    let scene = format!("{SPACE}wind = [3, 0]\n{}", still([0.0, 0.0], "force = [0, 4]"));
    Books::of(&scene, 2.0).hold(&[("wind_work", 18.0), ("own_work", 32.0)], 1e-9);
}

#[test]
fn an_impact_takes_its_share_of_the_reduced_energy_and_a_merger_all_of_it() {
    let pair = ball([0.0, 0.0], [4.0, 0.0], "") + &still([2.0, 0.0], "mass = 3");
    Books::of(&format!("[world]\ngravity = [0, 0]\nrestitution = 0.5\n{pair}"), 1.0)
        .hold(&[("impact_loss", 6.0 * 0.75)], 1e-9);
    Books::of(&format!("{SPACE}merge = true\n{pair}"), 1.0).hold(&[("impact_loss", 6.0)], 1e-9);
    assert!(Books::of(&format!("{SPACE}merge = true\nattraction = 2\n{pair}"), 1.0).error() < 0.01);
}

#[test]
fn opposite_charges_that_merge_end_their_potential_energy() {
    let pair = still([0.0, 0.0], "charge = 2") + &still([2.0, 0.0], "charge = -3");
    // They start with k q₁ q₂ / r, and end as one ball at rest.
    Books::of(&format!("{SPACE}merge = true\ncoulomb = 1\n{pair}"), 3.0)
        .hold(&[("impact_loss", -3.0)], 1e-3);
}

#[test]
fn a_ball_that_is_merged_drained_or_potted_takes_the_energy_of_its_spring() {
    let tethered = still([0.0, 0.0], "pinned = true")
        + &ball([1.0, 0.0], [4.0, 0.0], "")
        + &link("spring", 0, 1, "stiffness = 4");
    let books = |more: &str| Books::of(&format!("{SPACE}merge = true\n{tethered}{more}"), 1.0);
    books(&still([2.5, 0.0], "pinned = true")).hold(&[("impact_loss", 8.0)], 1e-3);
    books(&table("drain", "from = [2, -1]; to = [3, 1]")).hold(&[("drain_work", -8.0)], 1e-3);
    // The spring is stretched by a metre at the pocket's edge.
    books(&table("pocket", "position = [2.5, 0]; radius = 0.5"))
        .hold(&[("impact_loss", 6.0), ("drain_work", -2.0)], 0.01);
}

#[test]
fn balls_that_roll_into_each_other_merge_and_lie_still() {
    let rolling = |x: f64| ball([x, 0.0], [-x, 0.0], &format!("roll = [{}, 0]", -x));
    let books =
        Books::of(&format!("{SPACE}merge = true\n[table]\n{}{}", rolling(-1.0), rolling(1.0)), 1.0);
    near(books.last("kinetic"), 0.0, 1e-12);
    assert!(books.error() < 1e-6, "{}", books.error());
}

#[test]
fn jointed_balls_that_swing_through_each_other_keep_their_energy_in_a_direct_sum_or_a_tree() {
    let pair = still([-1.0, 0.0], "radius = 0.5") + &still([1.0, 0.0], "radius = 0.5");
    let slider = link("slider", 0, 1, "along = [1, 0]");
    let dust = "position = [0, 100]; spacing = [2, 2]; columns = 20; rows = 15; mass = 1e-9";
    for others in [String::new(), table("lattice", dust)] {
        let books = Books::of(&format!("{SPACE}attraction = 1\n{pair}{slider}{others}"), 6.0);
        // At the centre of a uniform sphere, the potential is 3/2 of that at its surface.
        assert!(books.column("potential").any(|potential| potential < -2.8));
        assert!(books.error() < 0.01, "{}", books.error());
    }
}

/// Nine balls that attract, with charges, magnets and springs, in a potential well.
fn bound_balls() -> impl Strategy<Value = String> {
    let one = ([-1.0..1.0, -1.0..1.0], 0.5..2.0, -1.0..1.0, -300.0..300.0);
    prop::array::uniform9(one).prop_map(|balls: [([f64; 2], f64, f64, f64); 9]| {
        let balls = (0..).zip(balls).map(|(index, (v, mass, charge, magnet))| {
            let at = dvec2(f64::from(index % 3), f64::from(index / 3)) * 1.5 - 1.5;
            ball(at, v, &format!("mass = {mass}; charge = {charge}; magnet = [{magnet}, 0]"))
        });
        let springs =
            [0, 3, 6].map(|from| link("spring", from, from + 1, "stiffness = 3; length = 3"));
        let well = table("field", "potential = 'm (x^2 + y^2)'");
        let parts: String = balls.chain(springs).collect();
        format!("attraction = 0.5\ncoulomb = 1\n{parts}{well}")
    })
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn the_ledger_closes_however_balls_leave(balls in bound_balls()) {
        let drain = table("drain", "from = [0.2, 0.2]; to = [1, 1]");
        let pocket = table("pocket", "position = [0.6, 0.6]; radius = 0.5");
        for (setting, exit) in [("merge = true\n", ""), ("", &drain), ("", &pocket)] {
            let books = Books::of(&format!("{SPACE}{setting}{balls}{exit}"), 4.0);
            prop_assert!(books.last("balls") < 9.0);
            prop_assert!(books.error() < 0.01, "{} with {setting}{exit}", books.error());
        }
    }
}

#[test]
fn friction_takes_a_third_of_a_sliding_discs_energy() {
    Books::of(&(room(40.0, 2.0, 0.8, 0.2) + &ball([1.0, 0.25], [6.0, 0.0], "")), 2.0)
        .hold(&[("friction_loss", 6.0)], 1e-4);
}

#[test]
fn a_damper_takes_all_that_its_spring_held_however_stiff() {
    let ends = still([0.0, 0.0], "pinned = true") + &still([3.0, 0.0], "");
    for (stiffness, damping) in [(20.0, 3.0), (1e5, 3e4)] {
        let spring = link(
            "spring",
            0,
            1,
            &format!("stiffness = {stiffness}; damping = {damping}; length = 2"),
        );
        Books::of(&format!("{SPACE}{ends}{spring}"), 8.0)
            .hold(&[("damper_loss", stiffness / 2.0)], 5e-3);
    }
}

#[test]
fn a_string_that_jerks_and_a_spring_that_breaks_are_impacts() {
    let ends = still([0.0, 0.0], "pinned = true") + &ball([1.0, 0.0], [4.0, 0.0], "");
    Books::of(&format!("{SPACE}{ends}{}", link("string", 0, 1, "length = 2.03")), 1.0)
        .hold(&[("impact_loss", 8.0)], 1e-3);
    let spring = link("spring", 0, 1, "stiffness = 4; breaking_strain = 1");
    Books::of(&format!("{SPACE}{ends}{spring}"), 1.0).hold(&[("impact_loss", 2.0)], 0.02);
}

#[test]
fn a_drive_gives_what_its_damper_takes_at_resonance() {
    let mass = still([0.0, 0.0], "pinned = true")
        + &still([3.0, 0.0], "drive = [2, 0]; drive_frequency = 1");
    let books = Books::of(
        &format!(
            "{SPACE}{mass}{}",
            link("spring", 0, 1, &format!("stiffness = {}; damping = 2", 4.0 * PI * PI))
        ),
        20.0,
    );
    for name in ["own_work", "damper_loss"] {
        // The mean power is F² / 2 c.
        near(books.last(name) - books.column(name).nth(100).unwrap(), 10.0, 0.01);
    }
}

#[test]
fn a_bottle_that_lifts_its_load_does_that_work() {
    let lift = "[[bottle]]\nposition = [0, 0]\nsize = [0.5, 0.6]\nshape = 'box'\nposes = [[0, 0, 0, 0], [0.5, 0, 0, 0], [3, 0, 1, 0], [4, 0, 1, 0]]\n";
    Books::of(&format!("{lift}{}", still([0.0, 0.1], "radius = 0.1")), 5.0)
        .hold(&[("bottle_work", G)], 1e-3);
    Books::of(&format!("{lift}fill = 0.5\nparticles = 400"), 5.0)
        .hold(&[("bottle_work", 150.0 * G)], 0.01);
}

#[test]
fn viscosity_takes_the_energy_of_a_thick_wave() {
    let steps = "[[water]]\nfrom = [0, 0]\nto = [0.5, 0.6]\nparticles = 600\n[[water]]\nfrom = [0.5, 0]\nto = [1, 0.2]\nparticles = 200";
    let books =
        Books::of(&format!("[world]\nviscosity = 50\n[arena]\nsize = [1, 1]\n{steps}"), 8.0);
    // The centre of 400 kg sinks from 0.25 m to 0.2 m.
    books.hold(&[("viscous_loss", 400.0 * G * 0.05)], 0.08);
}

#[test]
fn a_free_bottle_that_lands_books_its_fall() {
    let bottle = "[arena]\nsize = [9, 3]\n[[bottle]]\nposition = [2, 1]\nsize = [0.4, 0.6]\nangle = 20\nfree = true\nmass = 2\nvelocity = [2, 0]\nrestitution = 0.3";
    let books = Books::of(bottle, 5.0);
    assert!(
        books.error() < 0.01
            && books.last("friction_loss") > 1.0
            && books.last("impact_loss") > 5.0,
        "{}",
        books.error()
    );
}

#[test]
fn in_every_built_in_scene_of_balls_and_links_the_error_is_under_one_percent() {
    let folder = Folder::with("");
    let mut errors = Vec::new();
    for name in folder.run("scenes").lines().filter_map(|line| line.split(' ').next()) {
        let text = folder.run(&format!("run {name} --seconds 0 --save -"));
        let speed: f64 =
            text.lines().find_map(|line| line.strip_prefix("speed = ")).unwrap().parse().unwrap();
        if !text.contains("[[particle]]") && !text.contains("[[tap]]") {
            let flags = format!("--seconds {} --every {}", 4.0 * speed, speed / 4.0);
            let books = Books(rows(&folder.run(&format!("run {name} {flags} --totals -"))));
            // Where nothing is exchanged, the error is held to the rounding of the energy.
            let rounding =
                books.column("error").all(|error| error.abs() <= 1e-9 * books.last("kinetic"));
            let so_far = (8..=books.0.len()).map(|rows| Books(books.0[..rows].to_vec()).error());
            errors.extend((!rounding).then(|| (name.to_owned(), so_far.fold(0.0, f64::max))));
        }
    }
    assert!(errors.len() > 10 && errors.iter().all(|error| error.1 < 0.01), "{errors:?}");
}

#[test]
fn a_poor_integrator_shows_in_the_error_and_in_no_entry() {
    let books = Books::of(
        &format!(
            "[solver]\nintegrator = 'semi-implicit-euler'\nsubsteps = 1\n{}",
            still([0.0, 0.0], "")
        ),
        1.0,
    );
    books.hold(&[("error", -G * G * STEP / 2.0)], 1e-9);
}

#[test]
fn a_save_carries_the_ledger_on_and_a_change_to_it_is_the_hands() {
    let folder = Folder::with(&format!("{SPACE}wind = [2, 0]\n{}", still([0.0, 0.0], "")));
    folder.run("run scene.toml --seconds 1 --save half.toml");
    let books =
        Books(rows(&folder.run("run half.toml --seconds 1 --set ball.0.velocity.y=3 --totals -")));
    books.hold(&[("wind_work", 8.0), ("hand_work", 4.5)], 1e-9);
}
