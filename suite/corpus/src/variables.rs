//! What a case cannot write out: keys, paths, and other values that are known only when it runs.
//!
//! A case writes `{{ root }}` or `{{ keyid('publisher') }}`. A variable whose value is known when the case is read is
//! replaced then. Any other is left in one exact spelling, which [`Values`] replaces as the case runs.

use std::collections::BTreeMap;

use serde_json::Value;

/// Gives a variable's text from its arguments.
type Expand = fn(&[String]) -> Result<String, String>;

/// A name that a family's cases may use between `{{` and `}}`.
#[derive(Debug, Clone, Copy)]
pub struct Variable {
    pub name: &'static str,
    /// With none, it is written with no parentheses.
    pub arguments: usize,
    /// Nothing if its value is known only when the case runs.
    pub expand: Option<Expand>,
    /// A regular expression for its spelling in format 1, with a group for each argument.
    pub format_1: &'static str,
}

impl Variable {
    /// One whose value is known only when the case runs.
    pub const fn late(name: &'static str, arguments: usize, format_1: &'static str) -> Self {
        Self {
            name,
            arguments,
            expand: None,
            format_1,
        }
    }

    /// One that is replaced when the case is read.
    pub const fn early(
        name: &'static str,
        arguments: usize,
        format_1: &'static str,
        expand: Expand,
    ) -> Self {
        Self {
            expand: Some(expand),
            ..Self::late(name, arguments, format_1)
        }
    }

    /// The text that stands for a late variable in a scenario, such as `{{ hash(1) }}`.
    pub fn spell(name: &str, arguments: &[impl AsRef<str>]) -> String {
        let quote = |argument: &str| match argument.parse::<u32>() {
            Ok(number) if number.to_string() == argument => argument.to_owned(),
            _ => format!("'{}'", argument.replace('\\', r"\\").replace('\'', r"\'")),
        };
        match Vec::from_iter(arguments.iter().map(|argument| quote(argument.as_ref()))).join(", ") {
            none if none.is_empty() => format!("{{{{ {name} }}}}"),
            arguments => format!("{{{{ {name}({arguments}) }}}}"),
        }
    }
}

/// The values of the late variables that are known so far.
#[derive(Debug, Clone, Default)]
pub struct Values(BTreeMap<String, Value>);

impl Values {
    /// Defines `{{ name }}`.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.0.insert(Variable::spell(name, &[""; 0]), value.into());
        self
    }

    /// Defines `{{ name(argument) }}`.
    pub fn set_for(
        &mut self,
        name: &str,
        argument: impl ToString,
        value: impl Into<Value>,
    ) -> &mut Self {
        self.0
            .insert(Variable::spell(name, &[argument.to_string()]), value.into());
        self
    }

    /// A variable that has no value yet stays as it is.
    pub fn fill_text(&self, text: &str) -> String {
        let mut filled = text.to_owned();
        for (spelling, value) in &self.0 {
            match value {
                _ if !text.contains(spelling) => {}
                Value::String(value) => filled = filled.replace(spelling, value),
                other => filled = filled.replace(spelling, &other.to_string()),
            }
        }
        filled
    }

    /// Fills every string and key. A string that is one variable takes that variable's type.
    pub fn fill(&self, value: &Value) -> Value {
        match value {
            Value::String(text) if let Some(whole) = self.0.get(text) => whole.clone(),
            Value::String(text) => self.fill_text(text).into(),
            Value::Array(items) => items.iter().map(|item| self.fill(item)).collect(),
            Value::Object(fields) => fields
                .iter()
                .map(|(key, field)| (self.fill_text(key), self.fill(field)))
                .collect(),
            other => other.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_lone_variable_keeps_its_type_and_an_unknown_one_waits() {
        let mut values = Values::default();
        values.set("count", 3).set_for("tip", "main", "abc");
        let written =
            json!({"{{ tip('main') }}": ["{{ count }}", "{{ count }} rows", "{{ hash(1) }}"]});
        assert_eq!(
            values.fill(&written),
            json!({"abc": [3, "3 rows", "{{ hash(1) }}"]})
        );
    }
}
