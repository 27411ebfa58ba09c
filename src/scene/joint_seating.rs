//! Makes a joint between bodies where they stand, and keeps it whole when an edit moves one.

use std::collections::{HashMap, HashSet};

use bevy::math::{DVec2, DVec3};

use super::{BodyRef, Directory, Scene};
use crate::kernels::geometry::Pose;
use crate::maths;
use crate::model::{Id, Link, LinkKind};

impl Link {
    /// Joins these bodies at a point of the world. A slider's `along` is taken to be in the world's axes.
    pub fn seated(mut self, ends: [BodyRef; 2], at: Option<DVec2>) -> Self {
        // A weld holds the body that is easier to turn by its centre, where the force has no lever.
        let held = if self.kind == LinkKind::Weld && ends[0].moment() < ends[1].moment() {
            ends[0]
        } else {
            ends[1]
        };
        let (at, poses) = (at.unwrap_or(held.place().truncate()), ends.map(BodyRef::pose));
        self.ends = ends.map(BodyRef::id);
        self.anchors = if self.kind == LinkKind::Gear {
            [DVec2::ZERO; 2]
        } else {
            poses.map(|pose| pose.own(at))
        };
        let settings = self.joint.get_or_insert_default();
        settings.rest_angle = maths::storable(ends[1].place().z - ends[0].place().z);
        settings.along = Pose { position: DVec2::ZERO, ..poses[0] }.own(settings.along);
        self
    }
}

impl Scene {
    /// Mends the joints of the bodies that have been moved from these places, apart from those that were
    /// `carried` with them. A hinged body that was only turned swings about its hinge.
    pub fn reseat_joints(&mut self, moved: &HashMap<Id, DVec3>, carried: &HashSet<Id>) {
        let is_disturbed = |link: &Link| {
            link.kind.is_joint()
                && !carried.contains(&link.id)
                && link.ends.iter().any(|end| moved.contains_key(end))
        };
        for ball in &mut self.balls {
            let (id, now) = (ball.id.unwrap_or_default(), ball.place());
            let Some(&before) = moved.get(&id).filter(|before| before.truncate() == ball.position)
            else {
                continue;
            };
            if let Some(hinge) = self.links.iter().find(|link| {
                link.kind == LinkKind::Hinge && link.ends.contains(&id) && is_disturbed(link)
            }) {
                let anchor = hinge.anchors[usize::from(hinge.ends[1] == id)];
                ball.position += Pose::of(before).place(anchor) - Pose::of(now).place(anchor);
            }
        }
        let mut links = std::mem::take(&mut self.links);
        let bodies = Directory::of(self);
        for link in links.iter_mut().filter(|link| is_disturbed(link)) {
            let ends = bodies.ends(link);
            if link.kind == LinkKind::Hinge {
                // It stays on the body that did not move, and one in the world goes with its body.
                let kept =
                    usize::from(link.ends[0] == Id::WORLD || moved.contains_key(&link.ends[0]));
                link.anchors[1 - kept] =
                    ends[1 - kept].pose().own(ends[kept].pose().place(link.anchors[kept]));
            } else {
                link.joint.iter_mut().for_each(|settings| {
                    settings.along = ends[0].pose().turn.rotate(settings.along)
                });
                *link = link.clone().seated(ends, None);
            }
        }
        self.links = links;
    }
}
