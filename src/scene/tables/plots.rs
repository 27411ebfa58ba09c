//! The parameters of plots and of a sweep.

use crate::model::{Figure, Overlays, SweepPlan, limits};
use crate::scene::field::Allowed::{Between, NotNegative};
use crate::scene::field::{Field, Section};
use crate::scene::plots::WrittenPlot;

impl Section for WrittenPlot {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("plot", key, slot);
        let own = [
            field("title", &mut self.plot.title),
            field("kind", &mut self.plot.kind),
            field("x", &mut self.x),
            field("y", &mut self.y),
            field("measures", &mut self.plot.measures),
            field("place", &mut self.plot.place).allow(Between(0.0, 1.0)),
            field("width", &mut self.plot.width).allow(Between(0.1, 1.0)),
        ];
        own.into_iter()
            .chain(self.plot.overlays.fields())
            .chain(self.plot.figure.fields())
            .collect()
    }
}

impl Section for Overlays {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("plot", key, slot);
        vec![
            field("formula", &mut self.formula),
            field("fit", &mut self.fit),
            field("fit_formula", &mut self.fit_formula),
            field("guesses", &mut self.guesses),
            field("fit_measured", &mut self.fit_measured),
            field("residuals", &mut self.residuals),
            field("stretch", &mut self.stretch),
            field("measured", &mut self.measured),
            field("offset", &mut self.offset).slider(-2.0, 2.0),
            field("errors", &mut self.errors).allow(NotNegative),
            field("tracks", &mut self.tracks),
            field("track_starts", &mut self.track_starts).allow(NotNegative),
        ]
    }
}

impl Section for Figure {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("plot", key, slot);
        vec![
            field("x_label", &mut self.x_label),
            field("y_label", &mut self.y_label),
            field("legend", &mut self.legend),
            field("log_x", &mut self.log_x),
            field("log_y", &mut self.log_y),
            field("conditions", &mut self.conditions),
        ]
    }
}

impl Section for SweepPlan {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("sweep", key, slot);
        let Self { title, runs, findings, overlays, figure } = self;
        let own = [
            field("title", title),
            field("seconds", &mut runs.seconds).unit("s").allow(NotNegative),
            field("vary", &mut runs.vary),
            field("measure", &mut runs.measure),
            field("repeats", &mut runs.repeats).allow(Between(1.0, limits::RUNS as f64)),
            field("scatter", &mut runs.scatter),
            field("nudge", &mut runs.nudge).unit("m/s"),
            field("converge", &mut runs.converge),
            field("results", &mut findings.results),
            field("remarks", &mut findings.remarks),
            field("fingerprint", &mut findings.fingerprint),
        ];
        own.into_iter().chain(overlays.fields()).chain(figure.fields()).collect()
    }
}
