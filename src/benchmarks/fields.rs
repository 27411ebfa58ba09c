//! What fields, pair potentials and charges cost.

use std::time::Instant;

use crate::physics::{self, SolverMemory};
use crate::scene::Source;

const ROUNDS: usize = 12;
const STEPS: usize = 5;

const GAS: &str = "world = { gravity = [0, 0], restitution = 1, friction = 0 }
arena.size = [160, 160]
scatter = [{ count = 20000, radius = 0.2, speed = 3 }]\n";
const FIELD: &str = "field = [{ force = ['-0.01 (x - 80) - 0.01 vx', '0.5 sin(y / 9 - t)'] }]";
const ATOMS: &str = "world = { gravity = [0, 0], restitution = 1, friction = 0 }
arena.size = [90, 90]
pair = [{ potential = '4 (1 / r^12 - 1 / r^6)', cutoff = 2.5 }]
lattice = [{ position = [2, 2], spacing = [1.2, 1.2], columns = 71, rows = 71, radius = 0.2 }]";
const CLOUD: &str =
    "world = { gravity = [0, 0], collisions = false, softening = 1, attraction = G }
solver.substeps = 1
scatter = [
    { count = 10000, from = [0, 0], to = [100, 100], radius = 0.1, charge = Q },
    { count = 10000, from = [0, 0], to = [100, 100], radius = 0.1, charge = -Q },
]";

pub fn cost() {
    let cloud = |attraction, charge| CLOUD.replace('G', attraction).replace('Q', charge);
    let scenes = [
        ("20,000 balls", GAS.to_owned()),
        ("in a formula field", GAS.to_owned() + FIELD),
        ("20,000 stars", cloud("0.01", "0")),
        ("20,000 mixed charges", cloud("0", "1e-6")),
        ("5,041 Lennard-Jones atoms", ATOMS.to_owned()),
    ];
    let mut runs = scenes.map(|(name, text)| {
        let mut world = crate::simulation::headless_world();
        Source::new(name, format!("format = 1\n{text}"))
            .load()
            .expect("a valid scene")
            .spawn(&mut world);
        (name, world, 0.0, 0)
    });
    // They take turns, so that each meets the same load on the machine.
    // Inside the thread pool, as in `sloshbox run`.
    rayon::scope(|_| {
        for _ in 0..ROUNDS {
            for (_, world, seconds, substeps) in &mut runs {
                let started = Instant::now();
                for _ in 0..STEPS {
                    physics::step(world).expect("a sound scene");
                    *substeps += world.resource::<SolverMemory>().substeps;
                }
                *seconds += started.elapsed().as_secs_f64();
            }
        }
    });
    println!("{:<28}{:>12}{:>14}", "scene", "ms a step", "ms a substep");
    for (name, _, seconds, substeps) in runs {
        let [step, substep] =
            [(ROUNDS * STEPS) as f64, f64::from(substeps)].map(|count| 1e3 * seconds / count);
        println!("{name:<28}{step:>12.2}{substep:>14.2}");
    }
}
