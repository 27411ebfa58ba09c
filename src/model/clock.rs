//! Scene time, and how it is played.

use bevy::prelude::Resource;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// In s.
    pub time: f64,
    /// Impacts so far, with walls too.
    pub collisions: u64,
}

impl Clock {
    /// Multiplies where it can, since adding 1/60 a hundred and twenty times does not give 2.
    pub fn advance(&mut self, step: f64) {
        let rate = step.recip();
        let time_after = |steps: f64| if rate.fract() == 0.0 { steps / rate } else { steps * step };
        let steps = (self.time / step).round();
        let on_the_beat = time_after(steps) == self.time;
        self.time = if on_the_beat { time_after(steps + 1.0) } else { self.time + step };
    }
}

/// How the window turns real time into steps. Nothing here changes a result.
#[derive(Resource, Clone, Debug)]
pub struct Playback {
    pub paused: bool,
    /// Time waits while the user aims a ball that would otherwise move away.
    pub waiting: bool,
    /// Single steps asked for and not yet taken.
    pub steps_requested: u32,
    /// Where the picture is between the previous step (0) and the latest (1).
    pub blend: f64,
    /// Real seconds that a step takes to compute, smoothed.
    pub step_cost: f64,
    /// The share of the speed asked for that is reached, smoothed.
    pub speed_share: f64,
    /// Whether the user is at a panel.
    pub is_attended: bool,
    /// Whether what lies ahead on the timeline is being shown in slow motion.
    pub is_replaying: bool,
}

impl Default for Playback {
    fn default() -> Self {
        let (paused, waiting) = (false, false);
        Self {
            paused,
            waiting,
            steps_requested: 0,
            blend: 1.0,
            step_cost: 0.0,
            speed_share: 1.0,
            is_attended: false,
            is_replaying: false,
        }
    }
}

impl Playback {
    pub fn step_once(&mut self) {
        self.paused = true;
        self.steps_requested += 1;
    }
}
