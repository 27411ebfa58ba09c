//! The parameters of instruments and of a saved ledger.

use crate::kernels::fields::pairs::OF_PAIR;
use crate::kernels::fields::{OF_FORCE, OF_POTENTIAL, OF_SPACE};
use crate::model::{Account, Instrument, InstrumentKind};
use crate::scene::field::Allowed::{Between, NotNegative};
use crate::scene::field::{Field, Section, in_degrees};
use crate::scene::records::SavedLedger;

impl Section for Instrument {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let topic = self.kind.name();
        let point = |key, slot| Field::new(topic, key, slot).unit("m").slider(0.0, 20.0).required();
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
            InstrumentKind::Tap => {
                let (field, jet) = (|key, slot| Field::new(topic, key, slot), &mut self.jet);
                vec![
                    field("name", &mut self.name),
                    point("position", &mut self.position),
                    field("width", &mut jet.width).unit("m").positive(0.05, 2.0).required(),
                    field("velocity", &mut jet.velocity).unit("m/s").slider(-10.0, 10.0).required(),
                    field("spacing", &mut jet.spacing).unit("m").positive(0.02, 0.3),
                    field("until", &mut jet.until).unit("s").allow(NotNegative).slider(0.0, 20.0),
                ]
            }
            InstrumentKind::Drain => vec![
                Field::new(topic, "name", &mut self.name),
                point("from", &mut self.position),
                point("to", &mut self.to),
            ],
            InstrumentKind::Field => {
                let (field, law) = (|key, slot| Field::new(topic, key, slot), &mut self.law);
                vec![
                    field("name", &mut self.name),
                    field("electric", &mut law.electric).unit("V/m").formula_of(OF_SPACE),
                    field("magnetic", &mut law.magnetic).unit("T").formula_of(OF_SPACE),
                    field("force", &mut law.force).unit("N").formula_of(OF_FORCE),
                    field("potential", &mut law.potential).unit("J").formula_of(OF_POTENTIAL),
                    field("from", &mut law.from).unit("m").slider(0.0, 20.0),
                    field("to", &mut law.to).unit("m").slider(0.0, 20.0),
                    field("on", &mut law.on),
                ]
            }
            InstrumentKind::Pair => {
                let (field, law) = (|key, slot| Field::new(topic, key, slot), &mut self.law);
                vec![
                    field("name", &mut self.name),
                    field("potential", &mut law.potential).unit("J").formula_of(OF_PAIR).required(),
                    field("cutoff", &mut law.cutoff).unit("m").positive(0.5, 20.0),
                    field("on", &mut law.on),
                ]
            }
            InstrumentKind::Emitter => {
                let (field, emission) =
                    (|key, slot| Field::new(topic, key, slot), &mut self.emission);
                let own = [
                    field("name", &mut self.name),
                    point("position", &mut self.position),
                    field("rate", &mut emission.rate)
                        .unit("1/s")
                        .allow(NotNegative)
                        .slider(0.0, 30.0)
                        .required(),
                    field("spread", in_degrees(&mut emission.spread))
                        .unit("°")
                        .allow(Between(0.0, 360.0))
                        .slider(0.0, 360.0),
                    field("until", &mut emission.until)
                        .unit("s")
                        .allow(NotNegative)
                        .slider(0.0, 20.0),
                ];
                own.into_iter().chain(super::shared_by_many(&mut emission.ball)).collect()
            }
            InstrumentKind::Label => vec![
                Field::new(topic, "text", &mut self.name).required(),
                point("position", &mut self.position),
            ],
        }
    }
}

impl Section for SavedLedger {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let ends = [
            Field::new("quantity", "opening", &mut self.opening).required(),
            Field::new("ledger", "energy", &mut self.energy).required(),
        ];
        let entries = Account::ALL
            .into_iter()
            .zip(&mut self.entries)
            .map(|(account, entry)| Field::new("quantity", account.key(), entry));
        let peaks = [
            Field::new("ledger", "by_field", &mut self.by_field),
            Field::new("ledger", "peak_kinetic", &mut self.peak_kinetic).allow(NotNegative),
            Field::new("ledger", "peak_error", &mut self.peak_error).allow(NotNegative),
        ];
        let energies = ends.into_iter().chain(entries).chain(peaks).map(|field| field.unit("J"));
        energies.chain([Field::new("ledger", "jammed", &mut self.has_jammed)]).collect()
    }
}
