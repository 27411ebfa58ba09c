//! `run` and `scenes`: their tables, flags and files.

use crate::harness::*;

const PAIR: &str = "[[ball]]\nname = 'the.moon'\nposition = [0, 0]\n[[ball]]\nposition = [5, 0]\n";

fn times(flags: &str) -> Vec<f64> {
    Folder::with(PAIR).frames(&format!("scene.toml {flags}")).iter().map(|frame| frame.t).collect()
}

#[test]
fn the_tables_have_their_columns() {
    let folder = Folder::with(PAIR);
    let bodies = "t,id,name,kind,x,y,vx,vy,angle,spin,radius,mass\n0,0,the.moon,ball,0,0,0,0,0,0,0.25,1\n0,1,,ball,5,0,0,0,0,0,0.25,1\n";
    assert_eq!(folder.run("run scene.toml --seconds 0 --bodies -"), bodies);
    let totals = "t,balls,water,kinetic,potential,energy,px,py,angular_momentum,collisions,\
        drag_loss,damper_loss,impact_loss,friction_loss,viscous_loss,wind_work,own_work,bottle_work,hand_work,error,\
        motor_work,belt_work,path_work,numerical_loss,surface_work,tap_work,drain_work,field_work,emitter_work\n0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0\n";
    assert_eq!(folder.run("run scene.toml --seconds 0 --totals -"), totals);
}

#[test]
fn rows_come_at_the_start_at_each_multiple_and_at_the_end_never_twice() {
    assert_eq!(times("--seconds 2"), [0.0, 2.0]);
    assert_eq!(times("--seconds 0.3 --every 0.1"), [0.0, 0.1, 0.2, 0.3]);
    assert_eq!(times("--seconds 0.1 --every 0.04"), [0.0, 3.0, 5.0, 6.0].map(|steps| steps / 60.0));
    assert_eq!(times("--seconds 0.02 --every 1e-30"), [0.0, 1.0, 2.0].map(|steps| steps / 60.0));
    assert_eq!(times("--seconds 1e-9 --every 5"), [0.0, STEP]);
}

#[test]
fn set_reaches_any_value_by_name_or_index() {
    let sets = "--set world.gravity=[0,-1.62] --set ball.the.moon.mass=3 --set ball.1.position.1=7 --set solver.integrator=verlet";
    let end = Folder::with(PAIR).frames(&format!("scene.toml --seconds 1 {sets}")).remove(1);
    assert_eq!(end.balls[0].mass, 3.0);
    near_vector(end.balls[1].at, [5.0, 7.0 - 0.81], 1e-12);
}

#[test]
fn set_reaches_into_a_walls_points_and_takes_numbers_as_shells_write_them() {
    let folder = Folder::with(&wall([[0.0, 0.0], [1.0, 1.0]]));
    let saved = folder.run("run scene.toml --seconds 0 --save - --set wall.0.points.1=[3,4] --set wall.0.points.0.y=.5");
    assert!(saved.contains("points = [[0, 0.5], [3, 4]]"), "{saved}");
}

#[test]
fn a_table_begins_with_a_byte_order_mark_only_on_request() {
    let folder = Folder::with(PAIR);
    folder.write("measured.csv", "时间,x\n0,1\n");
    for words in [
        "run scene.toml --seconds 0 --bodies -",
        "run scene.toml --seconds 0 --measure t",
        "sweep scene.toml --seconds 0 --vary world.drag=0:1:2 --totals -",
        "table measured.csv",
    ] {
        assert_eq!(folder.run(&format!("{words} --bom")), format!("\u{feff}{}", folder.run(words)));
    }
    assert!(folder.run("run scene.toml --seconds 0 --bom --save -").starts_with("format"));
}

#[test]
fn balls_keep_their_ids_and_the_scenes_order() {
    let folder = Folder::with(
        &[still([0.0, 0.0], "id = 7"), still([1.0, 0.0], ""), still([2.0, 0.0], "id = 0")].concat(),
    );
    folder.run("run scene.toml --seconds 1 --save scene.toml");
    let table = rows(&folder.run("run scene.toml --seconds 0 --bodies -"));
    assert_eq!(
        table.iter().map(|row| (&*row["id"], &*row["x"])).collect::<Vec<_>>(),
        [("7", "0"), ("1", "1"), ("0", "2")]
    );
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    // The first is solved as a pile, and the second is not.
    for (count, width) in [(7000, 90.0), (900, 12.0)] {
        let scatter = format!("count = {count}; radius = 0.15; max_radius = 0.3; speed = 2");
        let folder = Folder::with(&(room(width, 40.0, 0.3, 0.3) + &table("scatter", &scatter)));
        let run = |threads| {
            folder.run(&format!("run scene.toml --seconds 2.5 --threads {threads} --save -"))
        };
        let alone = run(1);
        assert!(run(2) == alone && run(7) == alone);
    }
}

