//! Refusing a pattern about something that the observation cannot have.

use serde_json::Value;

use super::outline::Outline;
use super::syntax::{Kind, Pattern, Test};
use super::vocabulary::Vocabulary;

/// One part of a pattern, and the part of the observation that it is about.
#[derive(Clone, Copy)]
struct Place<'a> {
    name: &'a str,
    outline: Outline,
    vocabulary: &'a Vocabulary,
    /// It is inside a `$not` or an `$excludes`, where a misspelling would pass.
    is_negated: bool,
}

impl Pattern {
    /// Refuses a key, a type, a value or a name that the observation called `name` cannot have.
    pub fn check(
        &self,
        name: &str,
        outline: Outline,
        vocabulary: &Vocabulary,
    ) -> Result<(), String> {
        let place = Place {
            name,
            outline,
            vocabulary,
            is_negated: false,
        };
        place.check(self)
    }

    /// Whether it can hold of a value that is not there.
    fn accepts_absence(&self) -> bool {
        match &self.kind {
            Kind::Tests(tests) => tests.iter().all(|test| match test {
                Test::Any(patterns) => patterns.iter().any(Self::accepts_absence),
                Test::All(patterns) => patterns.iter().all(Self::accepts_absence),
                _ => false,
            }),
            _ => self.is_null(),
        }
    }
}

impl Place<'_> {
    /// Checks `pattern` against a field or an item, whose name adds `step` to this one's.
    fn check_inner(self, step: &str, outline: Outline, pattern: &Pattern) -> Result<(), String> {
        let name = &format!("{}{step}", self.name);
        let inner = Place {
            name,
            outline,
            ..self
        };
        inner.check(pattern)
    }
    fn check(self, pattern: &Pattern) -> Result<(), String> {
        match (&pattern.kind, &pattern.written) {
            (Kind::Equal, Value::String(text)) => self.check_text(text),
            (Kind::Equal, Value::Bool(_)) => self.require("boolean"),
            (Kind::Equal, Value::Number(_)) => self.require("number"),
            (Kind::Equal, _) => Ok(()),
            (Kind::List(patterns), _) => self.check_items(patterns),
            (Kind::Tests(tests), _) => tests.iter().try_for_each(|test| self.check_test(test)),
            (Kind::Fields(fields), _) => {
                self.require("object")?;
                fields.iter().try_for_each(|(key, field)| {
                    let outline = self.check_key(key, field.accepts_absence())?;
                    self.check_inner(&format!(".{key}"), outline, field)
                })
            }
        }
    }

    fn check_test(self, test: &Test) -> Result<(), String> {
        let negated = Self {
            is_negated: true,
            ..self
        };
        let check_absent = |part: &String| self.blame(self.vocabulary.check_absent_text(part));
        match test {
            Test::Has(_) | Test::InOrder(_) if !self.is_negated => Ok(()),
            Test::Has(parts) | Test::InOrder(parts) | Test::Lacks(parts) => {
                parts.iter().try_for_each(check_absent)
            }
            Test::Set(patterns) | Test::Includes(patterns) => self.check_items(patterns),
            Test::Excludes(patterns) => negated.check_items(patterns),
            Test::Keys(keys) => keys
                .iter()
                .try_for_each(|key| self.check_key(key, false).map(drop)),
            Test::Between(_) => self.require("number"),
            Test::Hex(_) => self.require("string"),
            Test::Any(patterns) | Test::All(patterns) => {
                patterns.iter().try_for_each(|pattern| self.check(pattern))
            }
            Test::Not(pattern) => negated.check(pattern),
        }
    }

    fn check_items(self, patterns: &[Pattern]) -> Result<(), String> {
        self.require("array")?;
        let check = |pattern| self.check_inner("[]", self.outline.item(), pattern);
        patterns.iter().try_for_each(check)
    }

    fn check_key(self, key: &str, may_be_absent: bool) -> Result<Outline, String> {
        let keys = self.outline.keys();
        let Some(outline) = self.outline.field(key) else {
            self.require("object")?;
            let keys = Vec::from_iter(keys).join(" ");
            return self.blame(Err(format!("`{key}` is not one of: {keys}")));
        };
        if !keys.contains(key) {
            self.check_name(key, self.is_negated || may_be_absent)?;
        }
        Ok(outline)
    }

    fn check_text(self, text: &str) -> Result<(), String> {
        self.require("string")?;
        match self.outline.choices() {
            Some(choices) if choices.contains(&text) => Ok(()),
            Some(choices) => self.blame(Err(format!(
                "`{text}` is not one of: {}",
                choices.join(" ")
            ))),
            None => self.check_name(text, self.is_negated),
        }
    }

    fn check_name(self, name: &str, may_be_absent: bool) -> Result<(), String> {
        self.blame(match self.outline.names {
            Some(kind) => self.vocabulary.check_name(kind, name),
            None if may_be_absent => self.vocabulary.check_absent_name(name),
            None => Ok(()),
        })
    }

    fn require(self, json_type: &str) -> Result<(), String> {
        match self.outline.can_be(json_type) {
            true => Ok(()),
            false => self.blame(Err(format!(
                "the pattern is for a JSON {json_type}, which this never is"
            ))),
        }
    }

    fn blame<T>(self, result: Result<T, String>) -> Result<T, String> {
        result.map_err(|why| format!("{}: {why}", self.name))
    }
}
