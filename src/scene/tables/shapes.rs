//! The parameters of balls, boxes and polygons, and of walls.

use super::{LARGEST_ID, moment, path, surface};
use crate::model::{Plate, Wall, WallShape};
use crate::scene::Ball;
use crate::scene::field::Allowed::Between;
use crate::scene::field::{Field, Section, in_degrees};

impl Section for Ball {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("ball", key, slot);
        let position = field("position", &mut self.position).unit("m").slider(0.0, 20.0);
        let (is_ball, (position, shape)) = (
            self.build.plate.is_none(),
            match &mut self.build.plate {
                None => (
                    position.required(),
                    field("radius", &mut self.radius).unit("m").positive(0.02, 2.5),
                ),
                Some(Plate::Box(size)) => (
                    position.required(),
                    Field::new("box", "size", size).unit("m").positive(0.02, 10.0).required(),
                ),
                Some(Plate::Polygon(corners)) => (
                    Field { topic: "polygon", ..position },
                    Field::new("polygon", "points", corners).unit("m").required(),
                ),
            },
        );
        let mut fields = vec![
            field("id", &mut self.id).allow(Between(0.0, LARGEST_ID)),
            field("name", &mut self.appearance.name),
            position,
            field("velocity", &mut self.velocity).unit("m/s").slider(-20.0, 20.0),
            shape,
            field("mass", &mut self.mass).unit("kg").positive(0.01, 100.0),
            field("inertia", &mut self.inertia),
            moment(&mut self.build.moment),
            field("angle", in_degrees(&mut self.turning.angle)).unit("°").slider(-180.0, 180.0),
            field("spin", in_degrees(&mut self.turning.spin)).unit("°/s").slider(-2000.0, 2000.0),
            field("roll", &mut self.roll).unit("m/s").slider(-20.0, 20.0),
            field("force", &mut self.force).unit("N").slider(-20.0, 20.0),
            field("drive", &mut self.drive.amplitude).unit("N").slider(-20.0, 20.0),
            field("drive_frequency", &mut self.drive.frequency).unit("Hz").positive(0.05, 20.0),
            field("charge", &mut self.poles.charge).unit("C").slider(-1e-4, 1e-4),
            field("magnet", &mut self.poles.magnet).unit("A·m²").slider(-1e4, 1e4),
        ];
        fields.extend(surface(&mut self.surface));
        fields.extend([
            field("color", &mut self.appearance.color),
            field("pinned", &mut self.roles.pinned),
            field("feels_gravity", &mut self.roles.feels_gravity),
            field("attracts", &mut self.roles.attracts),
            field("collides", &mut self.roles.collides),
            field("hits_walls", &mut self.roles.hits_walls),
        ]);
        fields.extend(path(&mut self.build.path));
        if !is_ball {
            fields.retain(|field| !["inertia", "roll"].contains(&field.key));
        }
        fields
    }
}

impl Section for Wall {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let angle = |topic, key, radians| {
            Field::new(topic, key, in_degrees::<f64>(radians)).unit("°").slider(-360.0, 360.0)
        };
        let mut fields = vec![Field::new("wall", "name", &mut self.name)];
        fields.extend(match &mut self.shape {
            WallShape::Line { points, smooth } => vec![
                Field::new("wall", "points", points).unit("m").required(),
                Field::new("wall", "smooth", smooth),
            ],
            WallShape::Arc { centre, radius, from, to } => vec![
                Field::new("arc", "center", centre).unit("m").slider(0.0, 20.0).required(),
                Field::new("arc", "radius", radius).unit("m").positive(0.1, 10.0).required(),
                angle("arc", "from", from),
                angle("arc", "to", to),
            ],
            WallShape::Curve(curve) => vec![
                Field::new("curve", "x", &mut curve.x).formula_of(&["s"]).required(),
                Field::new("curve", "y", &mut curve.y).formula_of(&["s"]).required(),
                Field::new("curve", "range", &mut curve.range).slider(-10.0, 10.0).required(),
                Field::new("curve", "position", &mut curve.position).unit("m").slider(0.0, 20.0),
                angle("curve", "angle", &mut curve.angle),
                Field::new("curve", "scale", &mut curve.scale).unit("×").positive(0.1, 10.0),
            ],
        });
        fields.extend(surface(&mut self.surface));
        fields.push(Field::new("wall", "belt", &mut self.belt).unit("m/s").slider(-5.0, 5.0));
        fields.extend(path(&mut self.path));
        fields
    }
}
