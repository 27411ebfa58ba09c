//! Lets `--set` change a saved bottle. A save lists what a bottle holds one by one, and has no `fill`.

use super::Contents;
use crate::kernels::polygon;
use crate::model::Bottle;
use crate::scene::draft::Draft;

/// The bottles that hold listed water or balls, by index, as they were written.
pub struct Held(Vec<(usize, Bottle, Contents)>);

impl Held {
    /// Writes down what each holds, as if the file had said so.
    pub fn declare(draft: &mut Draft) -> Self {
        let mut all = Vec::new();
        for (index, (bottle, contents)) in draft.bottles.iter_mut().enumerate() {
            if bottle.id.is_some() && *contents == Contents::default() {
                *contents = draft.scene.contents(bottle);
                all.push((index, bottle.clone(), *contents));
            }
        }
        Self(all)
    }

    /// Empties each bottle that has changed since, to be filled afresh. The rest keep what they hold.
    pub fn settle(self, draft: &mut Draft, refills_all: bool) {
        let scene = &mut draft.scene;
        for (index, old, held) in self.0 {
            let (new, contents) = &mut draft.bottles[index];
            let reshaped = new.inside() != old.inside()
                || (new.motion.position, new.motion.angle)
                    != (old.motion.position, old.motion.angle);
            let beads = |bottle: &Bottle| (bottle.bead_radius, bottle.bead_restitution);
            if reshaped || contents.beads != held.beads || beads(new) != beads(&old) {
                let is_bead = scene.is_bead_of(&old);
                scene.balls.retain(|ball| !is_bead(&ball));
            } else {
                contents.beads = 0;
            }
            if !reshaped
                && !refills_all
                && (contents.fill, contents.particles) == (held.fill, held.particles)
            {
                contents.fill = 0.0;
                contents.particles = None;
                continue;
            }
            scene.particles.retain(|particle| particle.parcel.bottle != old.id);
            if contents.particles == held.particles {
                // They stay as large as they were.
                let area = |fill: f64, bottle: &Bottle| fill * polygon::area(&bottle.inside());
                let growth = area(contents.fill, new) / area(held.fill, &old);
                contents.particles =
                    held.particles.map(|count| (count as f64 * growth).round().max(1.0) as u64);
            }
        }
    }
}