#[test]
fn names_stay_text_in_a_table_and_in_a_save() {
    let folder = Folder::with(
        &(still([0.0, 0.0], "name = '=1+1'") + &still([1.0, 0.0], r#"name = "a, \"b\"\n[球]""#)),
    );
    folder.run("run scene.toml --seconds 0 --save saved.toml");
    let table = rows(&folder.run("run saved.toml --seconds 0 --bodies -"));
    assert_eq!([&table[0]["name"], &table[1]["name"]], ["'=1+1", "a, \"b\"\n[球]"]);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let folder = Folder::with(PAIR);
    folder.write(
        "windows.toml",
        format!("\u{feff}{}", folder.read("scene.toml").replace('\n', "\r\n")),
    );
    let run = |file| folder.run(&format!("run {file} --seconds 1 --bodies -"));
    assert_eq!(run("windows.toml"), run("scene.toml"));
}

#[test]
fn a_scatter_follows_its_seed_and_overlaps_nothing() {
    let scatter = "[[scatter]]\ncount = 200\nradius = 0.1\nmax_radius = 0.2\nspeed = 3\n";
    let folder = Folder::with(
        &(room(10.0, 10.0, 1.0, 0.0)
            + &wall([[0.0, 2.0], [10.0, 2.0]])
            + &still([5.0, 6.0], "radius = 2")
            + scatter),
    );
    let start =
        |seed| folder.frames(&format!("scene.toml --seconds 0 --set seed={seed}")).remove(0);
    let first = start(0);
    assert_eq!((first.balls.len(), first.deepest_overlap()), (201, 0.0));
    for ball in &first.balls[1..] {
        assert!((ball.at.y - 2.0).abs() >= ball.radius && ball.at.min_element() >= ball.radius);
        near(ball.v.length(), 3.0, 1e-12);
        near(ball.mass, (ball.radius / 0.1).powi(2), 1e-12);
    }
    assert_ne!(start(1).balls[1].at, first.balls[1].at);
    // Stored scenes rely on a seed giving these very balls in every release.
    assert_eq!(first.balls[200].at, dvec2(2.2024042615349946, 7.8914053192415645));
}

#[test]
fn a_run_that_stops_being_finite_names_the_ball_and_keeps_the_last_good_state() {
    let folder = Folder::with(
        &(room(9.0, 9.0, 1.0, 0.0)
            + &still([1.0, 1.0], "")
            + &still(
                [5.0, 5.0],
                "name = 'rocket'; force = [1e60, 0]; mass = 0.5; hits_walls = false",
            )),
    );
    let outcome = folder.try_to("run scene.toml --seconds 5 --bodies bodies.csv --save last.toml");
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.err.contains("ball 1 (\"rocket\") stopped being finite"), "{}", outcome.err);
    let last = folder.frames("last.toml --seconds 0").remove(0);
    near(last.t, 0.5, 1.1 * STEP);
    assert_eq!(rows(&folder.read("bodies.csv"))[3]["t"], last.t.to_string());
}

#[test]
fn a_ball_too_fast_to_follow_stops_the_run_instead_of_hanging_it() {
    let folder =
        Folder::with(&(room(9.0, 9.0, 1.0, 0.0) + &ball([1.0, 1.0], [1e30, 0.0], "name = 'ray'")));
    let outcome = folder.try_to("run scene.toml --seconds 5");
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.err.contains("(\"ray\") is too fast"), "{}", outcome.err);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_window_says_what_it_needs() {
    let outcome = Folder::with("").try_to("scene.toml");
    assert_eq!(outcome.status, Some(1));
    assert!(
        outcome.err.contains("needs a display") && !outcome.err.contains("panicked"),
        "{}",
        outcome.err
    );
}
