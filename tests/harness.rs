//! Runs the program in a folder of its own, and reads its tables.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

pub use bevy::math::{DVec2, dvec2};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use tempfile::TempDir;

pub const G: f64 = 9.81;
pub const STEP: f64 = 1.0 / 60.0;
/// No gravity, and no loss in collisions.
pub const SPACE: &str = "[world]\ngravity = [0, 0]\nrestitution = 1\nfriction = 0\n";

pub struct Folder(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    /// Holds `scene.toml`: a format line, and then this text.
    pub fn with(scene: &str) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("a folder 文件 ").tempdir().unwrap());
        folder.write("scene.toml", format!("format = 1\n{scene}"));
        folder
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(file), contents).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let files = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The words are split at spaces.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sloshbox"));
        // Whatever the language of whoever runs the tests.
        command.args(if words.contains("--lang") { &[][..] } else { &["--lang", "en"] });
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn try_to(&self, words: &str) -> Outcome {
        let output = self.command(words).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code(), out, err }
    }

    /// Returns the standard output of a command that must succeed.
    pub fn run(&self, words: &str) -> String {
        let outcome = self.try_to(words);
        assert_eq!(outcome.status, Some(0), "{words}: {}", outcome.err);
        outcome.out
    }

    pub fn measure<const N: usize>(
        &self,
        scene_and_flags: &str,
        quantities: [&str; N],
    ) -> [f64; N] {
        let row =
            &rows(&self.run(&format!(
                "run {scene_and_flags} --measure {}",
                quantities.join(" --measure ")
            )))[0];
        quantities.map(|quantity| row[quantity].parse().unwrap())
    }

    pub fn frames(&self, scene_and_flags: &str) -> Vec<Frame> {
        let bodies = self.run(&format!("run {scene_and_flags} --bodies - --totals totals.csv"));
        let (bodies, totals) = (rows(&bodies), rows(&self.read("totals.csv")));
        let number = |row: &Row, column: &str| row[column].parse::<f64>().unwrap();
        let vector = |row: &Row, x: &str, y: &str| dvec2(number(row, x), number(row, y));
        let body = |row: &Row| Ball {
            at: vector(row, "x", "y"),
            v: vector(row, "vx", "vy"),
            angle: number(row, "angle").to_radians(),
            spin: number(row, "spin").to_radians(),
            radius: number(row, "radius"),
            mass: number(row, "mass"),
        };
        let of = |kind: &str, time: &str| {
            let rows =
                &bodies[bodies.partition_point(|row| number(row, "t") < time.parse().unwrap())..];
            let rows = rows.iter().take_while(|row| row["t"] == time);
            rows.filter(|row| row["kind"] == kind).map(body).collect()
        };
        let frame = |row: &Row| Frame {
            t: number(row, "t"),
            balls: of("ball", &row["t"]),
            plates: [of("box", &row["t"]), of("polygon", &row["t"])]
                .into_iter()
                .flat_map(Vec::into_iter)
                .collect(),
            bottles: of("bottle", &row["t"]),
            water: of("water", &row["t"]),
            kinetic: number(row, "kinetic"),
            energy: number(row, "energy"),
            momentum: vector(row, "px", "py"),
            angular_momentum: number(row, "angular_momentum"),
            collisions: number(row, "collisions") as u64,
        };
        totals.iter().map(frame).collect()
    }
}

pub type Row = HashMap<String, String>;

pub fn rows(table: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let header = reader.headers().unwrap().clone();
    let row = |cells: csv::StringRecord| {
        header.iter().zip(&cells).map(|(k, v)| (k.into(), v.into())).collect()
    };
    reader.records().map(|cells| row(cells.unwrap())).collect()
}

/// Angles are in radians.
#[derive(Clone, Copy, Debug)]
pub struct Ball {
    pub at: DVec2,
    pub v: DVec2,
    pub angle: f64,
    pub spin: f64,
    pub radius: f64,
    pub mass: f64,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub t: f64,
    pub balls: Vec<Ball>,
    /// The boxes, and then the polygons.
    pub plates: Vec<Ball>,
    pub bottles: Vec<Ball>,
    pub water: Vec<Ball>,
    pub kinetic: f64,
    pub energy: f64,
    pub momentum: DVec2,
    pub angular_momentum: f64,
    pub collisions: u64,
}

