//! Holding a value against a pattern.

use std::collections::BTreeMap;

use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};
use serde_json::{Map, Value};

use super::outline::Outline;
use super::syntax::{Kind, Pattern, Test};
use super::vocabulary::is_misspelling;

/// In bytes. Of a longer list that has too few or too many items, only their number is shown.
const LONGEST_LIST: usize = 400;

/// Fills in the variables of a case's text.
type Expand<'a> = &'a dyn Fn(&str) -> String;

/// In this order, "all" is the least and "any" is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    /// The pattern is about something that is not there. That does not pass, and nor does its negation.
    Vacuous,
    Yes,
}

impl Fit {
    fn of(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }

    fn all(fits: impl Iterator<Item = Self>) -> Self {
        fits.min().unwrap_or(Self::Yes)
    }

    fn any(fits: impl Iterator<Item = Self>) -> Self {
        fits.max().unwrap_or(Self::No)
    }

    fn negated(self) -> Self {
        match self {
            Self::Vacuous => self,
            _ => Self::of(self == Self::No),
        }
    }
}

/// One part of an observation.
#[derive(Clone, Copy)]
struct Part<'a> {
    value: &'a Value,
    outline: Outline,
    expand: Expand<'a>,
}

impl Pattern {
    /// Each innermost part of `value`, which is called `name`, that does not fit.
    pub fn mismatches(
        &self,
        name: &str,
        value: &Value,
        outline: Outline,
        expand: Expand<'_>,
    ) -> Vec<Mismatch> {
        let whole = Part {
            value,
            outline,
            expand,
        };
        whole.mismatches(name, self)
    }
}

impl<'a> Part<'a> {
    fn mismatches(self, name: &str, pattern: &Pattern) -> Vec<Mismatch> {
        let wrong = |name: &str, pattern: &Pattern, saw: String| {
            let expected = (self.expand)(&show(&pattern.written));
            vec![Mismatch::new(format!("{name}: {expected}"), saw)]
        };
        match (&pattern.kind, self.value) {
            (Kind::Fields(fields), Value::Object(_)) => (fields.iter())
                .flat_map(|(key, field)| {
                    let name = &format!("{name}.{key}");
                    match self.field(key, fields) {
                        Ok(part) => part.mismatches(name, field),
                        Err(saw) => wrong(name, field, saw),
                    }
                })
                .collect(),
            (Kind::List(patterns), Value::Array(items)) if patterns.len() == items.len() => {
                let pairs = self.items().zip(patterns).enumerate();
                pairs
                    .flat_map(|(at, (item, pattern))| {
                        item.mismatches(&format!("{name}[{at}]"), pattern)
                    })
                    .collect()
            }
            (Kind::List(patterns), Value::Array(items))
                if self.value.to_string().len() > LONGEST_LIST =>
            {
                let expected = format!("{name}: a list of {}", patterns.len());
                vec![Mismatch::new(
                    expected,
                    format!("a list of {}", items.len()),
                )]
            }
            _ => match self.fit(pattern) {
                Fit::Yes => Vec::new(),
                Fit::Vacuous if self.value.is_null() => {
                    wrong(name, pattern, "no such value".into())
                }
                Fit::Vacuous | Fit::No => wrong(name, pattern, self.describe(pattern)),
            },
        }
    }

    /// The value, for a mismatch. If it is too long to show whole, the parts that it wrongly has or lacks come first.
    fn describe(self, pattern: &Pattern) -> String {
        let shown = show(self.value);
        let (Kind::Tests(tests), true) = (&pattern.kind, shown.ends_with('…')) else {
            return shown;
        };
        let mut problems = String::new();
        for test in tests {
            let (parts, is_wanted, problem) = match test {
                Test::Has(parts) => (parts, true, "lacks"),
                Test::Lacks(parts) => (parts, false, "has"),
                _ => continue,
            };
            for part in parts.iter().map(|part| (self.expand)(part)) {
                if self.text().contains(&part) != is_wanted {
                    problems += &format!("it {problem} {part:?}; ");
                }
            }
        }
        problems + &shown
    }

    /// A string itself, and the JSON text of anything else.
    fn text(self) -> String {
        match self.value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }

