//! Figures of sweeps, the scenes that figures carry, and clips.

use std::fs;

use mp4_atom::{Any, Decode};
use resvg::tiny_skia::Pixmap;

use crate::harness::*;
use crate::lab::{SPRING, number};

const SWEEP: &str =
    "sweep scene.toml --seconds 12 --vary ball.bob.mass=0.1:1:4:log --measure ball.bob.x:frequency";

fn words_in(svg: &str) -> Vec<String> {
    let drawing = roxmltree::Document::parse(svg).unwrap();
    drawing
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap_or_default().trim().to_owned())
        .collect()
}

#[test]
fn a_sweep_is_drawn_with_theory_and_measured_points_in_the_users_words() {
    let folder = Folder::with(SPRING);
    folder.write("lab.csv", "m/g,f/Hz,±\n200,1.4,0.05\n500,0.92,0.05\n");
    let words = "--set sweep.title=<b>&</svg> --set sweep.legend=['','Hooke'] --set sweep.log_y=true --set sweep.conditions=true";
    folder.run(&format!("{SWEEP} --formula 2/pi/sqrt(x) --table lab.csv {words} --out f.svg"));
    let found = words_in(&folder.read("f.svg"));
    for expected in [
        "<b>&</svg>",
        "bob: Mass (kg)",
        "Frequency (Hz)",
        "Simulation",
        "Hooke",
        "Measured",
        "0.1",
        "0.2",
        "0.5",
    ] {
        assert!(found.iter().any(|words| words == expected), "{expected} is not among {found:?}");
    }
    assert!(found.iter().any(|words| words.contains("runs of 12 s")));
    folder.run(&format!("{SWEEP} --table lab.csv --out f.csv"));
    let row = &rows(&folder.read("f.csv"))[1];
    assert_eq!(
        (number(row, "Measured (Hz)"), number(row, "Uncertainty of Measured (Hz)")),
        (0.92, 0.05)
    );
}

#[test]
fn a_figure_or_a_save_runs_the_same_sweep_again() {
    let folder = Folder::with(SPRING);
    let sweep = format!(
        "{SWEEP} --set spring.0.stiffness=20 --nudge 0.3 --repeats 2 --scatter spring.0.stiffness=1"
    );
    let table = folder.run(&format!("{sweep} --out f.svg --save saved.toml"));
    folder.run(&format!("{sweep} --out f.png"));
    for file in ["f.svg", "f.png", "saved.toml"] {
        assert_eq!(folder.run(&format!("sweep {file}")), table, "{file}");
        assert_eq!(
            folder.run(&format!("run {file} --seconds 0 --save -")).split("[sweep]").nth(1),
            folder.read("saved.toml").split("[sweep]").nth(1)
        );
    }
    folder.write("cut.png", &fs::read(folder.path("f.png")).unwrap()[..200]);
    for (words, cause) in [
        ("sweep cut.png", "carries no scene"),
        ("sweep f.svg --out f.svg", "f.svg"),
        ("run f.svg --seconds 0 --save f.svg", "f.svg"),
        ("sweep scene.toml", "no sweep of its own"),
    ] {
        let outcome = folder.try_to(words);
        assert!(
            outcome.status == Some(2) && outcome.err.contains(cause),
            "{words}: {}",
            outcome.err
        );
    }
}

#[test]
fn a_colour_map_grows_lighter_with_its_value() {
    let folder = Folder::with(&ball([0.0, 0.0], [0.0, 0.0], ""));
    folder.run("sweep scene.toml --seconds 0 --vary ball.0.velocity.x=1:3:3 --vary ball.0.mass=1,2 --measure px --out map.png --size 600x400");
    let picture = Pixmap::load_png(folder.path("map.png")).unwrap();
    // px is 1, 3, 4 and 6 in these cells.
    let greens = [(300, 500), (850, 500), (580, 200), (850, 200)]
        .map(|(x, y)| picture.pixel(x, y).unwrap().green());
    assert!(greens[0] < 10 && greens[3] > 220 && greens.is_sorted_by(|a, b| a < b), "{greens:?}");
}

