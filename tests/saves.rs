//! A save opens again, and goes on as the run would have.

use crate::harness::*;

#[test]
fn a_save_carries_on_as_if_the_run_had_never_stopped() {
    let folder = Folder::with("");
    for scene in ["gas", "galaxies", "dam-break", "tank", "orbit", "coupled-oscillators"] {
        folder.run(&format!("run {scene} --seconds 0.25 --save half.toml"));
        let whole = folder.run(&format!("run {scene} --seconds 0.5 --save -"));
        assert!(folder.run("run half.toml --seconds 0.25 --save -") == whole, "{scene}");
        assert!(
            folder.run("run half.toml --seconds 0 --save -") == folder.read("half.toml"),
            "{scene}"
        );
    }
}

#[test]
fn every_built_in_scene_opens_again_from_its_save() {
    let folder = Folder::with("");
    for name in folder.run("scenes").lines().filter_map(|line| line.split(' ').next()) {
        folder.run(&format!("run {name} --seconds 0.2 --save saved.toml"));
        assert!(
            folder.run("run saved.toml --seconds 0 --save -") == folder.read("saved.toml"),
            "{name}"
        );
    }
}

#[test]
fn a_step_too_long_to_keep_a_ball_in_the_arena_is_told_and_its_save_opens() {
    let balls = still([2.18, 0.545], "radius = 0.14") + &ball([6.41, 7.99], [-2.69, 5.0], "");
    let folder = Folder::with(&format!(
        "[solver]\nstep = 1000\n[arena]\nsize = [10, 10]\n{balls}{}",
        link("spring", 1, 0, "stiffness = 38")
    ));
    let outcome = folder.try_to("run scene.toml --seconds 1 --save after.toml");
    assert!(
        outcome.status == Some(1) && outcome.err.contains("step is too long"),
        "{}",
        outcome.err
    );
    let balls = folder.frames("after.toml --seconds 0").remove(0).balls;
    assert!(balls.iter().all(|ball| ball.at.min_element() > 0.0 && ball.at.max_element() < 10.0));
}

#[test]
fn a_stored_save_opens_even_if_its_run_had_lost_a_ball() {
    let folder = Folder::with(&format!(
        "[clock]\ntime = 3\n[arena]\nsize = [4, 4]\n{}{}",
        still([7.0, 1.0], "id = 0"),
        still([3.0, 1.0], "id = 1")
    ));
    assert_eq!(folder.frames("scene.toml --seconds 0.5")[1].balls[0].at.x, 7.0);
    assert_eq!(folder.try_to("run scene.toml --seconds 0 --set arena.size=[2,2]").status, Some(2));
}

/// The fixture stands for links that users have sent, and never changes.
#[test]
fn links_of_the_first_version_open() {
    let folder = Folder::with("");
    for link in include_str!("fixtures/links-1.txt").lines() {
        assert_eq!(folder.frames(&format!("{link} --seconds 0"))[0].balls[0].at.x, 4.0);
    }
    let cut = folder.try_to("run https://example.org/#v=1&data=eNpL --seconds 1");
    assert!(cut.status == Some(2) && cut.err.contains("cut short"), "{}", cut.err);
}
