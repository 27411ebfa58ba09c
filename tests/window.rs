//! Plays in the real window. `.ci/run` installs what this needs and runs it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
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

/// A screen of its own, with the game on it.
struct Desk {
    display: String,
    folder: Folder,
    game: Running,
    window: String,
    screen: Running,
}

impl Desk {
    /// Returns once the scene is drawn.
    fn open(screen_size: &str, flags: &str, environment: &[(&str, &str)]) -> Self {
        let arguments = format!("-displayfd 1 -screen 0 {screen_size}x24 -nolisten tcp -noreset");
        let mut screen = Running(
            Command::new("Xvfb").args(arguments.split(' ')).stdout(Stdio::piped()).spawn().unwrap(),
        );
        let number =
            BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (display, folder) = (format!(":{number}"), Folder::with(&room(16.0, 10.0, 0.8, 0.2)));
        let mut game = folder.command(&format!("scene.toml --paused {flags}"));
        game.env("DISPLAY", &display).env("XDG_DATA_HOME", folder.path("data"));
        game.env("WINIT_X11_SCALE_FACTOR", "1").envs(environment.iter().copied());
        let game =
            Running(game.stderr(File::create(folder.path("said")).unwrap()).spawn().unwrap());
        let mut desk = Self { display, folder, game, window: String::new(), screen };
        let search = || {
            desk.call("xdotool search --onlyvisible --name Sloshbox")
                .lines()
                .next()
                .map(str::to_owned)
        };
        desk.window = wait_for("the window", search);
        desk.wait_for_color("F8FBFF");
        desk.call(&format!("xdotool windowfocus {}", desk.window));
        desk
    }

    fn call(&self, line: &str) -> String {
        let words: Vec<_> = line.split(' ').collect();
        let output =
            Command::new(words[0]).args(&words[1..]).env("DISPLAY", &self.display).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }

    /// Just left of where [`Self::make_ball`] clicks.
    fn wait_for_color(&self, color: &str) {
        let look =
            format!("import -window {} -depth 8 -format %[hex:p{{595,307}}] info:", self.window);
        wait_for(color, || self.call(&look).starts_with(color).then_some(()));
    }

    fn send(&self, words: &str) {
        self.call(&format!(
            "xdotool {}",
            words.replace("to", &format!("mousemove --window {}", self.window))
        ));
        sleep(BEAT);
    }

    fn make_ball(&self) {
        self.send("to 600 307 click 1");
        self.wait_for_color("2F80D0");
    }

    fn wait_for_exit(&mut self) -> ExitStatus {
        wait_for("the exit", || self.game.0.try_wait().unwrap())
    }

    fn kept_work(&self) -> Option<String> {
        let files = fs::read_dir(self.folder.path("data/sloshbox/unsaved")).ok()?.flatten();
        let scene = files.map(|file| file.path()).find(|path| path.extension().is_some());
        fs::read_to_string(scene?).ok()
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver"]
fn a_click_draws_a_ball_and_a_drag_throws_one() {
    let mut desk = Desk::open("1600x900", "--save saved.toml", &[]);
    desk.make_ball();
    for words in
        ["to 800 400 mousedown 1", "to 860 340", "mouseup 1", "to 1277 600 click 1", "key Escape"]
    {
        desk.send(words);
    }
    assert!(desk.wait_for_exit().success());

    let balls = desk.folder.frames("saved.toml --seconds 0").remove(0).balls;
    assert_eq!((balls.len(), balls[0].v), (2, DVec2::ZERO));
    near((balls[1].at - balls[0].at).to_angle(), dvec2(200.0, -93.0).to_angle(), 1e-6);
    near(balls[1].v.to_angle().to_degrees(), 45.0, 1e-6);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and an OpenGL driver"]
fn on_old_opengl_it_plays_and_a_signal_to_stop_keeps_the_work() {
    let no_vulkan = ("VK_ICD_FILENAMES", "none");
    let old = [
        no_vulkan,
        ("MESA_GL_VERSION_OVERRIDE", "3.3"),
        ("MESA_GLES_VERSION_OVERRIDE", "3.0"),
        ("LIBGL_ALWAYS_SOFTWARE", "1"),
    ];
    let mut desk = Desk::open("1600x900", "", &old);
    desk.make_ball();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill {}", desk.game.0.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(desk.wait_for_exit().signal(), Some(15));
    let (kept, said) = (desk.kept_work().unwrap(), desk.folder.read("said"));
    assert!(kept.contains("kept on: signal") && kept.contains("[[ball]]"), "{kept}");
    assert!(said.contains("drawn in software") && said.contains("told to stop"), "{said}");
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver"]
fn it_fits_a_laptop_at_150_percent_and_a_lost_display_loses_no_work() {
    let mut desk = Desk::open("1366x768", "", &[("WINIT_X11_SCALE_FACTOR", "1.5")]);
    let geometry = format!("xdotool getwindowgeometry {}", desk.window);
    wait_for("the fit", || desk.call(&geometry).contains("1342x636").then_some(()));
    desk.send("to 600 400 click 1");
    wait_for("the copy", || desk.kept_work());
    desk.screen.0.kill().unwrap();
    assert!(!desk.wait_for_exit().success() && desk.kept_work().unwrap().contains("[[ball]]"));
}