#[test]
fn a_gif_keeps_the_colour_of_a_small_mark() {
    let speck = still([1.0, 1.0], "radius = 0.04; color = '#d01010'");
    let folder =
        Folder::with(&(room(10.0, 10.0, 1.0, 0.0) + &still([5.0, 5.0], "radius = 3") + &speck));
    for file in ["a.png", "a.gif"] {
        folder.run(&format!("render scene.toml --seconds 0 --out {file}"));
    }
    let (picture, mut options) =
        (Pixmap::load_png(folder.path("a.png")).unwrap(), gif::DecodeOptions::new());
    options.set_color_output(gif::ColorOutput::RGBA);
    let frame = options
        .read_info(fs::File::open(folder.path("a.gif")).unwrap())
        .unwrap()
        .into_iter()
        .next()
        .unwrap()
        .unwrap();
    assert!(picture.pixels().iter().any(|pixel| pixel.red() > 180 && pixel.green() < 60));
    assert!(
        picture.data().iter().zip(frame.buffer.iter()).map(|(a, b)| a.abs_diff(*b)).max()
            < Some(24)
    );
}

#[test]
fn an_mp4_has_every_frame_at_the_size_asked_for_and_a_plot_beside_the_scene() {
    let folder = Folder::with(&format!("{SPRING}[[plot]]\ny = 'ball.bob.x'"));
    folder.run("render scene.toml --seconds 2.4 --plot 0 --size 641x361 --out a.mp4");
    let file = fs::read(folder.path("a.mp4")).unwrap();
    let mut rest = &file[..];
    let [Any::Ftyp(_), Any::Mdat(frames), Any::Moov(index)] =
        [(); 3].map(|()| Any::decode(&mut rest).unwrap())
    else {
        panic!("other boxes")
    };
    let (track, table) = (&index.trak[0].tkhd, &index.trak[0].mdia.minf.stbl);
    let mp4_atom::StszSamples::Different { sizes } = &table.stsz.samples else {
        panic!("no sizes")
    };
    assert_eq!((track.width.integer(), track.height.integer(), sizes.len()), (640, 360, 61));
    assert_eq!(
        (sizes.iter().sum::<u32>() as usize, &table.stss.as_ref().unwrap().entries[..]),
        (frames.data.len(), &[1, 51][..])
    );
    assert!(file[table.stco.as_ref().unwrap().entries[0] as usize..].starts_with(&frames.data));
}

#[test]
fn the_command_of_the_tutorial_on_sloshing_gives_converged_frequencies_that_agree_with_theory() {
    let command = |page: &'static str| page.rsplit("```").nth(1).unwrap().replace(['\\', '\r'], "");
    let english = command(include_str!("../docs/tutorials.md"));
    assert_eq!(english, command(include_str!("../docs/sloshing.zh.md")));
    // Without its spaces, the formula would have unknown names.
    let parts: Vec<_> = english.trim_start_matches("sh\nsloshbox").split('"').collect();
    let folder = Folder::with("");
    fs::create_dir(folder.path("docs")).unwrap();
    folder.write("docs/practice-table.csv", include_str!("../docs/practice-table.csv"));
    let mut command = folder.command(parts[0]);
    let output = command.arg(parts[1]).args(parts[2].split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let points = rows(str::from_utf8(&output.stdout).unwrap());
    assert_eq!(points.len(), 5);
    for point in points {
        let (k, depth) = (std::f64::consts::PI / 0.2, 0.2 * number(&point, "bottle.tank.fill"));
        let theory = (9.81 * k * (k * depth).tanh()).sqrt() / std::f64::consts::TAU;
        near(number(&point, "bottle.tank.water_x:frequency@1.5.."), theory, 0.01 * theory);
    }
    assert!(Pixmap::load_png(folder.path("sloshing.png")).is_ok());
}
