//! A parameter, as the file, `--set`, the panel and the manual all see it.

use bevy::math::DVec2;
use bytemuck::TransparentWrapper;

use super::nets::{ClothPins, RopePins};
use crate::maths;
pub use crate::model::BallName;
use crate::model::{
    Call, FirstTool, Fit, GameKind, Id, Inertia, Integrator, LayerMemory, Look, PlotKind, Rgb,
    Shape, Solids, Typed, WaterLook, limits,
};
use crate::text::{exact, text};

/// A group of parameters, such as a ball's. `tables` states them all.
pub trait Section: Clone + Default {
    fn fields(&mut self) -> Vec<Field<'_>>;
}

pub struct Field<'a> {
    /// With the key, names the message that holds its label and its help.
    pub topic: &'static str,
    pub key: &'static str,
    pub unit: &'static str,
    pub allowed: Allowed,
    pub slider: Slider,
    pub required: bool,
    /// If it holds a formula, the variables that it may use.
    pub variables: Option<&'static [&'static str]>,
    /// The user's own name for it, in the place of a label.
    pub name: Option<&'a str>,
    pub slot: &'a mut dyn Slot,
}

/// What a number, or each number of a vector, may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Allowed {
    Any,
    Positive,
    NotNegative,
    Between(f64, f64),
}

/// The range that is handy to drag over, in a scene about ten metres wide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slider {
    pub least: f64,
    pub most: f64,
    pub logarithmic: bool,
}

impl<'a> Field<'a> {
    pub fn new(topic: &'static str, key: &'static str, slot: &'a mut dyn Slot) -> Self {
        let slider = Slider { least: 0.0, most: 1.0, logarithmic: false };
        Self {
            topic,
            key,
            unit: "",
            allowed: Allowed::Any,
            slider,
            required: false,
            variables: None,
            name: None,
            slot,
        }
    }

    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub fn allow(self, allowed: Allowed) -> Self {
        Self { allowed, ..self }
    }

    pub fn slider(self, least: f64, most: f64) -> Self {
        Self { slider: Slider { least, most, logarithmic: false }, ..self }
    }

    /// Allows only positive values, on a slider that moves by factors.
    pub fn positive(self, least: f64, most: f64) -> Self {
        Self { slider: Slider { least, most, logarithmic: true }, ..self }.allow(Allowed::Positive)
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub fn formula_of(self, variables: &'static [&'static str]) -> Self {
        Self { variables: Some(variables), ..self }
    }

    fn message(&self) -> String {
        format!("{}-{}", self.topic, self.key.replace('.', "_"))
    }

    /// As a scene spells it.
    pub fn spelling(&self) -> &'a str {
        self.name.unwrap_or(self.key)
    }

    pub fn label(&self) -> String {
        self.name.map_or_else(|| text!(&self.message()), str::to_owned)
    }

    pub fn help(&self) -> String {
        text!(&format!("{}.help", self.message()))
    }

    /// The rule that its present value breaks, if any.
    pub fn broken_rule(&self) -> Option<String> {
        let rule = |number: f64| self.allowed.broken_by(number);
        match self.slot.get()? {
            Value::Number(number) => rule(number),
            Value::Count(count) => rule(count as f64),
            Value::Vector(vector) => rule(vector.x).or_else(|| rule(vector.y)),
            Value::Points(points) => {
                let has_length =
                    points.windows(2).any(|ends| ends[0].distance_squared(ends[1]) > 0.0);
                let broken = points.iter().flat_map(DVec2::to_array).find_map(rule);
                broken.or_else(|| (self.required && !has_length).then(|| text!("rule-two-points")))
            }
            Value::Flag(_) | Value::Text(_) | Value::Color(_) | Value::Choice(_) => None,
            Value::Poses(rows) => rows.into_iter().flatten().find_map(rule),
            Value::Numbers(numbers) => numbers.into_iter().find_map(rule),
            Value::Balls(_)
            | Value::Ends(_)
            | Value::Words(_)
            | Value::Formula(_)
            | Value::Formulas(_) => None,
        }
    }
}

