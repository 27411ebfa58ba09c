//! The latest message for the user.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    until: Option<Instant>,
}

impl Notice {
    pub fn inform(world: &mut World, text: String) {
        Self::show_for(world, text, Duration::from_secs(4));
    }

    /// For something longer to read, which the user did not ask for.
    pub fn advise(world: &mut World, text: String) {
        Self::show_for(world, text, Duration::from_secs(10));
    }

    fn show_for(world: &mut World, text: String, time: Duration) {
        let until = Some(Instant::now() + time);
        world.insert_resource(Self { text, is_error: false, until });
    }

    /// An error stays until the user's next click or key.
    pub fn complain(world: &mut World, error: impl ToString) {
        world.insert_resource(Self { text: error.to_string(), is_error: true, until: None });
    }

    pub fn is_showing(&self) -> bool {
        !self.text.is_empty() && self.until.is_none_or(|until| Instant::now() < until)
    }
}
