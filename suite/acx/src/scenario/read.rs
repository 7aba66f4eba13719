//! Parsing one case.

use std::time::Duration;

use harnesscheck_corpus::parse;
use harnesscheck_engine::Vocabulary;
use serde_json::Value;

use super::action::Action;
use super::expect::{Again, Expect};
use super::{checks, markers};

/// What to ask of the implementation, and what to look at afterwards.
pub struct Scenario {
    pub(crate) action: Action,
    /// The SQL to run on the cartridge that the implementation writes.
    pub(crate) queries: Vec<String>,
    pub(crate) second_merge: Option<Again>,
    pub(crate) reads_back: bool,
}

impl Scenario {
    /// How long a host that keeps to its limits waits for the slowest tool. No case has a timeout above two seconds.
    pub(crate) fn waits(&self) -> Duration {
        let Action::Run { host, .. } = &self.action else {
            return Duration::ZERO;
        };
        let delays = host.world.tools.values().map(|tool| tool.delay_ms);
        Duration::from_millis(delays.max().unwrap_or(0).min(2000))
    }
}

pub(crate) fn read(mut keys: Value, mut written: Value) -> Result<(Scenario, Expect), String> {
    markers::resolve(&mut keys)?;
    markers::resolve(&mut written)?;
    let fields = keys.as_object_mut().ok_or("a case is a mapping")?;
    let name = fields.entry("action").or_insert("verify".into()).clone();
    let mut vocabulary = Vocabulary::of(&keys);
    markers::pad(&mut keys)?;
    let action: Action = parse("", keys)?;
    let expect: Expect = parse("expect", written.clone())?;

    checks::add_names(&action, &mut vocabulary);
    checks::refuse_unread_keys(name.as_str().unwrap_or_default(), expect.outcome, &written)?;
    checks::refuse_vacuous_checks(&action, &expect, &vocabulary)?;
    checks::refuse_unknown_labels(&written, &vocabulary)?;
    let scenario = Scenario {
        action,
        queries: Vec::from_iter(expect.selects.iter().map(|select| select.sql.clone())),
        second_merge: expect.again,
        reads_back: expect.read_back,
    };
    Ok((scenario, expect))
}
