//! The words that a scenario has. A case that expects a misspelt one to be absent could not fail.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_world::markers_in;
use serde_json::Value;

/// Shorter words are often one edit apart by chance.
const SHORTEST_WORD: usize = 5;

#[derive(Clone, Default)]
pub struct Vocabulary {
    /// Every key and text of the scenario, and the words that were added.
    text: String,
    /// Without one, nothing is known of markers.
    has_a_scenario: bool,
    /// All that the scenario has of each kind of thing, such as `tool`.
    names: BTreeMap<&'static str, BTreeSet<String>>,
}

impl Vocabulary {
    pub fn of(scenario: &Value) -> Self {
        let mut vocabulary = Self {
            has_a_scenario: true,
            ..Self::default()
        };
        vocabulary.add_texts(scenario);
        vocabulary
    }

    fn add_texts(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.add(text),
            Value::Array(items) => items.iter().for_each(|item| self.add_texts(item)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    self.add(key);
                    self.add_texts(field);
                }
            }
            _ => {}
        }
    }

    /// Adds words that come from the specification, or from what the suite builds.
    pub fn add(&mut self, words: &str) {
        self.text.extend([words, "\n"]);
    }

    pub fn define(&mut self, kind: &'static str, names: impl IntoIterator<Item: ToString>) {
        let names = names.into_iter().map(|name| name.to_string());
        self.names.entry(kind).or_default().extend(names);
    }

    pub fn has(&self, word: &str) -> bool {
        words(&self.text).any(|known| known == word)
    }

    pub fn check_name(&self, kind: &str, name: &str) -> Result<(), String> {
        match self.names.get(kind) {
            Some(names) if !names.contains(name) => Err(format!("there is no {kind} {name}")),
            _ => Ok(()),
        }
    }

    /// Checks text that must be absent. Of prose, only markers, variables and words such as
    /// `FACT-one` can be known to be misspelt.
    pub fn check_absent_text(&self, text: &str) -> Result<(), String> {
        let is_unknown = |marker: &&str| self.has_a_scenario && !self.text.contains(*marker);
        if let Some(marker) = markers_in(text).into_iter().find(is_unknown) {
            return Err(format!("the scenario has no marker {marker}"));
        }
        let is_planted = |word: &&str| {
            let prefix = word.split_once('-').map_or("", |(prefix, _)| prefix);
            word.starts_with('$')
                || (prefix.len() > 2 && prefix.bytes().all(|byte| byte.is_ascii_uppercase()))
        };
        words(text)
            .filter(is_planted)
            .try_for_each(|word| self.check_word(word))
    }

    /// Checks a key, a path or an item that must be absent.
    pub fn check_absent_name(&self, name: &str) -> Result<(), String> {
        self.check_absent_text(name)?;
        words(name).try_for_each(|word| self.check_word(word))
    }

    fn check_word(&self, word: &str) -> Result<(), String> {
        if words(&self.text).any(|known| known.eq_ignore_ascii_case(word)) {
            return Ok(());
        }
        match words(&self.text).find(|known| is_misspelling(word, known)) {
            Some(known) => Err(format!("the scenario has no {word}; is it {known}?")),
            None => Ok(()),
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"$._-".contains(letter));
    words.map(|word| word.trim_matches('.'))
}

/// Whether one letter is added, left out, changed or swapped with the next. Another number is no
/// misspelling, except in the name of a variable.
pub(super) fn is_misspelling(word: &str, known: &str) -> bool {
    let (word, known) = (word.as_bytes(), known.as_bytes());
    let starts = word.iter().zip(known);
    let start = starts.take_while(|(one, other)| one == other).count();
    let ends = word[start..].iter().rev().zip(known[start..].iter().rev());
    let end = ends.take_while(|(one, other)| one == other).count();
    let written = &word[start..word.len() - end];
    let meant = &known[start..known.len() - end];
    let is_one_edit = match (written, meant) {
        ([_], []) | ([], [_]) | ([_], [_]) => true,
        ([first, second], swapped) => swapped == [*second, *first],
        _ => false,
    };
    let is_a_number =
        written.iter().chain(meant).any(u8::is_ascii_digit) && !word.starts_with(b"$");
    is_one_edit && !is_a_number && known.len() >= SHORTEST_WORD
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_word_is_refused_only_if_it_is_one_edit_from_the_scenarios() {
        let vocabulary = Vocabulary::of(&json!({"served.txt": ["step1 FACT-one MARK-a $HASH1"]}));
        for name in ["served.txt", "Served.txt", "junk.tmp", "step2", "MARK-a"] {
            assert_eq!(vocabulary.check_absent_name(name), Ok(()));
        }
        for name in [
            "a/servd.txt",
            "sevred.txt",
            "serves.txt",
            "FACT-onee",
            "MARK-other",
            "$HASH2",
        ] {
            assert!(vocabulary.check_absent_name(name).is_err(), "{name}");
        }
        assert_eq!(vocabulary.check_absent_text("it serves.txt"), Ok(()));
    }
}
