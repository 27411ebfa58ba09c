//! Adds up notes, each a damped sine with one overtone.

use std::f64::consts::TAU;

const MOST_NOTES: usize = 24;
/// A note ends after so many decay times, when it is 60 dB down.
const LIFE: f64 = 7.0;
/// The second mode of a free bar is so many times higher than its first.
const OVERTONE: f64 = 2.756;

#[derive(Clone, Copy, Debug)]
pub struct Note {
    /// In Hz.
    pub pitch: f64,
    /// The amplitude, up to 1.
    pub loudness: f64,
    /// In s: the time in which it falls to 1/e, and that since it began.
    pub decay: f64,
    pub age: f64,
}

impl Note {
    /// It dies away in about a dozen cycles, as wood does.
    pub fn knock(pitch: f64, loudness: f64) -> Self {
        Self { pitch, loudness, decay: 12.0 / pitch, age: 0.0 }
    }

    fn sample(&self) -> f64 {
        let (phase, envelope) =
            (TAU * self.pitch * self.age.max(0.0), libm::exp(-self.age.max(0.0) / self.decay));
        self.loudness * envelope * (libm::sin(phase) + 0.5 * envelope * libm::sin(OVERTONE * phase))
    }
}

#[derive(Default)]
pub struct Mixer {
    pub notes: Vec<Note>,
}

impl Mixer {
    /// When it is full, the oldest makes way.
    pub fn add(&mut self, note: Note) {
        if self.notes.len() == MOST_NOTES {
            self.notes.remove(0);
        }
        self.notes.push(note);
    }

    /// The next sample, at so many a second. The hyperbolic tangent keeps it from clipping.
    pub fn sample(&mut self, rate: f64) -> f32 {
        let sum: f64 = self.notes.iter().map(Note::sample).sum();
        self.notes.retain_mut(|note| {
            note.age += rate.recip();
            note.age < LIFE * note.decay
        });
        (0.6 * libm::tanh(sum)) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_knock_rings_at_its_pitch_never_clips_and_dies_away() {
        let mut mixer = Mixer::default();
        (0..100).for_each(|_| mixer.add(Note::knock(500.0, 1.0)));
        let samples: Vec<f32> = (0..24_000).map(|_| mixer.sample(48_000.0)).collect();
        let rises = samples[2400..7200].windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0);
        assert!((49..=51).contains(&rises.count()));
        assert!(
            samples.iter().all(|sample| sample.abs() <= 0.6)
                && samples.iter().any(|&sample| sample > 0.5)
        );
        assert!(mixer.notes.is_empty() && samples[23_999] == 0.0);
    }
}
