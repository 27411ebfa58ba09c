//! A summary of a ball, by which the broad phase tells that an edit has changed it.

use crate::kernels::body::Body;

/// What a ball's pairs and their warm starts depend on, apart from where it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Label {
    pub id: u32,
    radius: f32,
    pub is_supported: bool,
    /// A bit each for whether it moves, meets balls and meets walls.
    roles: u8,
}

impl Label {
    #[inline]
    fn of(ball: &Body) -> Self {
        let [moves, collides, hits_walls] =
            [ball.is_movable(), ball.collides, ball.hits_walls].map(u8::from);
        Self {
            id: ball.id,
            radius: ball.radius as f32,
            is_supported: ball.support.contacts > 0,
            roles: moves | collides << 1 | hits_walls << 2,
        }
    }

    #[inline]
    pub fn is_movable(&self) -> bool {
        self.roles & 1 == 1
    }

    #[inline]
    pub fn collides(&self) -> bool {
        self.roles & 2 == 2
    }

    /// Whether its ball passes through everything.
    pub fn is_idle(&self) -> bool {
        self.roles >> 1 == 0
    }

    /// Takes in a ball, and returns whether it is the same as before, with the same size and roles.
    #[inline]
    pub fn renew(&mut self, ball: &Body) -> bool {
        let new = Self::of(ball);
        let is_same = (self.id == new.id) & (self.radius == new.radius) & (self.roles == new.roles);
        *self = new;
        is_same
    }
}
