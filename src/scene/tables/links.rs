//! The parameters of links, and of the tables that make many.

use super::shared_by_many;
use crate::model::{Link, LinkKind, limits};
use crate::scene::field::Allowed::{Between, NotNegative, Positive};
use crate::scene::field::{Field, Section, in_degrees};
use crate::scene::links::WrittenLink;
use crate::scene::nets::{Cloth, Fabric, Rope, SoftBody};

impl Section for Link {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("link", key, slot);
        let is_spring = self.kind == LinkKind::Spring;
        let length = field("length", &mut self.length).unit("m").slider(0.05, 10.0);
        let mut fields = vec![
            field("name", &mut self.name),
            length.allow(if is_spring { NotNegative } else { Positive }),
        ];
        if is_spring {
            let stiffness = field("stiffness", &mut self.stiffness).unit("N/m").positive(1.0, 1e4);
            fields.extend([
                stiffness.allow(NotNegative).required(),
                field("damping", &mut self.damping)
                    .unit("N·s/m")
                    .allow(NotNegative)
                    .slider(0.0, 10.0),
                field("breaking_strain", &mut self.breaking_strain).positive(0.01, 10.0),
            ]);
        }
        fields.extend([
            field("breaking_force", &mut self.breaking_force).unit("N").positive(1.0, 1e4),
            field("solid", &mut self.solid),
            field("look", &mut self.look),
            field("color", &mut self.color),
        ]);
        fields
    }
}

impl Section for WrittenLink {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = vec![Field::new("link", "between", &mut self.between).required()];
        if self.link.kind == LinkKind::String {
            fields.push(Field::new("link", "over", &mut self.over));
            fields.push(Field::new("link", "wrap", in_degrees(&mut self.wrap)).unit("°"));
        }
        fields.extend(self.link.fields());
        // A file may leave the length out.
        if let Some(length) = fields.iter_mut().find(|field| field.key == "length") {
            length.slot = &mut self.length;
        }
        fields
    }
}

impl Section for Rope {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("rope", key, slot);
        let own = [
            field("points", &mut self.points).unit("m").required(),
            field("sag", &mut self.sag).unit("m"),
            field("links", &mut self.links).allow(Between(1.0, limits::LINKS as f64)),
            field("pin", &mut self.pin),
        ];
        own.into_iter().chain(fabric(&mut self.fabric)).collect()
    }
}

impl Section for Cloth {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("cloth", key, slot);
        let count = Between(2.0, limits::BALLS as f64);
        let own = [
            field("from", &mut self.from).unit("m").required(),
            field("to", &mut self.to).unit("m").required(),
            field("columns", &mut self.columns).allow(count),
            field("rows", &mut self.rows).allow(count),
            field("pin", &mut self.pin),
            field("pin_at", &mut self.pin_at).unit("m"),
            field("shear", &mut self.shear).allow(Between(0.0, 1.0)),
            field("bending", &mut self.bending).allow(Between(0.0, 1.0)),
        ];
        own.into_iter().chain(fabric(&mut self.fabric)).collect()
    }
}

impl Section for SoftBody {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("soft_body", key, slot);
        let own = [
            field("position", &mut self.position).unit("m").required(),
            field("size", &mut self.size).unit("m").allow(Positive),
            field("rings", &mut self.rings).allow(Between(1.0, 300.0)),
        ];
        own.into_iter().chain(fabric(&mut self.fabric)).collect()
    }
}

fn fabric(fabric: &mut Fabric) -> impl Iterator<Item = Field<'_>> {
    let field = |key, slot| Field::new("fabric", key, slot);
    let own = [
        field("name", &mut fabric.name),
        field("mass", &mut fabric.mass).unit("kg").allow(Positive),
        field("radius", &mut fabric.radius).unit("m").allow(Positive),
        field("stiffness", &mut fabric.stiffness).unit("N/m").allow(NotNegative),
        field("damping", &mut fabric.damping).unit("N·s/m").allow(NotNegative),
        field("solid", &mut fabric.solid),
        field("breaking_strain", &mut fabric.breaking_strain).allow(Positive),
        field("breaking_force", &mut fabric.breaking_force).unit("N").allow(Positive),
    ];
    let of_knots = shared_by_many(&mut fabric.ball);
    own.into_iter()
        .chain(of_knots.filter(|field| !["mass", "radius", "pinned"].contains(&field.key)))
}
