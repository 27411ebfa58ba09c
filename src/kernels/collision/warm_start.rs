//! Warm starting: each contact's force is kept for the next step, as the first guess of its
//! iterations. A pile then need not find out again what it weighs.

use bevy::math::DVec2;
use bevy::platform::collections::HashMap;

/// Names a contact from one step to the next: its two bodies, and which part of them touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContactId {
    bodies: u64,
    feature: u32,
}

impl ContactId {
    #[inline]
    pub fn new(first: u32, second: u32, feature: u32) -> Self {
        Self { bodies: u64::from(first) << 32 | u64::from(second), feature }
    }
}

/// The force in each loaded contact, along its normal and its tangent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WarmStart(HashMap<ContactId, DVec2>);

impl WarmStart {
    /// Forgets what it held, and takes in those of these contacts that push.
    pub fn replace(&mut self, forces: impl Iterator<Item = (ContactId, DVec2)>) {
        self.0.clear();
        self.0.extend(forces.filter(|(_, force)| force.x > 0.0));
    }

    /// Zero for a new contact.
    #[inline]
    pub fn force(&self, contact: ContactId) -> DVec2 {
        self.0.get(&contact).copied().unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        self.0.allocation_size()
    }
}
