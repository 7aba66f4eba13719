//! The names that a document declares, and the references to them.

use std::collections::HashMap;
use std::fmt::Display;

use crate::finding::Findings;
use crate::json::Json;
use crate::rule::Rule;

/// The items of one list of a document, by the key that names them.
pub(super) struct Names<'j, 'a> {
    pub(super) list: &'static str,
    pub(super) items: &'j [Json<'a>],
    pub(super) places: HashMap<&'j str, usize>,
    unresolved: Rule,
}

impl<'j, 'a> Names<'j, 'a> {
    /// The rules are those for a repeated name, and for a reference to none.
    pub(super) fn new(
        document: &'j Json<'a>,
        list: &'static str,
        key: &str,
        [repeated, unresolved]: [Rule; 2],
        findings: &mut Findings,
    ) -> Self {
        let (items, mut places) = (document[list].items(), HashMap::new());
        for (place, item) in items.iter().enumerate() {
            if let Some(name) = item[key].text()
                && *places.entry(name).or_insert(place) != place
            {
                let message = format!("{list}[{place}] repeats the {key} {name:?}");
                findings.report(repeated, "", message);
            }
        }
        Self {
            list,
            items,
            places,
            unresolved,
        }
    }

    /// The place of the item that `name` refers to. `user` says who refers to it.
    pub(super) fn resolve(
        &self,
        name: &str,
        user: &dyn Display,
        findings: &mut Findings,
    ) -> Option<usize> {
        let place = self.places.get(name).copied();
        if place.is_none() {
            let message = format!("{user} names {name:?}, which is not in {}", self.list);
            findings.report(self.unresolved, "", message);
        }
        place
    }
}

/// The strings of one field, or of each item of it if it is a list.
pub(super) fn named<'j>(item: &'j Json<'_>, key: &str) -> impl Iterator<Item = &'j str> {
    item[key].text().into_iter().chain(item[key].texts())
}

/// Pairs of each item's place and what it lists under one key. Sorted, they take less room than hashed.
pub(super) struct Pairs<'j>(Vec<(usize, &'j str)>);

impl Pairs<'_> {
    pub(super) fn contains(&self, pair: &(usize, &str)) -> bool {
        self.0.binary_search(pair).is_ok()
    }
}

pub(super) fn pairs<'j>(items: &'j [Json<'_>], key: &'j str) -> Pairs<'j> {
    let mut pairs = Vec::new();
    for (place, item) in items.iter().enumerate() {
        pairs.extend(named(item, key).map(|name| (place, name)));
    }
    pairs.sort_unstable();
    Pairs(pairs)
}