impl Frame {
    /// In radii of the smaller ball.
    pub fn deepest_overlap(&self) -> f64 {
        let depth = |a: &Ball, b: &Ball| {
            (a.radius + b.radius - a.at.distance(b.at)) / a.radius.min(b.radius)
        };
        let pairs = self
            .balls
            .iter()
            .enumerate()
            .flat_map(|(i, a)| self.balls[..i].iter().map(move |b| depth(a, b)));
        pairs.fold(0.0, f64::max)
    }

    /// Of the water's mass.
    pub fn centre(&self) -> DVec2 {
        self.water.iter().map(|drop| drop.at * drop.mass).sum::<DVec2>() / self.water_mass()
    }

    pub fn water_mass(&self) -> f64 {
        self.water.iter().map(|drop| drop.mass).sum()
    }

    pub fn rms_flow(&self) -> f64 {
        (self.water.iter().map(|drop| drop.v.length_squared()).sum::<f64>()
            / self.water.len() as f64)
            .sqrt()
    }

    pub fn top_speed(&self) -> f64 {
        self.balls.iter().map(|ball| ball.v.length()).fold(0.0, f64::max)
    }
}

pub fn film(scene: &str, seconds: f64, every: f64) -> Vec<Frame> {
    Folder::with(scene).frames(&format!("scene.toml --seconds {seconds} --every {every}"))
}

pub fn after(scene: &str, seconds: f64) -> Frame {
    Folder::with(scene).frames(&format!("scene.toml --seconds {seconds}")).pop().unwrap()
}

/// A `[[ball]]`. `more` is further keys, parted by semicolons.
pub fn ball(at: impl Into<DVec2>, v: impl Into<DVec2>, more: &str) -> String {
    format!(
        "[[ball]]\nposition = {}\nvelocity = {}\n{}\n",
        at.into(),
        v.into(),
        more.replace(';', "\n")
    )
}

/// Any table, with its keys parted by semicolons.
pub fn table(name: &str, keys: &str) -> String {
    format!("[[{name}]]\n{}\n", keys.replace(';', "\n"))
}

pub fn block(at: impl Into<DVec2>, size: impl Into<DVec2>, more: &str) -> String {
    table("box", &format!("position = {}; size = {}; {more}", at.into(), size.into()))
}

/// The values of these quantities at the end of a run.
pub fn measured<const N: usize>(scene: &str, seconds: f64, quantities: [&str; N]) -> [f64; N] {
    Folder::with(scene).measure(&format!("scene.toml --seconds {seconds}"), quantities)
}

pub fn still(at: impl Into<DVec2>, more: &str) -> String {
    ball(at, DVec2::ZERO, more)
}

pub fn wall(points: impl IntoIterator<Item = impl Into<DVec2>>) -> String {
    let points: Vec<_> = points.into_iter().map(|point| point.into().to_string()).collect();
    format!("[[wall]]\npoints = [{}]\n", points.join(", "))
}

/// Ordinary gravity in a box.
pub fn room(width: f64, height: f64, restitution: f64, friction: f64) -> String {
    format!(
        "[world]\nrestitution = {restitution}\nfriction = {friction}\n[arena]\nsize = [{width}, {height}]\n"
    )
}

#[track_caller]
pub fn near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn near_vector(found: DVec2, expected: impl Into<DVec2>, tolerance: f64) {
    let expected = expected.into();
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn keeps_energy(frames: &[Frame], share: f64) {
    for frame in frames {
        near(frame.energy / frames[0].energy, 1.0, share);
    }
}

/// A `[[spring]]`, `[[rod]]` or `[[string]]` between the balls with these ids.
pub fn link(kind: &str, from: usize, to: usize, more: &str) -> String {
    format!("[[{kind}]]\nbetween = [{from}, {to}]\n{}\n", more.replace(';', "\n"))
}

/// Of a swing, given as times and values, from where it crosses its mean.
pub fn period(swing: impl Iterator<Item = (f64, f64)>) -> f64 {
    let swing: Vec<_> = swing.collect();
    let mean = swing.iter().map(|point| point.1).sum::<f64>() / swing.len() as f64;
    let rising = swing.windows(2).filter(|pair| pair[0].1 < mean && pair[1].1 >= mean);
    let time = |pair: &[(f64, f64)]| {
        pair[0].0 + (pair[1].0 - pair[0].0) * (mean - pair[0].1) / (pair[1].1 - pair[0].1)
    };
    let times: Vec<f64> = rising.map(time).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64
}

/// The settings of a property test: so many cases from a fixed seed, with no shrinking.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}
