//! A plot as a file has it, and the paths that name quantities, such as `ball.moon.x`.

use std::collections::HashMap;

use super::Scene;
use super::error::{advice, excerpt};
use super::validate;
use crate::formula::{self, Mistake, Vocabulary};
use crate::measure::quantities;
use crate::model::{Expression, InstrumentKind, LinkKind, Plot, Quantity, Subject};
use crate::text::text;

const TABLES: [&str; 13] = [
    "ball", "box", "polygon", "spring", "rod", "string", "hinge", "slider", "weld", "gear",
    "bottle", "probe", "field",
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
        let [probes, fields] =
            [InstrumentKind::Probe, InstrumentKind::Field].map(|kind| self.lab.of_kind(kind));
        match table {
            "probe" => probes.map(|probe| (Subject::Probe(probe.id), &*probe.name)).collect(),
            "field" => fields.map(|field| (Subject::Field(field.id), &*field.name)).collect(),
            "bottle" => bottles.collect(),
            _ => balls.collect(),
        }
    }

    /// What a path names, or a formula of such.
    pub fn quantity(&self, typed: &str) -> Result<Quantity, String> {
        self.at_path(typed).or_else(|cause| {
            let is_formula =
                typed.trim().contains(|sign: char| !sign.is_alphanumeric() && !"._".contains(sign));
            self.expression(typed)
                .map_err(|mistake| if is_formula { mistake.into() } else { cause })
        })
    }

    pub fn expression(&self, typed: &str) -> Result<Quantity, Mistake> {
        let mut terms: Vec<(String, Quantity)> = Vec::new();
        for name in formula::names_in(typed) {
            match self.at_path(&name) {
                Ok(quantity) if name == typed.trim() => return Ok(quantity),
                Ok(quantity) if terms.iter().all(|term| term.0 != name) => {
                    terms.push((name, quantity))
                }
                Err(cause) if name.contains('.') => {
                    let start = typed.split(&name).next().unwrap_or_default().chars().count();
                    return Err(Mistake { cause, span: start..start + name.chars().count() });
                }
                _ => {}
            }
        }
        let expression = Expression { typed: typed.trim().to_owned(), terms };
        // With all the world's keys, so that one of those can be suggested.
        let keys = quantities::keys(Subject::World).into_iter().map(|(key, _)| key);
        let variables: Vec<&str> =
            expression.terms.iter().map(|term| &*term.0).chain(keys).collect();
        Vocabulary { variables: &variables, constants: &self.constants, gravity: Some(0.0) }
            .read(typed)?;
        Ok(expression.into())
    }

    /// A key of the world, or a table, a name or an index, and a key.
    fn at_path(&self, path: &str) -> Result<Quantity, String> {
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

    /// What a path such as `ball.moon` names.
    pub fn subject_at(&self, path: &str) -> Option<Subject> {
        match path.split_once('.') {
            None => ["world", "constants"].contains(&path).then_some(Subject::World),
            Some((table, which)) => {
                self.subject(table, which).ok().filter(|_| TABLES.contains(&table))
            }
        }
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
            Subject::Formula(Expression { typed, terms }) => {
                let paths: HashMap<&str, String> = terms
                    .iter()
                    .map(|(name, term)| Some((&**name, self.path_within_formula(*term)?)))
                    .collect::<Option<_>>()?;
                Some(formula::with_names_replaced(typed, |name| paths.get(name).cloned()))
            }
            subject => Some(format!("{}.{}", self.path_to(subject)?, quantity.key)),
        }
    }

    /// By index, if its name has signs that a formula would read.
    fn path_within_formula(&self, quantity: Quantity) -> Option<String> {
        let by_index = |table: &str| {
            let index =
                self.subjects(table).iter().position(|entry| entry.0 == quantity.subject)?;
            Some(format!("{table}.{index}.{}", quantity.key))
        };
        self.path_of(quantity)
            .filter(|path| formula::is_name(path))
            .or_else(|| TABLES.into_iter().find_map(by_index))
    }

    /// On failure, returns the key at fault and the cause.
    pub(super) fn read_plot(&self, written: &WrittenPlot) -> Result<Plot, (&'static str, String)> {
        let y: Result<_, _> = written.y.iter().map(|path| self.quantity(path)).collect();
        let plot = Plot {
            x: self.quantity(&written.x).map_err(|cause| ("x", cause))?,
            y: y.map_err(|cause| ("y", cause))?,
            ..written.plot.clone()
        };
        validate::plot(&plot, &self.constants).map(|()| plot)
    }

    /// Leaves out the curves of what has been removed.
    pub(super) fn write_plot(&self, plot: &Plot) -> WrittenPlot {
        let x = self.path_of(plot.x);
        let y = plot.y.iter().filter_map(|&y| self.path_of(y)).filter(|_| x.is_some()).collect();
        WrittenPlot { plot: plot.clone(), x: x.unwrap_or(WrittenPlot::default().x), y }
    }
}