    /// An error says why the key, which is one of `named`, must be a mistake.
    fn field(self, key: &str, named: &BTreeMap<String, Pattern>) -> Result<Self, String> {
        let mut outline = self.outline.field(key).ok_or("no such field can exist")?;
        if self.outline.is_document() {
            let mut keys = self.value.as_object().into_iter().flat_map(Map::keys);
            if self.value.get(key).is_some() {
                // The document itself shows that the key is spelt rightly.
                outline.is_optional = true;
            } else if let Some(meant) =
                keys.find(|other| is_misspelling(key, other) && !named.contains_key(*other))
            {
                return Err(format!("no such field, but there is `{meant}`"));
            }
        }
        Ok(Self {
            value: &self.value[key],
            outline,
            ..self
        })
    }

    fn items(self) -> impl Iterator<Item = Part<'a>> {
        let items = self.value.as_array().into_iter().flatten();
        let outline = self.outline.item();
        items.map(move |value| Self {
            value,
            outline,
            ..self
        })
    }

    fn fit(self, pattern: &Pattern) -> Fit {
        match (&pattern.kind, &pattern.written, self.value) {
            (Kind::Equal, Value::String(text), value) => Fit::of(*value == (self.expand)(text)),
            (Kind::Equal, written, value) => Fit::of(same(written, value)),
            (Kind::List(patterns), _, Value::Array(items)) if items.len() == patterns.len() => {
                let pairs = self.items().zip(patterns);
                Fit::all(pairs.map(|(item, pattern)| item.fit(pattern)))
            }
            (Kind::Fields(fields), _, Value::Object(_)) => {
                Fit::all((fields.iter()).map(|(key, field)| {
                    self.field(key, fields)
                        .map_or(Fit::Vacuous, |part| part.fit(field))
                }))
            }
            (Kind::List(_) | Kind::Fields(_), ..) => Fit::No,
            (Kind::Tests(tests), ..) => Fit::all(tests.iter().map(|test| self.test(test))),
        }
    }

    fn test(self, test: &Test) -> Fit {
        let Self { value, expand, .. } = self;
        let has = |part: &String| self.text().contains(&expand(part));
        let among = |pattern: &Pattern| Fit::any(self.items().map(|item| item.fit(pattern)));
        let is_missing = value.is_null() && !self.outline.is_optional;
        match test {
            Test::Not(pattern) if pattern.is_null() => Fit::of(!value.is_null()),
            Test::Lacks(_) | Test::Excludes(_) | Test::Not(_) if is_missing => Fit::Vacuous,
            Test::Excludes(_) if !value.is_array() && !value.is_null() => Fit::Vacuous,
            Test::Has(parts) => Fit::of(parts.iter().all(has)),
            Test::Lacks(parts) => Fit::of(!parts.iter().any(has)),
            Test::InOrder(parts) => {
                let text = self.text();
                let rest = parts
                    .iter()
                    .try_fold(&*text, |rest, part| Some(rest.split_once(&expand(part))?.1));
                Fit::of(rest.is_some())
            }
            Test::Set(patterns) => {
                let is_as_long = value.as_array().map(Vec::len) == Some(patterns.len());
                Fit::of(is_as_long && self.has_an_item_for_each(patterns))
            }
            Test::Includes(patterns) => Fit::all(patterns.iter().map(|pattern| {
                let is_repeat = |other: &&Pattern| same(&other.written, &pattern.written);
                let fitting = self.items().filter(|item| item.fit(pattern) == Fit::Yes);
                match fitting.count() {
                    0 => among(pattern),
                    found => Fit::of(found >= patterns.iter().filter(is_repeat).count()),
                }
            })),
            Test::Excludes(patterns) => Fit::any(patterns.iter().map(among)).negated(),
            Test::Keys(keys) => Fit::of(keys.iter().all(|key| value.get(key).is_some())),
            Test::Between([least, most]) => {
                let is_between = |number| (*least..=*most).contains(&number);
                Fit::of(value.as_f64().is_some_and(is_between))
            }
            Test::Hex(length) => Fit::of((value.as_str()).is_some_and(|text| {
                text.len() == *length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
            })),
            Test::Any(patterns) => Fit::any(patterns.iter().map(|pattern| self.fit(pattern))),
            Test::All(patterns) => Fit::all(patterns.iter().map(|pattern| self.fit(pattern))),
            Test::Not(pattern) => self.fit(pattern).negated(),
        }
    }

    fn has_an_item_for_each(self, patterns: &[Pattern]) -> bool {
        let fitting =
            |pattern| Vec::from_iter(self.items().map(|item| item.fit(pattern) == Fit::Yes));
        let fits = Vec::from_iter(patterns.iter().map(fitting));
        let mut owners = vec![None; patterns.len()];
        (0..patterns.len()).all(|pattern| {
            let mut tried = vec![false; patterns.len()];
            claim(pattern, &fits, &mut owners, &mut tried)
        })
    }
}

