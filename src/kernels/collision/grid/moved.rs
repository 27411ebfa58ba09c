//! The circles that have moved since the sort, in a linked list for each cell.

use std::ops::ControlFlow;

use bevy::math::I64Vec2;

use super::level::{Level, Scale};
use super::{Circle, Entry, Storage};

/// With more levels than this, a level is dropped when it empties. Otherwise a tiny ball whose
/// bounding circle keeps doubling in empty space would leave hundreds behind.
const KEPT_LEVELS: usize = 8;
const NONE: u32 = u32::MAX;

#[derive(Clone)]
struct CellLists {
    level: Level,
    count: usize,
    /// The first circle in each cell.
    heads: Vec<u32>,
}

#[derive(Clone, Default)]
pub(super) struct Moved {
    levels: Vec<CellLists>,
}

impl Moved {
    pub fn insert(&mut self, index: u32, entries: &mut [Entry], scale: Scale) {
        let circle = entries[index as usize].circle;
        let number = scale.level_of(circle);
        let position = self.position(number).unwrap_or_else(|| {
            let level = Level::new(number, entries.len() / 2, scale);
            self.levels.push(CellLists { heads: vec![NONE; level.count()], level, count: 0 });
            self.levels.len() - 1
        });
        let CellLists { level, count, heads } = &mut self.levels[position];
        level.largest_radius = level.largest_radius.max(circle.radius);
        *count += 1;
        let link = std::mem::replace(&mut heads[level.slot(level.cell(circle.centre))], index);
        entries[index as usize] = Entry { circle, storage: Storage::Moved, level: number, link };
    }

    fn position(&self, number: i16) -> Option<usize> {
        self.levels.iter().position(|lists| lists.level.number == number)
    }

    pub fn remove(&mut self, index: u32, entries: &mut [Entry]) {
        let Entry { circle, level, link: next, .. } = entries[index as usize];
        let position = self.position(level).expect("a level lasts while it holds a circle");
        let many = self.levels.len() > KEPT_LEVELS;
        let CellLists { level, count, heads } = &mut self.levels[position];
        *count -= 1;
        if *count == 0 && many {
            self.levels.remove(position);
            return;
        }
        let mut link = &mut heads[level.slot(level.cell(circle.centre))];
        while *link != index {
            let before = *link as usize;
            link = &mut entries[before].link;
        }
        *link = next;
    }

    pub fn overlapping(
        &self,
        circle: Circle,
        entries: &[Entry],
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for CellLists { level, heads, .. } in &self.levels {
            let (first, extent) = level.around(circle);
            for row in 0..=extent.y {
                for column in 0..=extent.x {
                    let mut next = heads[level.slot(first.wrapping_add(I64Vec2::new(column, row)))];
                    while let Some(entry) = entries.get(next as usize) {
                        if entry.circle.overlaps(&circle) {
                            visit(next)?;
                        }
                        next = entry.link;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}
