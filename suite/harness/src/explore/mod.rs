//! Generated Harness cases, for the recovery bugs that nobody has thought of.
//!
//! A [`sketch`] is drawn at random. It is written as a [`program`] whose calls and result are known by
//! construction, and that becomes a [`case`] like any other, for the same judge.

mod case;
mod program;
mod sketch;

use std::collections::{BTreeSet, HashMap};

use harnesscheck_corpus::{Case, Corpus, CorpusError};
use harnesscheck_engine::Candidate;
use harnesscheck_protocol::harness::FAMILY;
use proptest::strategy::{BoxedStrategy, Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use sha2::{Digest, Sha256};
use sketch::Sketch;

/// Where a generated case is taken to be.
const PATH: &str = "fixtures/harness/recovery/explored.yaml";

/// The most smaller programs that are tried.
const MAX_SHRINKS: usize = 1000;

/// An endless series of cases. A seed and the claimed features decide all of it.
pub struct Explorer<'a> {
    corpus: &'a Corpus,
    features: BTreeSet<String>,
    seed: u64,
}

/// One generated case.
pub struct GeneratedCase {
    pub case: Case,
    /// A whole fixture file.
    pub yaml: String,
    /// The calls and inferences that its program has, counting one in a loop once.
    pub effects: usize,
}

impl<'a> Explorer<'a> {
    pub fn new(corpus: &'a Corpus, candidate: &Candidate, seed: u64) -> Self {
        let features = candidate
            .support(FAMILY)
            .map(|it| it.features.clone())
            .unwrap_or_default();
        Self {
            corpus,
            features,
            seed,
        }
    }

    pub fn generated(&self, number: u64) -> Result<GeneratedCase, CorpusError> {
        self.write(number, &self.draw(number).current())
    }

    /// The smallest relative of a generated that still `fails`.
    pub fn shrink(
        &self,
        number: u64,
        mut fails: impl FnMut(&Case) -> bool,
    ) -> Result<GeneratedCase, CorpusError> {
        let mut known = HashMap::new();
        let mut still_fails = |sketch: &Sketch| {
            let (generated, has_budget) = (self.write(number, sketch), known.len() < MAX_SHRINKS);
            generated.is_ok_and(|it| {
                *known
                    .entry(it.yaml)
                    .or_insert_with(|| has_budget && fails(&it.case))
            })
        };
        let mut tree = self.draw(number);
        let (mut smallest, mut has_next) = (tree.current(), tree.simplify());
        while has_next {
            has_next = if still_fails(&tree.current()) {
                smallest = tree.current();
                tree.simplify()
            } else {
                tree.complicate()
            };
        }
        while let Some(smaller) = smallest.pruned().into_iter().find(&mut still_fails) {
            smallest = smaller;
        }
        self.write(number, &smallest)
    }

    fn draw(&self, number: u64) -> <BoxedStrategy<Sketch> as Strategy>::Tree {
        let seed = Sha256::digest([self.seed, number].map(u64::to_be_bytes).concat());
        let mut runner = TestRunner::new_with_rng(
            Config::default(),
            TestRng::from_seed(RngAlgorithm::ChaCha, &seed),
        );
        sketch::sketches()
            .new_tree(&mut runner)
            .expect("no sketch is ever rejected")
    }

    fn write(&self, number: u64, sketch: &Sketch) -> Result<GeneratedCase, CorpusError> {
        let (yaml, effects) = case::write(
            &format!("seed-{}-program-{number}", self.seed),
            sketch,
            &self.features,
        );
        Ok(GeneratedCase {
            case: self.corpus.read_case(FAMILY, PATH, &yaml)?,
            yaml,
            effects,
        })
    }
}