/// Gives `pattern` an item, and moves an earlier pattern to another if it must (Kuhn's algorithm).
fn claim(
    pattern: usize,
    fits: &[Vec<bool>],
    owners: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for item in (0..owners.len()).filter(|item| fits[pattern][*item]) {
        if !std::mem::replace(&mut tried[item], true)
            && owners[item].is_none_or(|owner| claim(owner, fits, owners, tried))
        {
            owners[item] = Some(pattern);
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use schemars::JsonSchema;
    use serde_json::json;

    use super::*;

    fn count<T: JsonSchema + 'static>(pattern: &Value, value: &Value) -> usize {
        let pattern = Pattern::try_from(pattern.clone()).unwrap();
        let expand = |text: &str| text.replace("$X", "x");
        let mismatches = pattern.mismatches("it", value, Outline::of::<T>(), &expand);
        mismatches.len()
    }

    #[test]
    fn a_value_that_is_cut_short_does_not_hide_what_is_wrong() {
        let pattern =
            Pattern::try_from(json!({"$has": ["a", "critic"], "$lacks": ["referee", "z"]}))
                .unwrap();
        let value = json!("a".repeat(500) + "referee");
        let mismatches =
            pattern.mismatches("text", &value, Outline::of::<String>(), &str::to_owned);
        assert!(
            mismatches[0]
                .saw
                .starts_with(r#"it lacks "critic"; it has "referee"; "aaa"#)
        );
    }

    #[test]
    fn each_test_can_pass_and_can_fail() {
        let patterns_with_a_good_and_a_bad_value = json!([
            [{"a": null}, {}, null],
            [[1, "$X"], [1.0, "x"], [1, "x", 2]],
            [{"$has": ["b", "a"]}, "ab", "a"],
            [{"$in_order": ["b", "a"]}, "aba", "ab"],
            [{"$lacks": ["a"]}, "b", {"a": 1}],
            [{"$set": [1, 2]}, [2, 1], [1, 1]],
            [{"$set": [1, 1]}, [1, 1], [1, 2]],
            [{"$set": [{"$any": [1, 2]}, 1]}, [1, 2], [1, 3]],
            [{"$set": []}, [], null],
            [{"$includes": [1, 1]}, [1, 2, 1], [1, 2]],
            [{"$includes": [1], "$excludes": [2]}, [3, 1], [1, 2]],
            [{"$excludes": ["a"]}, [], "a"],
            [{"$keys": ["a"]}, {"a": null}, {}],
            [{"$between": [1, 2]}, 2, 2.5],
            [{"$hex": 2}, "0f", "0g"],
            [{"$not": {"$any": [1, 2]}}, 3, 2],
            [{"$any": [null, {"$lacks": ["a"]}]}, null, "a"],
            [{"$all": [{"a": 1}, {"b": 2}]}, {"a": 1, "b": 2}, {"a": 1}],
            [{"skils": null}, {}, {"skills": 1}],
            [{"$excludes": [{"skils": 1}]}, [{}], [{"skills": 1}]],
        ]);
        let rows: Vec<[Value; 3]> =
            serde_json::from_value(patterns_with_a_good_and_a_bad_value).unwrap();
        for [pattern, good, bad] in rows {
            let counts = [good, bad].map(|value| count::<Value>(&pattern, &value));
            assert_eq!(counts, [0, 1], "{pattern}");
        }
    }

    #[test]
    fn only_an_optional_field_may_be_absent_under_a_negative_test() {
        #[derive(JsonSchema)]
        #[expect(dead_code, reason = "only its schema is used")]
        struct Observed {
            optional: Option<Vec<String>>,
            required: Vec<String>,
        }
        for test in [
            json!({"$lacks": ["a"]}),
            json!({"$excludes": ["a"]}),
            json!({"$not": ["a"]}),
        ] {
            let typed = |key: &str| count::<Observed>(&json!({key: test}), &json!({}));
            assert_eq!(["optional", "required", "optionl"].map(typed), [0, 1, 1]);
            assert_eq!(count::<Value>(&json!({"a": test}), &json!({})), 1);
            assert_eq!(count::<Value>(&json!({"$not": {"a": test}}), &json!({})), 1);
        }
        assert_eq!(count::<Observed>(&json!({"optionl": null}), &json!({})), 1);
    }
}
