//! A plot as a file has it, and the paths that name quantities, such as `ball.moon.x`.

use super::Scene;
use super::error::{advice, excerpt};
use super::validate;
use crate::measure::quantities;
use crate::model::{InstrumentKind, LinkKind, Plot, Quantity, Subject};
use crate::text::text;

const TABLES: [&str; 12] = [
    "ball", "box", "polygon", "spring", "rod", "string", "hinge", "slider", "weld", "gear",
    "bottle", "probe",
];

#[derive(Clone)]
pub struct WrittenPlot {
    pub plot: Plot,
    pub x: String,
    pub y: Vec<String>,
}

impl Default for WrittenPlot {
    fn default() -> Self {
        Self { plot: Plot::default(), x: Quantity::TIME.key.to_owned(), y: Vec::new() }
    }
}

impl Scene {
    /// The entries of one of the [`TABLES`] in order, each with its name.
    fn subjects(&self, table: &str) -> Vec<(Subject, &str)> {
        if let Some(kind) = LinkKind::ALL.into_iter().find(|kind| kind.name() == table) {
            let links = self.links.iter().filter(|link| link.kind == kind);
            return links.map(|link| (link.subject(), &*link.name)).collect();
        }
        let balls = self
            .balls
            .iter()
            .filter(|ball| ball.kind().name() == table)
            .map(|ball| (Subject::Ball(ball.id.unwrap_or_default()), &*ball.appearance.name));
        let bottles = self
            .bottles
            .iter()
            .map(|bottle| (Subject::Bottle(bottle.id.unwrap_or_default()), &*bottle.name));
        let probes = self.lab.instruments.iter().filter(|each| each.kind == InstrumentKind::Probe);
        match table {
            "probe" => probes.map(|probe| (Subject::Probe(probe.id), &*probe.name)).collect(),
            "bottle" => bottles.collect(),
            _ => balls.collect(),
        }
    }

    /// What a path names: a key of the world, or a table, a name or an index, and a key.
    pub fn quantity(&self, path: &str) -> Result<Quantity, String> {
        let path = path.trim();
        let (subject, key) = match path.split_once('.').unwrap_or(("world", path)) {
            ("world", key) => (Subject::World, key),
            (table, rest) if TABLES.contains(&table) => {
                // A name may have dots in it, so the key is taken from the far end.
                let example = || text!("set-no-key", example = format!("{table}.0.KEY"));
                let (which, key) = rest.rsplit_once('.').ok_or_else(example)?;
                (self.subject(table, which)?, key)
            }
            (table, _) => {
                return Err(text!(
                    "unknown-key",
                    key = excerpt(table),
                    advice = advice(table, TABLES.into_iter())
                ));
            }
        };
        let keys = quantities::keys(subject).into_iter().map(|(key, _)| key);
        let found = keys.clone().find(|known| *known == key);
        found.map(|key| Quantity { subject, key }).ok_or_else(|| {
            text!("no-such-quantity", key = excerpt(key), advice = advice(key, keys))
        })
    }

    fn subject(&self, table: &str, which: &str) -> Result<Subject, String> {
        let all = self.subjects(table);
        let named: Vec<usize> =
            (0..all.len()).filter(|&index| !which.is_empty() && all[index].1 == which).collect();
        super::overrides::choose_entry(which, &named, all.len(), &format!("[[{table}]]"))
            .map(|index| all[index].0)
    }

    /// The path of a ball, a link, a bottle or a probe, if it is there.
    pub fn path_to(&self, subject: Subject) -> Option<String> {
        if subject == Subject::World {
            return Some("world".to_owned());
        }
        TABLES.into_iter().find_map(|table| {
            let all = self.subjects(table);
            let index = all.iter().position(|entry| entry.0 == subject)?;
            // Zeros in front get past another entry whose name is this number.
            let indices = (1..).map(|width| format!("{index:0width$}"));
            let mut ways = [all[index].1.to_owned()].into_iter().chain(indices);
            let which = ways
                .find(|which| !which.contains('=') && self.subject(table, which) == Ok(subject))?;
            Some(format!("{table}.{which}"))
        })
    }

    pub fn path_of(&self, quantity: Quantity) -> Option<String> {
        match quantity.subject {
            Subject::World => Some(quantity.key.to_owned()),
            subject => Some(format!("{}.{}", self.path_to(subject)?, quantity.key)),
        }
    }

    /// On failure, returns the key at fault and the cause.
    pub(super) fn read_plot(&self, written: &WrittenPlot) -> Result<Plot, (&'static str, String)> {
        let y: Result<_, _> = written.y.iter().map(|path| self.quantity(path)).collect();
        let plot = Plot {
            x: self.quantity(&written.x).map_err(|cause| ("x", cause))?,
            y: y.map_err(|cause| ("y", cause))?,
            ..written.plot.clone()
        };
        validate::plot(&plot).map(|()| plot)
    }

    /// Leaves out the curves of what has been removed.
    pub(super) fn write_plot(&self, plot: &Plot) -> WrittenPlot {
        let x = self.path_of(plot.x);
        let y = plot.y.iter().filter_map(|&y| self.path_of(y)).filter(|_| x.is_some()).collect();
        WrittenPlot { plot: plot.clone(), x: x.unwrap_or(WrittenPlot::default().x), y }
    }
}
