//! Generated cases, for the bugs that nobody has thought of.
//!
//! A family's [`Model`] draws choices at random, and writes them as a case whose outcome follows from the
//! specification. That case is read, run and judged like any other.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Debug;
use std::marker::PhantomData;

use harnesscheck_corpus::{Case, Corpus, CorpusError};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

/// The most smaller cases that are tried.
const MAX_SHRINKS: usize = 1000;

/// People write these keys of a case before the family's own, and those after them.
const FIRST_KEYS: [&str; 8] = [
    "case", "clauses", "rulings", "features", "limits", "why", "since", "base",
];
const LAST_KEYS: [&str; 3] = ["control", "edit", "expect"];

/// One kind of generated case.
pub trait Model: 'static {
    /// What it generates, in the plural: the value of `--model`.
    const NAME: &'static str;
    /// The smallest profile that has all its cases.
    const PROFILE: &'static str;
    /// What the size of a case counts, in the plural.
    const UNIT: &'static str;

    type Choices: Debug;

    fn choices() -> impl Strategy<Value = Self::Choices>;

    /// Smaller choices that proptest's own shrinking does not reach.
    fn pruned(_choices: &Self::Choices) -> Vec<Self::Choices> {
        Vec::new()
    }

    /// The case as a fixture file would have it, but for its name, and its size. It may use the family's bases, and
    /// the features that are `claimed`.
    fn write(choices: &Self::Choices, claimed: &BTreeSet<String>) -> (Value, usize);
}

/// What decides an endless series of cases, beside the model.
pub struct Series<'a> {
    pub corpus: &'a Corpus,
    pub family: &'a str,
    pub claimed: BTreeSet<String>,
    pub seed: u64,
}

/// One generated case.
pub struct GeneratedCase {
    pub case: Case,
    /// A whole fixture file.
    pub yaml: String,
    pub size: usize,
}

/// A [`Model`] with its types hidden, so that several can be in one list.
pub trait AnyModel: Sync {
    fn name(&self) -> &'static str;
    fn profile(&self) -> &'static str;
    fn unit(&self) -> &'static str;

    fn generated(&self, series: &Series<'_>, number: u64) -> Result<GeneratedCase, CorpusError>;

    /// The smallest simplification of a generated case that still `fails`.
    fn shrink(
        &self,
        series: &Series<'_>,
        number: u64,
        fails: &mut dyn FnMut(&Case) -> bool,
    ) -> Result<GeneratedCase, CorpusError>;
}

pub const fn register_model<M: Model>() -> &'static dyn AnyModel {
    &Registered::<M>(PhantomData)
}

struct Registered<M>(PhantomData<fn() -> M>);

impl<M: Model> AnyModel for Registered<M> {
    fn name(&self) -> &'static str {
        M::NAME
    }

    fn profile(&self) -> &'static str {
        M::PROFILE
    }

    fn unit(&self) -> &'static str {
        M::UNIT
    }

    fn generated(&self, series: &Series<'_>, number: u64) -> Result<GeneratedCase, CorpusError> {
        series.write::<M>(number, &series.draw::<M>(number).current())
    }

    fn shrink(
        &self,
        series: &Series<'_>,
        number: u64,
        fails: &mut dyn FnMut(&Case) -> bool,
    ) -> Result<GeneratedCase, CorpusError> {
        let mut known = HashMap::new();
        let mut still_fails = |choices: &M::Choices| {
            let has_budget = known.len() < MAX_SHRINKS;
            series.write::<M>(number, choices).is_ok_and(|generated| {
                let fails = || has_budget && fails(&generated.case);
                *known.entry(generated.yaml).or_insert_with(fails)
            })
        };
        let mut tree = series.draw::<M>(number);
        let (mut smallest, mut has_next) = (tree.current(), tree.simplify());
        while has_next {
            has_next = if still_fails(&tree.current()) {
                smallest = tree.current();
                tree.simplify()
            } else {
                tree.complicate()
            };
        }
        while let Some(smaller) = M::pruned(&smallest).into_iter().find(&mut still_fails) {
            smallest = smaller;
        }
        series.write::<M>(number, &smallest)
    }
}

impl Series<'_> {
    fn draw<M: Model>(&self, number: u64) -> impl ValueTree<Value = M::Choices> {
        let seed = Sha256::digest([self.seed, number].map(u64::to_be_bytes).concat());
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed);
        let mut runner = TestRunner::new_with_rng(Config::default(), random);
        let tree = M::choices().new_tree(&mut runner);
        tree.expect("a model's strategy rejects next to nothing")
    }

    fn write<M: Model>(
        &self,
        number: u64,
        choices: &M::Choices,
    ) -> Result<GeneratedCase, CorpusError> {
        let (mut case, size) = M::write(choices, &self.claimed);
        case["case"] = format!("{}-seed-{}-number-{number}", M::NAME, self.seed).into();
        let yaml = as_fixture_file(case.as_object().unwrap_or(&Map::new()));
        let path = format!("fixtures/{}/explored.yaml", self.family);
        let case = self.corpus.read_case(self.family, &path, &yaml)?;
        Ok(GeneratedCase { case, yaml, size })
    }
}

fn as_fixture_file(case: &Map<String, Value>) -> String {
    let is_own = |key: &&str| !FIRST_KEYS.contains(key) && !LAST_KEYS.contains(key);
    let own = case.keys().map(String::as_str).filter(is_own);
    let mut ordered = serde_yaml::Mapping::new();
    for key in FIRST_KEYS.into_iter().chain(own).chain(LAST_KEYS) {
        if let Some(value) = case.get(key).filter(|value| **value != json!([])) {
            ordered.insert(
                key.into(),
                serde_yaml::to_value(value).expect("JSON is YAML"),
            );
        }
    }
    let text = serde_yaml::to_string(&[ordered]).expect("JSON is YAML");
    format!("format: 2\ncases:\n{text}")
}
