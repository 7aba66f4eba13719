//! Comparing the JSON that an implementation produced.

use serde_json::{Number, Value};

/// Equality that takes `2` and `2.0` for one number, since many languages cannot tell them apart.
pub fn same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => match (integer(one), integer(other)) {
            (None, None) => one.as_f64() == other.as_f64(),
            (one, other) => one == other,
        },
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| same(one, other))
        }
        (Value::Object(one), Value::Object(other)) => {
            let is_in_other = |(key, value)| other.get(key).is_some_and(|other| same(value, other));
            one.len() == other.len() && one.iter().all(is_in_other)
        }
        _ => one == other,
    }
}

/// Whole numbers are compared exactly: through `f64`, neighbours above 2^53 would be equal.
fn integer(number: &Number) -> Option<i128> {
    let whole = number
        .as_f64()
        .filter(|float| float.fract() == 0.0 && float.abs() < 1e30);
    number.as_i128().or(whole.map(|float| float as i128))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn numbers_are_compared_by_exact_value() {
        assert!(same(&json!({"a": [2, 0.5]}), &json!({"a": [2.0, 0.5]})));
        assert!(!same(
            &json!(9007199254740993_i64),
            &json!(9007199254740992.0)
        ));
        assert!(!same(&json!(2), &json!(2.5)));
        assert!(!same(&json!(2), &json!("2")));
        assert!(!same(&json!({"a": 1}), &json!({"a": 1, "b": null})));
    }
}
