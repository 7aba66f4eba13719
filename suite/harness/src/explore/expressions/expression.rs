//! Pure Yao expressions: how each is written, and its value as plain JSON (Yao Core §6, §6.1, §7).

use std::fmt::{self, Display};

use harnesscheck_protocol::json::same;
use serde_json::{Map, Value, json};

/// The names of the fields are twins, and so are those of the cases.
pub(super) const DECLARATIONS: &str = "(record Item (size Int) (sizes String)) \
    (union Move (step (size Int)) (steps (size Float) (Size String)))";

/// Past this, harness/ruling/numbers and harness/ruling/exact-comparison leave a runtime some choice.
const EXACT: f64 = (1_u64 << 53) as f64;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Type {
    Int,
    Float,
    Bool,
    String,
    Item,
    Move,
    List(Box<Self>),
    Map(Box<Self>),
    Option(Box<Self>),
}

pub(super) type Fields = Vec<(&'static str, Expression)>;

pub(super) enum Expression {
    Literal(Value),
    /// A binding, and perhaps one of its fields.
    Name(String, Option<&'static str>),
    /// A form that is its head and its operands.
    Form(&'static str, Vec<Self>),
    None(Type),
    Dict(Fields),
    Record(Fields),
    Variant(&'static str, Fields),
    Get(Box<Self>, &'static str),
    Is(Type, Box<Self>, bool),
    /// The name, its value, and the step that follows the `bind`.
    Bind(String, Box<[Self; 2]>),
    /// The name of the element, the list and the body.
    Map(String, Box<[Self; 2]>),
    Match(Box<Self>, Vec<Arm>),
}

pub(super) struct Arm {
    pub(super) case: &'static str,
    /// Each field, and the name that it gets.
    pub(super) names: Vec<(&'static str, String)>,
    pub(super) body: Expression,
}

/// Why an expression has no value.
pub(super) enum Stop {
    /// A value failure, which `fallback` catches.
    Failure,
    /// The text allows more than one result.
    Unspecified,
}

type Scope = Vec<(String, Value)>;

impl Expression {
    pub(super) fn evaluate(&self, scope: &Scope) -> Result<Value, Stop> {
        let field = |value: &Value, key| value.get(key).cloned().ok_or(Stop::Failure);
        Ok(match self {
            Self::Literal(value) => value.clone(),
            Self::Name(name, key) => {
                let (_, value) = scope
                    .iter()
                    .rfind(|(bound, _)| bound == name)
                    .ok_or(Stop::Unspecified)?;
                key.map_or(Ok(value.clone()), |key| field(value, key))?
            }
            Self::Form(head, operands) => form(head, operands, scope)?,
            Self::None(_) => json!({"case": "none"}),
            Self::Dict(fields) | Self::Record(fields) => object(fields, scope)?,
            Self::Variant(case, fields) => json!({"case": case, "fields": object(fields, scope)?}),
            Self::Get(whole, key) => field(&whole.evaluate(scope)?, *key)?,
            Self::Is(_, operand, holds) => operand.evaluate(scope).map(|_| json!(holds))?,
            Self::Bind(name, parts) => {
                let value = parts[0].evaluate(scope)?;
                parts[1].evaluate_with(vec![(name.clone(), value)], scope)?
            }
            Self::Map(name, parts) => {
                let list = parts[0].evaluate(scope)?;
                let elements = list.as_array().into_iter().flatten();
                let each = elements.map(|element| {
                    parts[1].evaluate_with(vec![(name.clone(), element.clone())], scope)
                });
                each.collect::<Result<_, _>>()?
            }
            Self::Match(subject, arms) => {
                let subject = subject.evaluate(scope)?;
                let arm = arms
                    .iter()
                    .find(|arm| subject["case"] == arm.case)
                    .ok_or(Stop::Unspecified)?;
                let bindings = arm
                    .names
                    .iter()
                    .map(|(key, name)| (name.clone(), subject["fields"][key].clone()));
                arm.body.evaluate_with(bindings.collect(), scope)?
            }
        })
    }

    fn evaluate_with(&self, bindings: Scope, scope: &Scope) -> Result<Value, Stop> {
        self.evaluate(&[scope.clone(), bindings].concat())
    }
}

fn object(fields: &Fields, scope: &Scope) -> Result<Value, Stop> {
    let values = fields
        .iter()
        .map(|(key, value)| Ok((key.to_string(), value.evaluate(scope)?)));
    values.collect::<Result<Map<_, _>, _>>().map(Value::Object)
}

fn form(head: &str, operands: &[Expression], scope: &Scope) -> Result<Value, Stop> {
    match (head, operands) {
        ("if", [condition, then, otherwise]) => match condition.evaluate(scope)? == true {
            true => then.evaluate(scope),
            false => otherwise.evaluate(scope),
        },
        ("fallback", [primary, backup]) => match primary.evaluate(scope) {
            Err(Stop::Failure) => backup.evaluate(scope),
            outcome => outcome,
        },
        ("and" | "or", _) => {
            let deciding = head == "or";
            for operand in operands {
                if operand.evaluate(scope)? == deciding {
                    return Ok(deciding.into());
                }
            }
            Ok((!deciding).into())
        }
        _ => {
            let values = operands.iter().map(|operand| operand.evaluate(scope));
            operator(head, &values.collect::<Result<Vec<_>, _>>()?)
        }
    }
}

/// Numbers are compared by value, so an Int is computed as a float, while that is exact.
fn operator(head: &str, values: &[Value]) -> Result<Value, Stop> {
    let numbers = Vec::from_iter(values.iter().filter_map(Value::as_f64));
    let number = |number: f64| match number.abs() < EXACT {
        true if number.fract() == 0.0 => Ok(json!(number as i64)),
        true => Ok(json!(number)),
        false => Err(Stop::Unspecified),
    };
    match (head, values, &numbers[..]) {
        ("list", ..) => Ok(values.into()),
        ("some", [value], _) => Ok(json!({"case": "some", "value": value})),
        ("not", [value], _) => Ok((*value == false).into()),
        ("eq", [left, right], _) => Ok(same(left, right).into()),
        ("ne", [left, right], _) => Ok((!same(left, right)).into()),
        ("lt", _, [left, right]) => Ok((left < right).into()),
        ("le", _, [left, right]) => Ok((left <= right).into()),
        ("gt", _, [left, right]) => Ok((left > right).into()),
        ("ge", _, [left, right]) => Ok((left >= right).into()),
        ("add", ..) => number(numbers.iter().sum()),
        ("mul", ..) => number(numbers.iter().product()),
        ("sub", _, [left, right]) => number(left - right),
        ("div", _, [_, right]) if *right == 0.0 => Err(Stop::Failure),
        ("div", _, [left, right]) => number(left / right),
        _ => Err(Stop::Unspecified),
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(element) => write!(f, "(List {element})"),
            Self::Map(value) => write!(f, "(Map {value})"),
            Self::Option(value) => write!(f, "(Option {value})"),
            named => write!(f, "{named:?}"),
        }
    }
}

fn spaced(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| format!(" {item}")).collect()
}

fn pairs(pairs: &[(&str, impl Display)]) -> String {
    spaced(pairs.iter().map(|(key, value)| format!("({key} {value})")))
}

impl Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // The strings that are used need only the escapes which Yao and JSON share.
            Self::Literal(value) => write!(f, "{value}"),
            Self::Name(name, None) => write!(f, "{name}"),
            Self::Name(name, Some(key)) => write!(f, "{name}.{key}"),
            Self::Form(head, operands) => write!(f, "({head}{})", spaced(operands)),
            Self::None(ty) => write!(f, "(none {ty})"),
            Self::Dict(fields) => write!(f, "(dict{})", pairs(fields)),
            Self::Record(fields) => write!(f, "(record Item{})", pairs(fields)),
            Self::Variant(case, fields) => write!(f, "(variant Move.{case}{})", pairs(fields)),
            Self::Get(whole, key) => write!(f, "(get {whole} {key})"),
            Self::Is(ty, operand, _) => write!(f, "(is {ty} {operand})"),
            Self::Bind(name, parts) => write!(f, "(seq (bind {name} {}) {})", parts[0], parts[1]),
            Self::Map(name, parts) => write!(f, "(map {} {name} {})", parts[0], parts[1]),
            Self::Match(subject, arms) => {
                let arm = |arm: &Arm| {
                    format!(
                        "((case Move.{}{}) {})",
                        arm.case,
                        pairs(&arm.names),
                        arm.body
                    )
                };
                write!(f, "(match {subject}{})", spaced(arms.iter().map(arm)))
            }
        }
    }
}
