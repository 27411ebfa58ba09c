//! The scene's constants, and all the formulas that know them.

use super::field::Field;
use super::{InputError, Scene, validate};
use crate::formula::{self, Formula};
use crate::maths;
use crate::model::{Constants, Subject, limits};
use crate::text::{excerpt, text};

pub fn field<'a>(name: &'a str, value: &'a mut f64) -> Field<'a> {
    Field { name: Some(name), ..Field::new("constants", "value", value) }
}

pub fn check(constants: &Constants) -> Result<(), String> {
    validate::at_most("too-many-constants", constants.len() as u64, limits::CONSTANTS)?;
    constants.iter().try_for_each(|(name, value)| {
        if !formula::is_name(name) || name.contains('.') {
            return Err(text!("constant-name", name = excerpt(name)));
        }
        validate::field(&field(name, &mut { *value }), || value.to_string())
    })
}

impl Scene {
    /// Gives each path and each curve its copy of these.
    pub(super) fn bind(&mut self, constants: &Constants) {
        self.balls.iter_mut().for_each(|ball| ball.build.path.bind(constants));
        self.walls.iter_mut().for_each(|wall| wall.bind(constants));
        self.bottles.iter_mut().for_each(|bottle| bottle.motion.script.path.bind(constants));
    }

    /// Every formula must still hold. A body on a path moves to where that now has it.
    pub fn set_constants(&mut self, constants: Constants) -> Result<(), InputError> {
        check(&constants).map_err(|cause| InputError::new("constants", cause))?;
        let time = self.clock.time;
        for ball in self.balls.iter_mut().filter(|ball| ball.build.path.is_set()) {
            let before = ball.build.path.trajectory().at(time);
            ball.build.path.bind(&constants);
            validate::path(&ball.build.path, time)
                .map_err(|refusal| validate::refused(ball.kind().name(), refusal))?;
            let place = ball.place() + (ball.build.path.trajectory().at(time) - before);
            (ball.position, ball.turning.angle) = (place.truncate(), maths::storable(place.z));
            validate::edited_body(ball, (self.arena.as_ref(), &constants), time)?;
        }
        self.walls
            .iter_mut()
            .try_for_each(|wall| validate::edited_wall(wall, &constants, time).map(drop))?;
        for path in self.bottles.iter_mut().map(|bottle| &mut bottle.motion.script.path) {
            path.bind(&constants);
            validate::path(path, time).map_err(|refusal| validate::refused("bottle", refusal))?;
        }
        validate::edited_lab(&mut self.lab, &constants)?;
        for quantity in self.lab.plots.iter().flat_map(|plot| plot.y.iter().chain([&plot.x])) {
            if let Subject::Formula(expression) = quantity.subject {
                Formula::of_expression(expression, &constants, 0.0)
                    .map_err(|mistake| InputError::new("plot", mistake.into()))?;
            }
        }
        self.constants = constants;
        Ok(())
    }
}
