//! One curve through time, in a bounded memory.

use bevy::math::DVec2;
use bevy::prelude::Deref;

/// When a trace has this many samples, its older half is thinned.
const MOST_SAMPLES: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: f64,
    pub point: DVec2,
}

/// In the order of time.
#[derive(Clone, Debug, Default, Deref)]
pub struct Trace(Vec<Sample>);

impl Trace {
    /// Takes it if it is later than all the rest, and has a value.
    pub fn push(&mut self, sample: Sample) {
        if sample.point.is_finite() && self.0.last().is_none_or(|last| last.time < sample.time) {
            if self.0.len() == MOST_SAMPLES {
                self.thin();
            }
            self.0.push(sample);
        }
    }

    /// Leaves the older half evenly spread over its time, and at most half as many.
    fn thin(&mut self) {
        let (start, recent) = (self.0[0].time, self.0[MOST_SAMPLES / 2].time);
        // As a power of two, each spacing is a multiple of the last, so no gaps add up.
        let spacing = ((recent - start) / (MOST_SAMPLES / 4) as f64).log2().ceil().exp2();
        let mut last_slot = -1.0;
        self.0.retain(|sample| {
            let slot = ((sample.time - start) / spacing + 1e-6).floor();
            sample.time >= recent || std::mem::replace(&mut last_slot, slot) != slot
        });
    }

    /// Those up to and at this time.
    pub fn until(&self, time: f64) -> &[Sample] {
        &self.0[..self.0.partition_point(|sample| sample.time <= time)]
    }

    pub fn forget_after(&mut self, time: f64) {
        self.0.truncate(self.until(time).len());
    }
}
