//! Fitting a case to the limits that an implementation declared.

use std::collections::BTreeMap;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::Value;

use super::overlay::strings;

/// Template instructions for one string: enough for the largest limit that a profile tests.
const FUEL: u64 = 50_000_000;

/// Starts a template whose text is read as YAML, for a list whose length depends on a limit.
const AS_YAML: &str = "{# yaml #}";

/// Renders every string in `value` as a template over `limits`.
pub(super) fn render(value: &mut Value, limits: &BTreeMap<String, u64>) -> Result<(), String> {
    if limits.is_empty() {
        return Ok(());
    }
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(FUEL));
    for string in strings(value) {
        let text = string.as_str().unwrap_or_default();
        if text.contains("{{") || text.contains("{%") {
            *string = render_one(&environment, text, limits)
                .map_err(|cause| format!("the template {text:?} fails: {cause}"))?;
        }
    }
    Ok(())
}

fn render_one(
    environment: &Environment<'_>,
    text: &str,
    limits: &BTreeMap<String, u64>,
) -> Result<Value, Box<dyn std::error::Error>> {
    let lone_expression = (text.trim().strip_prefix("{{"))
        .and_then(|rest| rest.strip_suffix("}}"))
        .filter(|inside| !inside.contains("{{"));
    Ok(match lone_expression {
        Some(expression) => {
            let value = environment
                .compile_expression(expression)?
                .eval(Serde(limits))?;
            if value.is_undefined() {
                return Err("it is undefined".into());
            }
            serde_json::to_value(value)?
        }
        None if text.starts_with(AS_YAML) => {
            serde_yaml::from_str(&environment.render_str(text, Serde(limits))?)?
        }
        None => environment.render_str(text, Serde(limits))?.into(),
    })
}
