//! Times `sloshbox run` on each scene in `benches/scenes`, and sets it against the time that the
//! window would take to play the same stretch. `cargo bench -- cloth` runs those with that name.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// Scene seconds that are timed. Every scene plays at a speed of 1.
const SECONDS: f64 = 5.0;
const THREADS: &str = "2";
const REPEATS: usize = 3;
/// The built-in scenes that are timed too.
const BUILT_IN: [&str; 1] = ["bottle"];

/// The middle of several runs, in real seconds.
fn time(scene: &Path, seconds: f64) -> Result<f64, Box<dyn Error>> {
    let mut times = Vec::new();
    for _ in 0..REPEATS {
        let mut run = Command::new(env!("CARGO_BIN_EXE_sloshbox"));
        run.arg("run").arg(scene).args(["--threads", THREADS, "--seconds", &seconds.to_string()]);
        let (started, output) = (Instant::now(), run.output()?);
        times.push(started.elapsed().as_secs_f64());
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
    }
    times.sort_by(f64::total_cmp);
    Ok(times[REPEATS / 2])
}

fn main() -> Result<(), Box<dyn Error>> {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/scenes");
    let mut scenes: Vec<_> = folder.read_dir()?.flatten().map(|file| file.path()).collect();
    scenes.sort();
    scenes.extend(BUILT_IN.map(Into::into));
    println!("{:<20}{:>12}{:>14}", "scene", "ms a step", "× real time");
    for scene in scenes {
        let name = scene.file_stem().unwrap_or_default().to_string_lossy();
        if name.contains(&wanted) {
            // A run of no steps takes out the time to load.
            let stepping = time(&scene, SECONDS)? - time(&scene, 0.0)?;
            println!(
                "{name:<20}{:>12.1}{:>14.2}",
                1e3 * stepping / (60.0 * SECONDS),
                SECONDS / stepping
            );
        }
    }
    Ok(())
}
