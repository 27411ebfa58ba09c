//! The runs that a search has asked for.
//!
//! The search cannot wait for a run, since a page has only one thread. So it is memoised: it goes as far as it can with
//! the runs that have been made, and is begun again once those that it lacked are there. That takes little beside a run.

use std::cell::RefCell;
use std::collections::HashMap;

use super::prediction::Predicted;

/// How many points of the table are predicted, and with which settings.
pub type Run = (usize, Vec<String>);

#[derive(Default)]
pub struct Memo {
    pub made: HashMap<Run, Predicted>,
    /// The first runs that the search has lacked. What it does after that is of no account.
    pub lacking: RefCell<Vec<Run>>,
    /// The values that have matched best so far.
    pub best: RefCell<Vec<f64>>,
}

impl Memo {
    pub fn recall(&self, runs: Vec<Run>) -> Option<Vec<&Predicted>> {
        let mut lacking = self.lacking.borrow_mut();
        if lacking.is_empty() {
            lacking.extend(runs.iter().filter(|run| !self.made.contains_key(run)).cloned());
        }
        lacking.is_empty().then(|| runs.iter().map(|run| &self.made[run]).collect())
    }
}
