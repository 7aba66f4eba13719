//! The `when` and the `compute` of a transform.

use std::fmt;
use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, context};
use serde_json::Value;

use crate::instance::Instance;

/// Template instructions for one expression.
const FUEL: u64 = 1_000_000;

const NAMES: [&str; 5] = ["scenario", "expect", "edit", "is_control", "value"];

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    environment.set_fuel(Some(FUEL));
    environment
});

/// What an expression can see of a case.
#[derive(Debug)]
pub(crate) struct Facts {
    scenario: minijinja::Value,
    expect: minijinja::Value,
    edit: minijinja::Value,
    is_control: bool,
}

impl Facts {
    pub(crate) fn of(instance: &Instance, edit: Option<&Value>) -> Self {
        let edit = edit.map_or(minijinja::Value::UNDEFINED, |edit| Serde(edit).into());
        Self::with_edit(instance, edit)
    }

    /// Those of another run of the same case.
    pub(super) fn beside(&self, instance: &Instance) -> Self {
        Self::with_edit(instance, self.edit.clone())
    }

    fn with_edit(instance: &Instance, edit: minijinja::Value) -> Self {
        Self {
            scenario: Serde(&instance.scenario).into(),
            expect: Serde(&instance.expect).into(),
            edit,
            is_control: instance.is_control,
        }
    }
}

pub(super) struct Expression(minijinja::Expression<'static, 'static>);

impl fmt::Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an expression")
    }
}

impl Expression {
    /// `key` says where it is written.
    pub(super) fn compile(key: &str, text: &str) -> Result<Self, String> {
        let compiled = ENVIRONMENT.compile_expression_owned(text.to_owned());
        let compiled = compiled.map_err(|cause| format!("{key}: {cause}"))?;
        // A misspelt name would be undefined, and so quietly false.
        let is_known = |name: &String| {
            NAMES.contains(&&**name) || ENVIRONMENT.globals().any(|(global, _)| global == name)
        };
        let mut names = compiled.undeclared_variables(false).into_iter();
        match names.find(|name| !is_known(name)) {
            Some(name) => Err(format!(
                "{key}: `{name}` is not one of: {}",
                NAMES.join(" ")
            )),
            None => Ok(Self(compiled)),
        }
    }

    pub(super) fn holds(&self, facts: &Facts) -> Result<bool, String> {
        Ok(self.evaluate(facts, &Value::Null)?.is_true())
    }

    pub(super) fn compute(&self, facts: &Facts, old: &Value) -> Result<Value, String> {
        let new = self.evaluate(facts, old)?;
        if new.is_undefined() {
            return Err("`compute` gives no value".into());
        }
        serde_json::to_value(new).map_err(|cause| cause.to_string())
    }

    fn evaluate(&self, facts: &Facts, value: &Value) -> Result<minijinja::Value, String> {
        let names = context! {
            scenario => facts.scenario.clone(),
            expect => facts.expect.clone(),
            edit => facts.edit.clone(),
            is_control => facts.is_control,
            value => minijinja::Value::from(Serde(value)),
        };
        self.0
            .eval(names)
            .map_err(|cause| format!("the expression fails: {cause}"))
    }
}