impl Allowed {
    /// Mirrors a number that lies beyond a limit back inside it.
    pub fn reflect(self, number: f64) -> f64 {
        match self {
            Self::Any => number,
            Self::Positive | Self::NotNegative => number.abs(),
            Self::Between(least, most) if (least..=most).contains(&number) => number,
            Self::Between(least, most) => {
                most - ((number - least).rem_euclid(2.0 * (most - least)) - (most - least)).abs()
            }
        }
    }

    pub fn broken_by(self, number: f64) -> Option<String> {
        Some(match self {
            _ if !number.is_finite() => text!("rule-finite"),
            Self::Between(least, most) if !(least..=most).contains(&number) => {
                text!("rule-between", least = exact(least), most = exact(most))
            }
            Self::Positive if number <= 0.0 => text!("rule-positive"),
            Self::Positive if number < limits::SMALLEST => {
                text!("rule-at-least", least = exact(limits::SMALLEST))
            }
            Self::NotNegative if number < 0.0 => text!("rule-not-negative"),
            _ if number.abs() > limits::LARGEST => {
                text!("rule-at-most", most = exact(limits::LARGEST))
            }
            _ => return None,
        })
    }
}

/// Where a field's value is kept.
pub trait Slot {
    fn kind(&self) -> Kind;
    /// Whether it may be left unset.
    fn is_optional(&self) -> bool {
        false
    }
    fn get(&self) -> Option<Value>;
    /// Does nothing with a value of another kind.
    fn set(&mut self, value: Option<Value>);
}

macro_rules! kinds {
    ($($kind:ident($type:ty)),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($kind,)*
            /// One of these words.
            Choice(&'static [&'static str]),
        }

        #[derive(Clone, Debug, PartialEq)]
        pub enum Value {
            $($kind($type),)*
            Choice(&'static str),
        }

        $(impl Slot for $type {
            fn kind(&self) -> Kind {
                Kind::$kind
            }

            fn get(&self) -> Option<Value> {
                Some(Value::$kind(self.to_owned()))
            }

            fn set(&mut self, value: Option<Value>) {
                if let Some(Value::$kind(value)) = value {
                    *self = value;
                }
            }
        })*
    };
}

kinds! {
    Number(f64),
    Count(u64),
    Vector(DVec2),
    Flag(bool),
    Text(String),
    Words(Vec<String>),
    Color(Rgb),
    Points(Vec<DVec2>),
    Poses(Vec<[f64; 4]>),
    Numbers(Vec<f64>),
    Balls(Vec<BallName>),
    Ends(Ends),
    Formula(Typed),
    Formulas([Typed; 2]),
}

/// The two bodies of a link, or the one that a joint holds to the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ends(pub Vec<BallName>);

impl Slot for [DVec2; 2] {
    fn kind(&self) -> Kind {
        Kind::Points
    }

    fn get(&self) -> Option<Value> {
        Some(Value::Points(self.to_vec()))
    }

    fn set(&mut self, value: Option<Value>) {
        if let Some(Value::Points(points)) = value {
            *self = points.try_into().unwrap_or(*self);
        }
    }
}

impl Slot for LayerMemory {
    fn kind(&self) -> Kind {
        Kind::Points
    }

    fn get(&self) -> Option<Value> {
        Some(Value::Points(self.0.map(|mean| mean.as_dvec2()).to_vec()))
    }

    fn set(&mut self, value: Option<Value>) {
        if let Some(Value::Points(points)) = value {
            self.0 = std::array::from_fn(|index| {
                points[..].get(index).unwrap_or(&DVec2::ZERO).as_vec2()
            });
        }
    }
}

/// Shows a slot that holds radians as one that holds degrees. Of a list, it converts the last column.
#[derive(TransparentWrapper)]
#[repr(transparent)]
struct InDegrees<T>(T);

pub fn in_degrees<T: Slot>(radians: &mut T) -> &mut dyn Slot {
    InDegrees::wrap_mut(radians)
}

