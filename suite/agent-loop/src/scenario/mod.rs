//! What a case of this family says. `docs/fixtures-loop.md` describes each key.

mod audit;
mod expect;
mod setup;
mod waits;

use harnesscheck_corpus::parse;
use harnesscheck_engine::Vocabulary;
use serde_json::Value;

pub(crate) use expect::Check;
pub use expect::Expect;
pub use setup::Scenario;
pub(crate) use setup::{Alias, Next, OUTSIDE_TEXT, Reply};
pub(crate) use waits::SLIGHT;

pub(crate) fn read(scenario: Value, expect: Value) -> Result<(Scenario, Expect), String> {
    let mut vocabulary = Vocabulary::of(&scenario);
    let mut scenario: Scenario = parse("", scenario)?;
    scenario.check()?;
    scenario.add_names(&mut vocabulary);
    let expect = Expect::read(expect, &vocabulary)?;
    scenario.waits = expect.waits.clone();
    scenario.reads_the_ledger = expect.ledger.is_some();
    Ok((scenario, expect))
}
