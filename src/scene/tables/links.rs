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
        if self.kind.is_joint() {
            return joint(self);
        }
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
            field("anchors", &mut self.anchors).unit("m"),
            field("solid", &mut self.solid),
            field("look", &mut self.look),
            field("color", &mut self.color),
        ]);
        fields
    }
}

fn joint(link: &mut Link) -> Vec<Field<'_>> {
    let (topic, settings) = (link.kind.name(), &mut **link.joint.get_or_insert_default());
    let field = |key, slot| Field::new(topic, key, slot);
    let mut fields = vec![Field::new("link", "name", &mut link.name)];
    let arrow_keys = Field::new("joint", "arrow_keys", &mut settings.arrow_keys);
    fields.extend(match link.kind {
        LinkKind::Hinge => vec![
            field("limits", in_degrees(&mut settings.limits)).unit("°").slider(-180.0, 180.0),
            field("speed", in_degrees(&mut settings.speed)).unit("°/s").slider(-720.0, 720.0),
            field("max_torque", &mut settings.strength)
                .unit("N·m")
                .positive(0.1, 1000.0)
                .allow(NotNegative),
            arrow_keys,
            field("torque", &mut settings.torque).unit("N·m").slider(-20.0, 20.0),
            field("escapement", &mut settings.escapement).unit("N·m").slider(-1.0, 1.0),
            field("stiffness", &mut link.stiffness)
                .unit("N·m/rad")
                .allow(NotNegative)
                .slider(0.0, 100.0),
            field("damping", &mut link.damping)
                .unit("N·m·s/rad")
                .allow(NotNegative)
                .slider(0.0, 5.0),
        ],
        LinkKind::Slider => vec![
            field("along", &mut settings.along).slider(-1.0, 1.0).required(),
            field("limits", &mut settings.limits).unit("m").slider(-5.0, 5.0),
            field("speed", &mut settings.speed).unit("m/s").slider(-5.0, 5.0),
            field("max_force", &mut settings.strength)
                .unit("N")
                .positive(0.1, 1000.0)
                .allow(NotNegative),
            arrow_keys,
            field("stiffness", &mut link.stiffness)
                .unit("N/m")
                .allow(NotNegative)
                .slider(0.0, 100.0),
            field("damping", &mut link.damping).unit("N·s/m").allow(NotNegative).slider(0.0, 10.0),
        ],
        LinkKind::Gear => vec![field("ratio", &mut settings.ratio).slider(-5.0, 5.0).required()],
        _ => Vec::new(),
    });
    if link.kind != LinkKind::Gear {
        fields.push(
            Field::new("link", "breaking_force", &mut link.breaking_force)
                .unit("N")
                .positive(1.0, 1e4),
        );
    }
    fields.push(Field::new("link", "color", &mut link.color));
    fields
}

impl Section for WrittenLink {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let kind = self.link.kind;
        let mut fields = vec![
            Field::new(
                if kind.is_joint() { "joint" } else { "link" },
                "between",
                &mut self.between,
            )
            .required(),
        ];
        match kind {
            LinkKind::String => fields.extend([
                Field::new("link", "over", &mut self.over),
                Field::new("link", "wrap", in_degrees(&mut self.wrap)).unit("°"),
            ]),
            LinkKind::Hinge => fields.push(Field::new("hinge", "at", &mut self.at).unit("m")),
            _ => {}
        }
        fields.extend(self.link.fields().into_iter().filter(|field| field.key != "anchors"));
        // A file may leave the length out.
        if let Some(length) = fields.iter_mut().find(|field| field.key == "length") {
            length.slot = &mut self.length;
        }
        fields.push(
            Field::new(
                if kind.is_joint() { "joint" } else { "link" },
                "anchors",
                &mut self.anchors,
            )
            .unit("m"),
        );
        if kind.is_joint() {
            fields.push(
                Field::new("joint", "rest_angle", in_degrees(&mut self.rest_angle)).unit("°"),
            );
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
