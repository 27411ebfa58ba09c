//! The parameters of a table, and the state of a game.

use super::LARGEST_COUNT;
use crate::model::{Game, Pocket, TableCloth};
use crate::scene::field::Allowed::{Between, NotNegative, Positive};
use crate::scene::field::{Field, Section, in_degrees};

impl Section for TableCloth {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("table", key, slot).allow(NotNegative);
        vec![
            field("sliding", &mut self.sliding).slider(0.0, 0.5),
            field("rolling", &mut self.rolling).slider(0.0, 0.05),
            field("twisting", &mut self.twisting).slider(0.0, 0.05),
            field("gravity", &mut self.gravity).unit("m/s²").slider(0.0, 25.0),
        ]
    }
}

impl Section for Pocket {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("pocket", "position", &mut self.position).unit("m").required(),
            Field::new("pocket", "radius", &mut self.radius).unit("m").allow(Positive),
        ]
    }
}

impl Section for Game {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let (field, count) =
            (|key, slot| Field::new("game", key, slot), Between(0.0, LARGEST_COUNT));
        vec![
            field("kind", &mut self.kind).required(),
            field("computer", &mut self.computer),
            // Farther out, a real cue would slip off the ball.
            field("tip", &mut self.tip).allow(Between(-0.5, 0.5)).slider(-0.5, 0.5),
            field("home", &mut self.home).unit("m"),
            field("turn", &mut self.turn).allow(Between(1.0, 2.0)),
            field("solids", &mut self.solids),
            field("in_hand", &mut self.in_hand),
            field("call", &mut self.call),
            field("streak", &mut self.streak).allow(count),
            field("best", &mut self.best).allow(count),
            field("shot.time", &mut self.shot.time).unit("s").allow(NotNegative),
            field("shot.break", &mut self.shot.is_break),
            field("shot.first", &mut self.shot.first).allow(Between(1.0, 15.0)),
            field("shot.cushion", &mut self.shot.cushion),
            field("shot.potted", &mut self.shot.potted),
            field("shot.landing_angle", in_degrees(&mut self.shot.landing_angle)).unit("°"),
        ]
    }
}
