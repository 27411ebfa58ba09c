//! Every parameter's key, unit and range. Its default is that of its type, and its label and help
//! are in `assets/locales`, under `topic-key`.

mod games;
mod lab;
mod links;
mod plots;
mod shapes;
mod water;

use super::Ball;
use super::field::Allowed::{Between, NotNegative, Positive};
use super::field::{Field, Section, in_degrees};
use super::galaxy::Galaxy;
use super::generate::{Lattice, Scatter};
use crate::model::*;
use crate::physics::SavedMemory;

/// TOML's whole numbers end a little above this.
const LARGEST_COUNT: f64 = 9.2e18;
const LARGEST_ID: f64 = limits::LARGEST_ID as f64;

impl Section for About {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("about", "title", &mut self.title),
            Field::new("about", "description", &mut self.description),
            Field::new("about", "seed", &mut self.seed)
                .allow(Between(0.0, LARGEST_COUNT))
                .slider(0.0, 100.0),
        ]
    }
}

impl Section for WorldSettings {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("world", key, slot);
        vec![
            field("gravity", &mut self.gravity).unit("m/s²").slider(-25.0, 25.0),
            field("wind", &mut self.wind).unit("N").slider(-20.0, 20.0),
            field("drag", &mut self.drag).unit("N·s/m").allow(NotNegative).slider(0.0, 3.0),
            field("quadratic_drag", &mut self.quadratic_drag).unit("kg/m").allow(NotNegative),
            field("attraction", &mut self.attraction)
                .unit("N·m²/kg²")
                .allow(NotNegative)
                .slider(0.0, 10.0),
            field("coulomb", &mut self.coulomb)
                .unit("N·m²/C²")
                .allow(NotNegative)
                .slider(0.0, 2e10),
            field("softening", &mut self.softening).unit("m").allow(NotNegative),
            field("restitution", &mut self.restitution).allow(Between(0.0, 1.0)),
            field("friction", &mut self.friction).allow(NotNegative),
            field("static_friction", &mut self.static_friction).allow(NotNegative),
            field("rolling_friction", &mut self.rolling_friction)
                .allow(NotNegative)
                .slider(0.0, 0.1),
            field("collisions", &mut self.collisions),
            field("merge", &mut self.merge),
            field("viscosity", &mut self.viscosity)
                .unit("Pa·s")
                .positive(0.001, 100.0)
                .allow(NotNegative),
            field("thickness", &mut self.thickness).unit("m").positive(0.1, 20.0),
            field("water_slips", &mut self.water_slips),
            field("surface_tension", &mut self.surface_tension)
                .unit("N/m")
                .positive(0.01, 100.0)
                .allow(NotNegative),
            field("contact_angle", in_degrees(&mut self.contact_angle))
                .unit("°")
                .allow(Between(0.0, 180.0))
                .slider(0.0, 180.0),
            field("air_pressure", &mut self.air_pressure)
                .unit("Pa")
                .allow(NotNegative)
                .slider(0.0, 101_325.0),
        ]
    }
}

impl Section for ViewSettings {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("view", key, slot);
        vec![
            field("speed", &mut self.speed).unit("×").positive(0.02, 10.0),
            field("grid", &mut self.grid),
            field("dark", &mut self.dark),
            field("names", &mut self.names),
            field("tool", &mut self.tool),
            field("cells", &mut self.cells),
            field("strain", &mut self.strain),
            field("water", &mut self.water),
            field("arrows.velocity", &mut self.arrows.velocity),
            field("arrows.momentum", &mut self.arrows.momentum),
            field("arrows.acceleration", &mut self.arrows.acceleration),
            field("arrows.force", &mut self.arrows.force),
            field("arrows.free_body", &mut self.arrows.free_body),
            field("arrows.scale", &mut self.arrows.scale).unit("×").positive(0.1, 10.0),
            field("field_arrows", &mut self.field_arrows),
            field("equipotentials", &mut self.equipotentials),
            field("trails", &mut self.trails),
            field("strobe", &mut self.strobe),
            field("trail_seconds", &mut self.trail_seconds).unit("s").positive(0.2, 60.0),
            field("strobe_seconds", &mut self.strobe_seconds).unit("s").positive(0.02, 2.0),
            field("center_of_mass", &mut self.center_of_mass),
            field("speed_colors", &mut self.speed_colors),
            field("follow_center", &mut self.follow_center),
            field("follow_ball", &mut self.follow_ball).allow(Between(0.0, LARGEST_ID)),
            field("center", &mut self.center).unit("m"),
            field("size", &mut self.size).unit("m").allow(Positive),
        ]
    }
}

