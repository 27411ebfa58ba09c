//! The parameters of water and of bottles.

use super::{LARGEST_ID, moment, path, surface};
use crate::model::{Bottle, limits};
use crate::scene::Particle;
use crate::scene::field::Allowed::{Between, NotNegative, Positive};
use crate::scene::field::{Field, Section, in_degrees};
use crate::scene::filling::{Block, Contents};

impl Section for Block {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("water", key, slot);
        vec![
            field("from", &mut self.from).unit("m").required(),
            field("to", &mut self.to).unit("m").required(),
            field("particles", &mut self.particles).allow(Between(1.0, limits::PARTICLES as f64)),
            field("velocity", &mut self.velocity).unit("m/s"),
        ]
    }
}

impl Section for Particle {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("particle", key, slot);
        vec![
            field("id", &mut self.id).allow(Between(0.0, LARGEST_ID)),
            field("position", &mut self.position).unit("m").required(),
            field("velocity", &mut self.velocity).unit("m/s"),
            field("area", &mut self.parcel.area).unit("m²").allow(Positive).required(),
            field("pressure", &mut self.parcel.pressure).unit("Pa"),
            field("layer", &mut self.parcel.layer).allow(Between(0.0, 1.0)),
            field("bottle", &mut self.parcel.bottle).allow(Between(0.0, LARGEST_ID)),
            field("air_distance", &mut self.parcel.air_distance).allow(Between(0.0, 1e4)),
            field("memory", &mut self.parcel.memory).unit("m/s").allow(Between(-1e38, 1e38)),
        ]
    }
}

impl Section for Contents {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("bottle", key, slot);
        let particles = Between(1.0, limits::PARTICLES as f64);
        vec![
            field("fill", &mut self.fill).allow(Between(0.0, 1.0)),
            field("particles", &mut self.particles).allow(particles).slider(100.0, 5000.0),
            field("beads", &mut self.beads)
                .allow(Between(0.0, limits::BEADS as f64))
                .slider(0.0, 600.0),
        ]
    }
}

impl Section for Bottle {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("bottle", key, slot);
        let motion = &mut self.motion;
        let script = &mut motion.script;
        let own = [
            field("id", &mut self.id).allow(Between(0.0, LARGEST_ID)),
            field("name", &mut self.name),
            field("position", &mut motion.position).unit("m").slider(0.0, 20.0).required(),
            field("size", &mut self.size).unit("m").positive(0.5, 20.0).required(),
            field("shape", &mut self.shape),
            field("profile", &mut self.profile),
            field("sealed", &mut self.sealed),
            field("angle", in_degrees(&mut motion.angle)).unit("°").slider(-180.0, 180.0),
            field("max_tilt", in_degrees(&mut self.max_tilt))
                .unit("°")
                .allow(NotNegative)
                .slider(0.0, 180.0),
            field("tilt_rate", in_degrees(&mut self.tilt_rate)).unit("°/s").positive(5.0, 360.0),
            field("tilt", in_degrees(&mut script.tilt)),
            field("shake.amplitude", &mut script.shake.amplitude).unit("m").slider(-0.5, 0.5),
            field("shake.frequency", &mut script.shake.frequency).unit("Hz").positive(0.1, 10.0),
            field("shake.until", &mut script.shake.until)
                .unit("s")
                .allow(NotNegative)
                .slider(0.0, 20.0),
            field("poses", in_degrees(&mut script.poses)),
            field("bead_radius", &mut self.bead_radius).unit("m").positive(0.02, 1.0),
            field("bead_restitution", &mut self.bead_restitution).allow(Between(0.0, 1.0)),
            field("free", &mut self.free),
            field("mass", &mut self.mass).unit("kg").positive(0.01, 100.0),
            field("velocity", &mut motion.velocity).unit("m/s").slider(-20.0, 20.0),
            field("spin", in_degrees(&mut motion.spin)).unit("°/s").slider(-2000.0, 2000.0),
            moment(&mut self.moment),
        ];
        own.into_iter().chain(surface(&mut self.surface)).chain(path(&mut script.path)).collect()
    }
}

/// A bottle as a file has it.
impl Section for (Bottle, Contents) {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = self.0.fields();
        let sealed = fields.iter().position(|field| field.key == "sealed").unwrap_or_default();
        fields.splice(sealed..sealed, self.1.fields());
        fields
    }
}