fn convert_angles(mut value: Value, convert: fn(f64) -> f64) -> Value {
    match &mut value {
        Value::Number(angle) => *angle = convert(*angle),
        Value::Vector(angles) => *angles = angles.map(convert),
        Value::Numbers(angles) => angles.iter_mut().for_each(|angle| *angle = convert(*angle)),
        Value::Points(rows) => rows.iter_mut().for_each(|row| row.y = convert(row.y)),
        Value::Poses(rows) => rows.iter_mut().for_each(|row| row[3] = convert(row[3])),
        _ => {}
    }
    value
}

impl<T: Slot> Slot for InDegrees<T> {
    fn kind(&self) -> Kind {
        self.0.kind()
    }

    fn is_optional(&self) -> bool {
        self.0.is_optional()
    }

    fn get(&self) -> Option<Value> {
        self.0.get().map(|value| convert_angles(value, maths::degrees))
    }

    fn set(&mut self, value: Option<Value>) {
        self.0.set(value.map(|value| convert_angles(value, f64::to_radians)));
    }
}

/// Gives each variant of an enum the word that a scene spells it with.
macro_rules! choices {
    ($type:ident { $($variant:ident = $word:literal),* }) => {
        impl Slot for $type {
            fn kind(&self) -> Kind {
                Kind::Choice(&[$($word),*])
            }

            fn get(&self) -> Option<Value> {
                Some(Value::Choice(match self { $(Self::$variant => $word),* }))
            }

            fn set(&mut self, value: Option<Value>) {
                match value {
                    $(Some(Value::Choice($word)) => *self = Self::$variant,)*
                    _ => {}
                }
            }
        }
    };
}

choices!(Integrator { Verlet = "verlet", SemiImplicitEuler = "semi-implicit-euler" });
choices!(Inertia { Disc = "disc", Sphere = "sphere", Hoop = "hoop", Locked = "none" });
choices!(Look { Plain = "plain", Cord = "cord", Sheet = "sheet", Hidden = "hidden" });
choices!(Shape { Bottle = "bottle", Box = "box", Cup = "cup" });
choices!(WaterLook { Liquid = "liquid", Speed = "speed", Pressure = "pressure", Layer = "layer" });
choices!(PlotKind { Curves = "curves", Speeds = "speeds", Reading = "reading", Spectrum = "spectrum" });
choices!(FirstTool { Ball = "ball", Select = "select", Grab = "grab", Cut = "cut", Pour = "pour", Stir = "stir" });
choices!(Fit { None = "none", Line = "line", Parabola = "parabola", DampedCosine = "damped-cosine", Exponential = "exponential", PowerLaw = "power-law", Formula = "formula" });
choices!(GameKind { Practice = "practice", EightBall = "eight-ball", BottleFlip = "bottle-flip" });
choices!(Solids { Open = "open", First = "first", Second = "second" });
choices!(Call { Start = "start", Moving = "moving", Fair = "fair", Scratch = "scratch", NoHit = "no-hit", WrongBall = "wrong-ball", NoCushion = "no-cushion", Won = "won", Lost = "lost" });
choices!(RopePins { None = "none", Start = "start", Ends = "ends" });
choices!(ClothPins { None = "none", Top = "top", Corners = "corners", Left = "left", Sides = "sides" });

impl Slot for Id {
    fn kind(&self) -> Kind {
        Kind::Count
    }

    fn get(&self) -> Option<Value> {
        Some(Value::Count(self.0.into()))
    }

    fn set(&mut self, value: Option<Value>) {
        if let Some(Value::Count(count)) = value {
            self.0 = count.try_into().unwrap_or(u32::MAX);
        }
    }
}

impl<T: Slot + Default> Slot for Option<T> {
    fn kind(&self) -> Kind {
        T::default().kind()
    }

    fn is_optional(&self) -> bool {
        true
    }

    fn get(&self) -> Option<Value> {
        self.as_ref()?.get()
    }

    fn set(&mut self, value: Option<Value>) {
        match value {
            Some(_) => self.get_or_insert_default().set(value),
            None => *self = None,
        }
    }
}
