//! What the pure operators compute (Yao Core §6).

use std::cmp::Ordering;

use serde_json::{Number, Value, json};

use crate::data::conform;
use crate::program::{Arithmetic, Operator};
use crate::types::Definitions;

/// The value of `operator` on `operands`, or why it has none.
pub(crate) fn apply(
    operator: &Operator,
    mut operands: Vec<Value>,
    definitions: &Definitions,
) -> Result<Value, String> {
    use Operator::*;
    Ok(match (operator, &mut operands[..]) {
        (Literal(value), _) => value.clone(),
        (List, _) => operands.into(),
        (Object(keys), _) => Value::Object(keys.iter().cloned().zip(operands).collect()),
        (Tag { case, .. }, []) => json!({"case": case}),
        (Tag { case, key }, [payload]) => {
            Value::from_iter([("case", json!(case)), (&**key, payload.take())])
        }
        (Get(key), [value]) => value.get_mut(key).ok_or_else(|| missing(key))?.take(),
        (Decode(ty), [value]) => {
            conform(value, ty, definitions).map_err(|misfit| misfit.to_string())?;
            value.take()
        }
        (Is(ty), [value]) => conform(value, ty, definitions).is_ok().into(),
        (Eq, [left, right]) => are_equal(left, right).into(),
        (Ne, [left, right]) => (!are_equal(left, right)).into(),
        (Lt, [left, right]) => order(left, right)?.is_lt().into(),
        (Le, [left, right]) => order(left, right)?.is_le().into(),
        (Gt, [left, right]) => order(left, right)?.is_gt().into(),
        (Ge, [left, right]) => order(left, right)?.is_ge().into(),
        (Not, [Value::Bool(value)]) => (!*value).into(),
        (Arithmetic { kind, on_ints }, [first, rest @ ..]) => {
            let step = if *on_ints { on_integers } else { on_floats };
            rest.iter()
                .try_fold(first.take(), |left, right| step(*kind, &left, right))?
        }
        _ => return Err(ILL_TYPED.into()),
    })
}

const ILL_TYPED: &str = "the operands do not suit the operator";

pub(crate) fn missing(key: &str) -> String {
    format!("there is no key {key:?}")
}

fn on_integers(kind: Arithmetic, left: &Value, right: &Value) -> Result<Value, String> {
    let (left, right) = left.as_i64().zip(right.as_i64()).ok_or(ILL_TYPED)?;
    let result = match kind {
        Arithmetic::Add => left.checked_add(right),
        Arithmetic::Sub => left.checked_sub(right),
        Arithmetic::Mul => left.checked_mul(right),
        Arithmetic::Div => return Err(ILL_TYPED.into()),
    };
    Ok(result.ok_or("the result overflows Int")?.into())
}

fn on_floats(kind: Arithmetic, left: &Value, right: &Value) -> Result<Value, String> {
    let (left, right) = left.as_f64().zip(right.as_f64()).ok_or(ILL_TYPED)?;
    let result = match kind {
        Arithmetic::Add => left + right,
        Arithmetic::Sub => left - right,
        Arithmetic::Mul => left * right,
        Arithmetic::Div if right == 0.0 => return Err("division by zero".into()),
        Arithmetic::Div => left / right,
    };
    Ok(Number::from_f64(result)
        .ok_or("the result overflows Float")?
        .into())
}

fn order(left: &Value, right: &Value) -> Result<Ordering, String> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Ok(left.cmp(right)),
        (Value::Number(left), Value::Number(right)) => Ok(order_numbers(left, right)),
        _ => Err("only two numbers or two strings have an order".into()),
    }
}

/// By exact value: through `f64` alone, neighbours above 2^53 would be equal.
fn order_numbers(left: &Number, right: &Number) -> Ordering {
    let float = |number: &Number| number.as_f64().unwrap_or_default();
    let whole = |number: &Number| number.as_i128().unwrap_or(float(number) as i128);
    let roughly = float(left)
        .partial_cmp(&float(right))
        .unwrap_or(Ordering::Equal);
    roughly.then(whole(left).cmp(&whole(right)))
}

fn are_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => order_numbers(left, right).is_eq(),
        (Value::Array(left), Value::Array(right)) => {
            let mut pairs = left.iter().zip(right);
            left.len() == right.len() && pairs.all(|(left, right)| are_equal(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            let is_in_right =
                |(key, left)| right.get(key).is_some_and(|right| are_equal(left, right));
            left.len() == right.len() && left.iter().all(is_in_right)
        }
        _ => left == right,
    }
}
