//! Plays in the real window. `.ci/run` installs what this needs and runs it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::harness::*;

/// Long enough for a software renderer to draw a frame.
const BEAT: Duration = Duration::from_millis(400);

/// Ends a process even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let tries = (0..300).map(|_| {
        sleep(BEAT);
        found()
    });
    tries.flatten().next().unwrap_or_else(|| panic!("gave up waiting for {what}"))
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver"]
fn a_click_draws_a_ball_and_a_drag_throws_one() {
    let arguments =
        ["-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"];
    let mut screen =
        Running(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().unwrap());
    let number = BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let display = format!(":{number}");
    let call = |line: String| {
        let words: Vec<_> = line.split(' ').collect();
        let output =
            Command::new(words[0]).args(&words[1..]).env("DISPLAY", &display).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };

    let folder = Folder::with(&room(16.0, 10.0, 0.8, 0.2));
    let mut game = folder.command("scene.toml --paused --save saved.toml");
    game.env("DISPLAY", &display).env("XDG_DATA_HOME", folder.path("data"));
    let mut game = Running(game.env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap());
    let window = wait_for("the window", || {
        call("xdotool search --onlyvisible --name Sloshbox".into())
            .lines()
            .next()
            .map(str::to_owned)
    });
    let color_at = |x: u32, y: u32| {
        call(format!("import -window {window} -depth 8 -format %[hex:p{{{x},{y}}}] info:"))
    };
    let send = |words: &str| {
        call(format!("xdotool {}", words.replace("to", &format!("mousemove --window {window}"))));
        sleep(BEAT);
    };
    wait_for("the floor", || color_at(395, 307).starts_with("FBFAF6").then_some(()));
    call(format!("xdotool windowfocus {window}"));

    send("to 400 307 click 1");
    wait_for("the ball", || color_at(395, 307).starts_with("3D7EA6").then_some(()));
    ["to 600 400 mousedown 1", "to 660 340", "mouseup 1", "to 1277 600 click 1", "key Escape"]
        .into_iter()
        .for_each(send);
    assert!(wait_for("the exit", || game.0.try_wait().unwrap()).success());

    let balls = folder.frames("saved.toml --seconds 0").remove(0).balls;
    assert_eq!((balls.len(), balls[0].v), (2, DVec2::ZERO));
    near((balls[1].at - balls[0].at).to_angle(), dvec2(200.0, -93.0).to_angle(), 1e-6);
    near(balls[1].v.to_angle().to_degrees(), 45.0, 1e-6);
}
