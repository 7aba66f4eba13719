//! Choosing the facets that best explain the failures.
//!
//! A facet's score is a log-likelihood ratio. It weighs "one bug fails a share of the cases that have this facet, mostly
//! with one kind of mismatch" against "each of these failures has a bug of its own".

use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

use super::facets::Facet;

/// So many failures of a run are taken to have bugs of their own, though no more than this share of its cases.
const LONE_FAILURES: f64 = 4.0;
const MOST_LONE: f64 = 0.05;

/// A facet's cases must fail so many times more often than that. Otherwise lone failures that look alike would be joined.
const LEAST_EXCESS: f64 = 4.0;

/// The chance that two unrelated failures have one kind of mismatch.
const SAME_BY_CHANCE: f64 = 0.2;

/// How readily one bug shows as another kind of mismatch.
const NEW_KIND: f64 = 1.5;

/// Among this many failures, one whose kind of mismatch no other has is probably another bug's.
const MANY: usize = 6;

/// A failure, for which its derived cases do not count again.
pub(super) struct Suspect {
    pub(super) facets: HashSet<Facet>,
    pub(super) kind_of_mismatch: String,
}

/// What the cases that passed have.
#[derive(Default)]
pub(super) struct Background {
    pub(super) passes: HashMap<Facet, usize>,
    pub(super) passed: usize,
    pub(super) failed: usize,
}

impl Background {
    pub(super) fn passes_with(&self, facet: &Facet) -> usize {
        self.passes.get(facet).copied().unwrap_or(0)
    }

    /// The evidence that `facet` is why `failures` cases failed, whatever was seen in them.
    pub(super) fn evidence(&self, facet: &Facet, failures: usize) -> f64 {
        let (failures, passes) = (failures as f64, self.passes_with(facet) as f64);
        let by_chance = (LONE_FAILURES / (self.passed + self.failed) as f64).min(MOST_LONE);
        let share = failures / (failures + passes + 1.0);
        if share <= by_chance * LEAST_EXCESS {
            return f64::NEG_INFINITY;
        }
        failures * (share / by_chance).ln() + passes * ((1.0 - share) / (1.0 - by_chance)).ln()
            - facet.kind.doubt()
    }
}

/// Groups of the `open` suspects, each with the facet that made it, the best first. A suspect is in one at most.
pub(super) fn by_facets<'a>(
    suspects: &'a [Suspect],
    open: &[usize],
    background: &Background,
) -> Vec<(&'a Facet, Vec<usize>)> {
    let mut having: HashMap<&Facet, Vec<usize>> = HashMap::new();
    for at in open {
        for facet in &suspects[*at].facets {
            having.entry(facet).or_default().push(*at);
        }
    }
    having.retain(|_, members| members.len() > 1);
    // A score falls as other groups take its suspects, so it is worked out again only when it comes first.
    let mut queue = BinaryHeap::from_iter(having.keys().map(|facet| (u64::MAX, *facet)));
    let (mut groups, mut taken) = (Vec::new(), HashSet::new());
    while let Some((_, facet)) = queue.pop() {
        let free = Vec::from_iter(
            having[facet]
                .iter()
                .copied()
                .filter(|at| !taken.contains(at)),
        );
        let Some((score, members)) = best_choice(facet, &free, suspects, background) else {
            continue;
        };
        // The bits of positive numbers are in their order.
        let score = score.to_bits();
        if queue.peek().is_none_or(|(next, _)| *next <= score) {
            taken.extend(members.iter().copied());
            groups.push((facet, members));
        }
        queue.push((score, facet));
    }
    groups
}

/// Which of the suspects with `facet` it explains best, and with what score, if that is positive.
fn best_choice(
    facet: &Facet,
    free: &[usize],
    suspects: &[Suspect],
    background: &Background,
) -> Option<(f64, Vec<usize>)> {
    let mut by_kind: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for at in free {
        by_kind
            .entry(&suspects[*at].kind_of_mismatch)
            .or_default()
            .push(*at);
    }
    let all = Vec::from_iter(by_kind.values());
    let repeated = Vec::from_iter(all.iter().copied().filter(|alike| alike.len() > 1));
    let mut choices = Vec::from_iter(repeated.iter().map(|alike| vec![*alike]));
    choices.push(repeated);
    if facet.kind.is_seen() {
        choices = vec![all];
    } else if free.len() < MANY {
        choices.push(all);
    }
    let scored = choices.into_iter().filter_map(|kinds| {
        let members = Vec::from_iter(kinds.iter().copied().flatten().copied());
        let score = background.evidence(facet, members.len()) + likeness(&kinds);
        (members.len() > 1 && score > 0.0).then_some((score, members))
    });
    scored.max_by(|(one, _), (other, _)| one.total_cmp(other))
}

/// The evidence from how the mismatches fall into `kinds`: each one that repeats a kind adds some.
fn likeness(kinds: &[&Vec<usize>]) -> f64 {
    let repeats = kinds.iter().flat_map(|alike| 0..alike.len());
    let terms = repeats.enumerate().map(|(earlier, alike)| {
        ((alike as f64 / SAME_BY_CHANCE + NEW_KIND) / (earlier as f64 + NEW_KIND)).ln()
    });
    terms.sum()
}
