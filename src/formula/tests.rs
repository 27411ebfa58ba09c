use std::f64::consts::PI;

use proptest::prelude::*;

use super::{FUNCTIONS, Formula, Mistake, ROWS, Registers};
use crate::testing::seeded;

fn read(typed: &str, gravity: f64) -> Result<Formula, Mistake> {
    Formula::of_plot(typed, &Default::default(), gravity)
}

#[test]
fn a_formula_reads_as_mathematics_does() {
    let cases = [
        ("-x^2", -9.0),
        ("2^-x", 0.125),
        ("1 - -x^2", 10.0),
        ("18/-x^2", -2.0),
        ("exp(-x²)", (-9.0_f64).exp()),
        ("10 - x - 1", 6.0),
        ("12/x/2", 2.0),
        ("12/x*2", 8.0),
        ("1 - x + 4", 2.0),
        ("2x(1 + x)", 24.0),
        ("1e-3 t", 0.003),
        ("sin(x)^2", 3.0_f64.sin().powi(2)),
        ("-sin(x)^2", -3.0_f64.sin().powi(2)),
        ("2^sqrt(x + 1)", 4.0),
        ("g x**2 / 2", 45.0),
        ("k = 1 + 1; ω = k pi; y = ω x", 6.0 * PI),
        ("g = 2; g", 2.0),
        ("(2^x)^2", 64.0),
        ("ｋ＝２；\u{3000}k（x – 1）", 4.0),
        ("sin(t*2*pi/12)", 1.0),
        ("sqrt(x*2*g)", 60_f64.sqrt()),
        ("exp(-t*0.5*2)", (-3.0_f64).exp()),
        ("sin(x+1+2)", 6_f64.sin()),
        ("2^--x", 8.0),
        ("1/2x", 1.5),
        ("x + 2 * 3 - 1 / 2", 8.5),
    ];
    for (typed, value) in cases {
        let found = read(typed, 10.0).unwrap().at(&[3.0; 2]).unwrap();
        assert!((found - value).abs() < 1e-12, "{typed} gives {found}");
    }
    assert_eq!(read("sqrt(-x)", 0.0).unwrap().at(&[1.0; 2]), None);
}

#[test]
fn a_doubtful_formula_is_refused_with_its_cause() {
    let deep = "(".repeat(5000);
    let cases = [
        ("2^3^2", "two readings"),
        ("0,5 x", "point"),
        ("sin x", "brackets"),
        ("(x", "unfinished"),
        ("x)", "unfinished"),
        ("x +", "unfinished"),
        ("q x", "`q`"),
        ("1 000", "`000`"),
        ("x²3", "`3`"),
        ("inf", "`inf`"),
        (&deep, "too long"),
    ];
    for (typed, cause) in cases {
        assert!(read(typed, 0.0).unwrap_err().cause.contains(cause), "{typed}");
    }
}

#[test]
fn a_named_part_is_worked_out_once_and_a_constant_one_before_any_evaluation() {
    let doubled = read(&format!("a = x;{}", "a = a + a;".repeat(100)), 0.0).unwrap();
    assert_eq!((doubled.operations.len(), doubled.at(&[1.0; 2])), (100, Some(2_f64.powi(100))));
    assert_eq!(read("sqrt(2 pi / g) x", 9.81).unwrap().operations.len(), 1);
}

#[derive(Clone, Debug)]
enum Tree {
    Number(f64),
    Name(&'static str),
    Minus(Box<Tree>),
    Call(&'static str, Box<Tree>),
    /// A space stands for a product with no sign.
    Binary(Box<Tree>, char, Box<Tree>),
}

fn whole_power(base: f64, exponent: i32) -> f64 {
    match exponent {
        ..0 => 1.0 / whole_power(base, -exponent),
        0 => 1.0,
        _ => whole_power(base, exponent / 2).powi(2) * if exponent % 2 == 1 { base } else { 1.0 },
    }
}

impl Tree {
    fn is_constant(&self) -> bool {
        match self {
            Self::Number(_) => true,
            Self::Name(name) => !["x", "t"].contains(name),
            Self::Minus(inner) | Self::Call(_, inner) => inner.is_constant(),
            Self::Binary(_, '^', b) if b.is_constant() && b.walk(0.0) == 0.0 => true,
            Self::Binary(a, _, b) => a.is_constant() && b.is_constant(),
        }
    }

    fn walk(&self, x: f64) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Name("pi") => PI,
            Self::Name("g") => 9.81,
            Self::Name(_) => x,
            Self::Minus(inner) => -inner.walk(x),
            Self::Call(name, inner) => {
                FUNCTIONS.iter().find(|entry| entry.0 == *name).unwrap().1(inner.walk(x))
            }
            Self::Binary(left, sign, right) => match (left.walk(x), sign, right.walk(x)) {
                (a, '+', b) => a + b,
                (a, '-', b) => a - b,
                (a, '/', b) => a / b,
                (a, '^', b) if right.is_constant() && b.fract() == 0.0 && b.abs() <= 64.0 => {
                    whole_power(a, b as i32)
                }
                (a, '^', b) => libm::pow(a, b),
                (a, _, b) => a * b,
            },
        }
    }

