//! One curve through time, in a bounded memory.

use bevy::math::DVec2;
use bevy::prelude::Deref;

use super::{AliasChecks, period};

/// When a trace has this many samples, its older half is thinned.
const MOST_SAMPLES: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: f64,
    pub point: DVec2,
}

/// In the order of time.
#[derive(Clone, Debug, Default, Deref)]
pub struct Trace {
    #[deref]
    samples: Vec<Sample>,
    thinned_until: f64,
    pub alias_checks: AliasChecks,
}

impl Trace {
    /// Takes it if it is later than all the rest, and has a value.
    pub fn push(&mut self, sample: Sample) {
        if sample.point.is_finite()
            && self.samples.last().is_none_or(|last| last.time < sample.time)
        {
            if self.samples.len() == MOST_SAMPLES {
                self.thin();
            }
            self.samples.push(sample);
        }
    }

    /// Leaves the older half evenly spread over its time, and at most half as many.
    fn thin(&mut self) {
        let (start, recent) = (self.samples[0].time, self.samples[MOST_SAMPLES / 2].time);
        // As a power of two, each spacing is a multiple of the last, so no gaps add up.
        let spacing = libm::exp2(libm::log2((recent - start) / (MOST_SAMPLES / 4) as f64).ceil());
        let mut last_slot = -1.0;
        self.thinned_until = recent;
        self.samples.retain(|sample| {
            let slot = ((sample.time - start) / spacing + 1e-6).floor();
            sample.time >= recent || std::mem::replace(&mut last_slot, slot) != slot
        });
    }

    /// The period of those up to a time that `counts`. Thinned samples would show a quick swing as a
    /// slow one, so they are used only for a period too long to be seen in the rest.
    pub fn period(
        &self,
        (until, noise): (f64, f64),
        counts: impl Fn(&Sample) -> bool,
    ) -> Option<f64> {
        let counted = self.until(until).iter().filter(|sample| counts(sample));
        let mut swing = Vec::with_capacity(self.len());
        swing.extend(counted.map(|sample| sample.point.with_x(sample.time)));
        let whole = &swing[swing.partition_point(|point| point.x < self.thinned_until)..];
        period(whole, noise).or_else(|| {
            swing.first().filter(|first| first.x < self.thinned_until)?;
            let longest = self.samples.last()?.time - self.thinned_until;
            period(&swing, noise).filter(|period| 3.0 * period > longest)
        })
    }

    /// Those up to and at this time.
    pub fn until(&self, time: f64) -> &[Sample] {
        &self.samples[..self.samples.partition_point(|sample| sample.time <= time)]
    }

    /// Likewise, from where it has every step.
    pub fn unthinned(&self, time: f64) -> &[Sample] {
        let past = self.until(time);
        &past[past.partition_point(|sample| sample.time < self.thinned_until)..]
    }

    pub fn forget_after(&mut self, time: f64) {
        self.samples.truncate(self.until(time).len());
        self.thinned_until = self.thinned_until.min(time);
        if self.samples.len() < 2 {
            self.alias_checks = AliasChecks::default();
        }
    }
}
