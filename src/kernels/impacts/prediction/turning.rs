//! The times of impact of shapes that turn or curve, which have no closed form.

use bevy::math::DVec2;

use super::Predictor;
use crate::kernels::body::Body;
use crate::kernels::collision::corners::{self, CornerPair};
use crate::kernels::collision::features::{Feature, Features, Rates, Wanted};
use crate::kernels::collision::neighbours::PairKey;
use crate::kernels::collision::plates::{self, Moment, Opponent, PlatePair};
use crate::kernels::collision::time_of_impact::{self, TOUCHING, TimeOfImpact};
use crate::kernels::rules::SLOP;

impl Predictor<'_> {
    /// Whether their swept circles meet in this last share of the substep. A capsule has none.
    #[inline(always)]
    pub(super) fn plates_may_touch(&self, pair: PlatePair, left: f64) -> bool {
        let [plate, other, _] = pair.bodies(self.shapes);
        matches!(pair.opponent, Opponent::Capsule(_)) || self.may_touch([plate, other], left)
    }

    pub(super) fn plate_time_of_impact(&self, key: PairKey, now: f64) -> Option<TimeOfImpact> {
        let pair = PlatePair::from(self.neighbours.pair(key));
        if pair.slot > 0 {
            return None;
        }
        let [a, b, far_end] = self.bodies_of(key);
        let size = pair.size(self.shapes, self.bodies);
        let (h, touching) =
            (self.rules.substep, TOUCHING * size + 1e-14 * a.position.abs().max_element());
        if pair.stays_apart((self.shapes, self.bodies), [now, h], 2.0 * touching) {
            return None;
        }
        let pressing = plates::pressing_by_turning(a, b);
        // A bound on the speed of any point of one past the other. The ends of a solid link have none so simple.
        let turning = |body: &Body| {
            if body.motion.spin == 0.0 { 0.0 } else { body.motion.spin.abs() * body.radius }
        };
        let gained = (a.acceleration - b.acceleration).abs().element_sum() * h;
        let fastest = if std::ptr::eq(b, far_end) {
            a.velocity_at(now).distance(b.velocity_at(now)) + gained + turning(a) + turning(b)
        } else {
            f64::INFINITY
        };
        // In a heap at rest, none is fast enough for an impact.
        let least =
            |slot| self.impact_threshold(key.of_slot(slot), [a, b], DVec2::ZERO, (pressing, size));
        if (0..pair.opponent.slots()).all(|slot| fastest < least(slot)) {
            return None;
        }
        // A ball that has sunk a little into one plate must not catch on the corner of the next.
        let seam = if matches!(pair.opponent, Opponent::Ball(_)) && b.support.contacts > 0 {
            SLOP * size
        } else {
            0.0
        };
        let features_at = |time, features: &mut Features| {
            let frames = pair.features(
                (self.shapes, self.bodies),
                Moment::Flying(time),
                Wanted { margin: fastest * (h - time) + touching, touching: Some(touching) },
                features,
            );
            features
                .iter_mut()
                .filter(|feature| feature.gap.curvature > 0.0)
                .for_each(|corner| corner.gap.width += seam);
            frames
        };
        let threshold = |feature: &Feature, rates: &Rates| {
            if plates::is_wedged([a, b], feature.gap.width / size, self.rules) {
                return f64::INFINITY;
            }
            let pressing = pressing + plates::pressing_by_spin([a, b], rates.bending, self.rules);
            self.impact_threshold(
                key.of_slot(feature.slot.unwrap_or_default()),
                [a, b],
                feature.normal(),
                (pressing, size),
            )
        };
        time_of_impact::of_features(
            features_at,
            threshold,
            (size, touching),
            (now, self.rules.substep),
        )
    }

    /// Of a corner on a side, if one of them is a free bottle's.
    pub(super) fn corner_time_of_impact(&self, key: PairKey, now: f64) -> Option<TimeOfImpact> {
        let (pair, [a, b, _]) = (self.neighbours.pair(key), self.bodies_of(key));
        let (scene, size, h) =
            ((&self.shapes.walls, self.bodies), corners::size([a, b]), self.rules.substep);
        if corners::stay_apart(pair, scene, h) || !a.is_movable() && !b.is_movable() {
            return None;
        }
        let features_at = |time, features: &mut Features| {
            let placed = CornerPair::at(pair, scene, Moment::Flying(time));
            features.push(placed.feature());
            placed.frames
        };
        let threshold = |feature: &Feature, rates: &Rates| {
            let pressing = plates::pressing_by_turning(a, b)
                + plates::pressing_by_spin([a, b], rates.bending, self.rules);
            self.impact_threshold(key, [a, b], feature.normal(), (pressing, size))
        };
        let touching =
            TOUCHING * size + 1e-14 * a.position.abs().max(b.position.abs()).max_element();
        time_of_impact::of_features(features_at, threshold, (size, touching), (now, h))
    }

    /// Of a ball on a capsule that moves or curves.
    pub(super) fn capsule_time_of_impact(&self, key: PairKey, now: f64) -> Option<TimeOfImpact> {
        let (pair, [ball, near, far]) = (self.neighbours.pair(key), self.bodies_of(key));
        let touching = TOUCHING * ball.radius + 1e-14 * ball.position.abs().max_element();
        let within = ([now, self.rules.substep], 2.0 * touching);
        if self.shapes.is_out_of_reach([pair.a, pair.b], self.bodies, within) {
            return None;
        }
        let threshold = |feature: &Feature, rates: &Rates| {
            // As in a resting contact, the nearer end of a link stands for it.
            let distance = |end: &Body| end.position.distance_squared(feature.vertex);
            let other = if distance(far) < distance(near) { far } else { near };
            // On a smooth wall, each next piece must take the ball over without a bounce.
            let is_carried = feature.gap.curvature != 0.0 && ball.support.contacts > 0;
            let pressing =
                if is_carried { ball.pull.length() } else { 0.0 } + (-rates.bending).max(0.0);
            self.impact_threshold(
                key,
                [ball, other],
                feature.normal(),
                (pressing, ball.radius.min(other.radius)),
            )
        };
        self.past_seams(pair, |radius| {
            let features_at = |time, features: &mut Features| {
                let (moment, (frame, _)) = (Moment::Flying(time), Moment::Flying(time).of(ball));
                let capsule = self.shapes.capsule(pair.b, self.bodies, frame.pivot, moment);
                let mut feature = capsule.against(frame.pivot, radius);
                if feature.gap.width <= touching
                    && capsule.radius == 0.0
                    && self.shapes.is_hidden(pair.b, frame.pivot, self.bodies, moment)
                {
                    feature.slot = None;
                }
                features.push(feature);
                [frame, capsule.frame]
            };
            time_of_impact::of_features(
                features_at,
                threshold,
                (radius, touching),
                (now, self.rules.substep),
            )
        })
    }
}