    /// With no more brackets than mathematics needs, in a place that binds so tightly.
    fn written(&self, place: u8) -> String {
        let (binding, text) = match self {
            Self::Number(number) => (4, number.to_string()),
            Self::Name(name) => (4, name.to_string()),
            Self::Call(name, inner) => (4, format!("{name}({})", inner.written(0))),
            Self::Minus(inner) => (2, format!("-{}", inner.written(2))),
            Self::Binary(a, '^', b) => (3, format!("{}^{}", a.written(4), b.written(4))),
            Self::Binary(a, sign, b) => {
                let binding = if matches!(sign, '+' | '-') { 0 } else { 1 };
                let right = b.written(binding + 1);
                let needs_sign = *sign == ' ' && !right.starts_with(|c: char| c == '(' || c > '9');
                let sign = if needs_sign { '*' } else { *sign };
                (binding, format!("{}{sign}{right}", a.written(binding)))
            }
        };
        if binding < place { format!("({text})") } else { text }
    }
}

fn tree() -> impl Strategy<Value = Tree> {
    use prop::sample::select;
    let leaf = prop_oneof![
        select(vec![0.5, 1.0, 2.0, 3.0, 0.125, 7.25]).prop_map(Tree::Number),
        select(vec!["x", "t", "x", "pi", "g"]).prop_map(Tree::Name),
    ];
    leaf.prop_recursive(6, 40, 2, |inner| {
        let inner = inner.prop_map(Box::new);
        let (functions, signs) =
            (FUNCTIONS.map(|entry| entry.0).to_vec(), vec!['+', '-', '*', ' ', '/', '^']);
        prop_oneof![
            1 => inner.clone().prop_map(Tree::Minus),
            2 => (select(functions), inner.clone()).prop_map(|(name, a)| Tree::Call(name, a)),
            6 => (inner.clone(), select(signs), inner).prop_map(|(a, sign, b)| Tree::Binary(a, sign, b)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, ..seeded() })]

    #[test]
    fn any_expression_gives_just_what_a_walk_of_its_tree_does(tree in tree(), x in -1.0..4.0) {
        let (typed, walked) = (tree.written(0), Some(tree.walk(x)).filter(|value| value.abs() <= 1e60));
        let found = read(&typed, 9.81).unwrap().at(&[x; 2]);
        prop_assert_eq!(found, walked, "{}", typed);
    }

    #[test]
    fn no_text_makes_the_parser_panic(typed in "[-+*/^()x2.e;=²,ω sin]{0,16}") {
        match read(&typed, 9.81) {
            Ok(formula) => prop_assert!(formula.at(&[0.5; 2]).is_none_or(f64::is_finite)),
            Err(Mistake { cause, .. }) => prop_assert!(!cause.starts_with("formula-"), "no message for {}", cause),
        }
    }
}

#[test]
fn each_function_is_the_one_that_its_name_says() {
    let std: [fn(f64) -> f64; 17] = [
        f64::sqrt,
        f64::cbrt,
        f64::exp,
        f64::ln,
        f64::log10,
        f64::log2,
        f64::abs,
        f64::floor,
        f64::sin,
        f64::cos,
        f64::tan,
        f64::asin,
        f64::acos,
        f64::atan,
        f64::sinh,
        f64::cosh,
        f64::tanh,
    ];
    let names = "sqrt cbrt exp ln log10 log2 abs floor sin cos tan asin acos atan sinh cosh tanh";
    for (name, function) in names.split(' ').zip(std) {
        let found = read(&format!("{name}(x)"), 0.0).unwrap().at(&[0.7; 2]).unwrap();
        assert!((found - function(0.7)).abs() < 1e-15, "{name}");
    }
}

#[test]
fn a_mistake_is_pointed_at_in_characters() {
    for (typed, span) in
        [("ω = 2; ω² + zz", 12..14), ("x +", 3..3), ("2^3^2", 3..4), ("（x））", 3..4)]
    {
        assert_eq!(read(typed, 0.0).unwrap_err().span, span, "{typed}");
    }
}

#[test]
fn the_first_and_second_derivatives_of_every_function_and_operation_agree_with_differences() {
    let calls = FUNCTIONS.map(|function| format!("{}(x^2 + 0.3) x", function.0));
    let others = ["x^x", "2^x / (1 - x)", "x^2.5 - x^-3", "-(x + 1)^7"].map(str::to_owned);
    for typed in calls.iter().chain(&others) {
        let formula = read(typed, 0.0).unwrap().with_derivative(0, 0).with_derivative(1, 0);
        let places = [std::array::from_fn(|row| 0.4 + 1e-6 * row as f64); 2];
        let [values, slopes, curvatures] =
            formula.in_columns(&places, ROWS, &mut Registers::default());
        assert_eq!(formula.at(&[0.4; 2]), Some(values[0]));
        for (of, exact) in [(values, slopes[1]), (slopes, curvatures[1])] {
            assert!(((of[2] - of[0]) / 2e-6 - exact).abs() < 1e-7 * (1.0 + exact.abs()), "{typed}");
        }
    }
}