impl Section for Arena {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let size = Field::new("arena", "size", &mut self.size).unit("m").positive(1.0, 50.0);
        [size.required()].into_iter().chain(surface(&mut self.surface)).collect()
    }
}

impl Section for SolverSettings {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("solver", key, slot);
        let substeps = Between(1.0, limits::SUBSTEPS as f64);
        vec![
            field("step", &mut self.step).unit("s").positive(0.001, 0.2),
            field("substeps", &mut self.substeps).allow(substeps).slider(1.0, 64.0),
            field("integrator", &mut self.integrator),
            field("opening_angle", &mut self.opening_angle).unit("rad").allow(Between(0.0, 1.0)),
        ]
    }
}

impl Section for Clock {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("clock", "time", &mut self.time).unit("s").allow(NotNegative),
            Field::new("clock", "collisions", &mut self.collisions)
                .allow(Between(0.0, LARGEST_COUNT)),
        ]
    }
}

impl Section for SavedMemory {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("memory", key, slot).allow(NotNegative);
        let substeps = Between(0.0, limits::SUBSTEPS as f64);
        vec![
            field("substeps", &mut self.substeps).allow(substeps),
            field("link_substeps", &mut self.link_substeps).allow(substeps),
            field("whip_substeps", &mut self.whip_substeps).allow(substeps),
            field("attraction_stiffness", &mut self.attraction_stiffness).unit("1/s²"),
            field("contact_stress", &mut self.contact_stress).unit("1/s²"),
            field("sound_speed", &mut self.sound_speed).unit("m/s").allow(Positive),
            field("water_head", &mut self.water_head).unit("m²/s²"),
            field("water_slip", &mut self.water_slip).unit("m²/s²"),
        ]
    }
}

impl Section for Scatter {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("scatter", key, slot);
        let own = [
            field("count", &mut self.count).allow(Between(0.0, limits::BALLS as f64)).required(),
            field("from", &mut self.from).unit("m"),
            field("to", &mut self.to).unit("m"),
            field("speed", &mut self.speed).unit("m/s").allow(NotNegative),
            field("max_radius", &mut self.max_radius).unit("m").allow(Positive),
        ];
        own.into_iter().chain(shared_by_many(&mut self.ball)).collect()
    }
}

impl Section for Lattice {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("lattice", key, slot);
        let count = Between(1.0, limits::BALLS as f64);
        let own = [
            field("position", &mut self.position).unit("m").required(),
            field("spacing", &mut self.spacing).unit("m").required(),
            field("columns", &mut self.columns).allow(count),
            field("rows", &mut self.rows).allow(count),
            field("staggered", &mut self.staggered),
        ];
        own.into_iter().chain(shared_by_many(&mut self.ball)).collect()
    }
}

impl Section for Galaxy {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("galaxy", key, slot);
        let own = [
            field("position", &mut self.position).unit("m").required(),
            field("size", &mut self.size).unit("m").allow(Positive).required(),
            field("count", &mut self.count).allow(Between(0.0, limits::BALLS as f64)).required(),
            field("core_mass", &mut self.core_mass).unit("kg").allow(Positive),
            field("clockwise", &mut self.clockwise),
        ];
        own.into_iter().chain(shared_by_many(&mut self.ball)).collect()
    }
}

fn surface(surface: &mut Surface) -> [Field<'_>; 5] {
    [
        Field::new("surface", "restitution", &mut surface.restitution).allow(Between(0.0, 1.0)),
        Field::new("surface", "friction", &mut surface.friction).allow(NotNegative),
        Field::new("surface", "static_friction", &mut surface.static_friction).allow(NotNegative),
        Field::new("surface", "rolling_friction", &mut surface.rolling_friction)
            .allow(NotNegative)
            .slider(0.0, 0.1),
        Field::new("surface", "contact_angle", in_degrees(&mut surface.contact_angle))
            .unit("°")
            .allow(Between(0.0, 180.0))
            .slider(0.0, 180.0),
    ]
}

fn path(Course { x, y, angle, .. }: &mut Course) -> impl Iterator<Item = Field<'_>> {
    Course::KEYS
        .into_iter()
        .zip([x, y, angle])
        .map(|(key, formula)| Field::new("body", key, formula).formula_of(&["t"]))
}

fn moment(moment: &mut Option<f64>) -> Field<'_> {
    Field::new("body", "moment", moment).unit("kg·m²").positive(0.001, 100.0)
}

/// The fields of a ball that is a pattern for others.
pub fn shared_by_many(ball: &mut Ball) -> impl Iterator<Item = Field<'_>> {
    ball.fields().into_iter().filter(|field| {
        !["id", "name", "position"].contains(&field.key) && !Course::KEYS.contains(&field.key)
    })
}
