//! The parameters of plots and of instruments.

use crate::model::{Instrument, InstrumentKind, Overlays};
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
        ];
        own.into_iter().chain(self.plot.overlays.fields()).collect()
    }
}

impl Section for Overlays {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let field = |key, slot| Field::new("plot", key, slot);
        vec![
            field("formula", &mut self.formula),
            field("fit", &mut self.fit),
            field("stretch", &mut self.stretch),
            field("measured", &mut self.measured),
            field("offset", &mut self.offset).slider(-2.0, 2.0),
        ]
    }
}

impl Section for Instrument {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let topic = self.kind.name();
        let point = |key, slot| Field::new(topic, key, slot).unit("m").required();
        match self.kind {
            InstrumentKind::Ruler => {
                vec![point("from", &mut self.position), point("to", &mut self.to)]
            }
            InstrumentKind::Protractor => vec![
                point("position", &mut self.position),
                point("from", &mut self.from),
                point("to", &mut self.to),
            ],
            InstrumentKind::Probe => vec![
                Field::new(topic, "name", &mut self.name),
                point("position", &mut self.position),
            ],
        }
    }
}
