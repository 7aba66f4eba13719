//! Refusing an expectation that could not fail, or that would hold for another reason than it says.

use std::collections::BTreeSet;

use harnesscheck_engine::Vocabulary;

use super::expect::{Alternatives, Evaluation, Expect, Mind, State};
use super::scenario::{Scenario, known};
use super::steps::{Host, Step};

/// What the steps so far have made.
#[derive(Default)]
struct Made<'a> {
    packages: BTreeSet<&'a str>,
    evaluations: BTreeSet<&'a str>,
    objectives: BTreeSet<&'a str>,
}

impl Scenario {
    pub(super) fn refuse_vacuous_checks(&self, vocabulary: &Vocabulary) -> Result<(), String> {
        // A list may name a tool that does not exist, but a misspelt one would deny by accident.
        let mut tools = Vocabulary::default();
        self.world.tools.keys().for_each(|name| tools.add(name));
        let leases = self.steps.iter().filter_map(|step| match step {
            Step::Start(start) => start.lease.as_ref(),
            _ => None,
        });
        let mut listed = self.hosts().flat_map(Host::lists).chain(leases).flatten();
        listed.try_for_each(|name| tools.check_absent_name(name))?;

        let mut made = Made::default();
        for step in &self.steps {
            match step {
                Step::Install(label) => made.packages.extend([&**label]),
                Step::Start(start) => made.evaluations.extend([start.label()]),
                Step::Default { objective, .. } => made.objectives.extend([&**objective]),
                Step::Check(check) if check.0.iter().any(Expect::asks_nothing) => {
                    return Err("a `check` step asks nothing".into());
                }
                Step::Check(check) => (self.refuse_in(check, &made, vocabulary))
                    .map_err(|why| format!("at a `check` step, {why}"))?,
                _ => {}
            }
        }
        self.refuse_in(&self.expect, &made, vocabulary)
    }

    fn refuse_in(
        &self,
        alternatives: &Alternatives,
        made: &Made<'_>,
        vocabulary: &Vocabulary,
    ) -> Result<(), String> {
        for expect in &alternatives.0 {
            (expect.evaluations.keys())
                .try_for_each(|label| known("Evaluation", label, &made.evaluations))?;
            (expect.package_labels())
                .try_for_each(|label| known("installed package", label, &made.packages))?;
            (expect.defaults.keys())
                .try_for_each(|name| known("default for", name, &made.objectives))?;
            if let Some(tool) = expect
                .requests
                .keys()
                .find(|name| self.world.tools.contains_key(*name))
            {
                return Err(format!("requests: {tool} is a tool, and no marker"));
            }
            for (key, labels) in [
                ("same_hash", &expect.same_hash),
                ("distinct_hash", &expect.distinct_hash),
            ] {
                if BTreeSet::from_iter(labels).len() == 1 {
                    return Err(format!("{key} needs two packages"));
                }
            }
            // Among alternatives, a shared value is meant for those that complete.
            if alternatives.0.len() == 1 && expect.evaluations.values().any(has_an_unread_value) {
                return Err("a value is compared only if the Evaluation is to complete".into());
            }
            let in_the_mind = match &expect.mind {
                Some(Mind::Changed { lacks, .. }) => &lacks[..],
                _ => &[],
            };
            let in_requests = expect
                .requests
                .values()
                .flat_map(|requests| &requests.lacks);
            let mut absent = in_requests.chain(&expect.never_shown).chain(in_the_mind);
            absent.try_for_each(|word| vocabulary.check_absent_text(&word.0))?;
        }
        Ok(())
    }
}

fn has_an_unread_value(wanted: &Evaluation) -> bool {
    let may_not_complete =
        wanted.failure.is_some() || wanted.state.is_some_and(|state| state != State::Completed);
    may_not_complete && (wanted.value.is_some() || wanted.value_has.is_some())
}

impl Expect {
    fn asks_nothing(&self) -> bool {
        !self.limits_calls()
            && self.evaluations.is_empty()
            && self.requests.is_empty()
            && self.package_labels().next().is_none()
            && self.catalog.is_none()
            && self.mind.is_none()
            && self.answers.is_none()
    }
}
