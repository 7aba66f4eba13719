//! Judging installs, content identities, the catalog and the Mind.

use std::collections::BTreeSet;

use harnesscheck_protocol::harness::Package;
use harnesscheck_reports::{Mismatch, show};
use serde_json::json;

use super::evaluation::{describe_failure, describe_wanted};
use super::{Extent, Judge, listed, require};
use crate::expect::{Expect, Install, Mind, Phase, Word};

impl Judge<'_> {
    pub(super) fn installed(&self, label: &str) -> Option<&Package> {
        self.seen.installs.get(label)?.as_ref().ok()
    }

    pub(super) fn judge_installs(&self, expect: &Expect, extent: Extent) -> Vec<Mismatch> {
        let mut mismatches = Vec::new();
        for (label, seen) in &self.seen.installs {
            let unsaid = Install {
                may_be_refused: extent == Extent::OnlyWhatIsSaid
                    || self.is_judged_by_its_evaluation(label),
                ..Install::default()
            };
            let wanted = expect.installs.get(label).unwrap_or(&unsaid);
            let name = format!("the install of {label}");
            mismatches.extend(match (seen, &wanted.failure) {
                (Ok(package), None) => self.judge_package(label, package, wanted),
                (Ok(_), Some(failure)) => {
                    Some(Mismatch::new(describe_wanted(&name, failure), "installed"))
                }
                (Err(found), Some(failure)) => {
                    self.judge_failure(&name, Some(label), failure, (Phase::Install, found))
                }
                (Err(found), None) => require(wanted.may_be_refused, || {
                    (
                        format!("{label} installed"),
                        describe_failure(Phase::Install, found),
                    )
                }),
            });
        }
        for (objective, failure) in &self.seen.refused_defaults {
            let is_allowed =
                extent == Extent::OnlyWhatIsSaid || expect.defaults.contains_key(objective);
            mismatches.extend(require(is_allowed, || {
                (
                    format!("the default of {objective} set"),
                    format!("refused: {}", show(failure)),
                )
            }));
        }
        mismatches
    }

    /// A refused install is also how an Evaluation of that package ends, and is judged there.
    fn is_judged_by_its_evaluation(&self, label: &str) -> bool {
        self.seen.evaluations.values().any(|seen| {
            seen.package.as_deref() == Some(label) && matches!(seen.id, Err((Phase::Install, _)))
        })
    }

    fn judge_package(&self, label: &str, package: &Package, wanted: &Install) -> Option<Mismatch> {
        let (id, version) = self.scenario.packages[label].declared().unzip();
        let expected = json!({
            "id": wanted.id.as_deref().or(id),
            "version": wanted.version.as_deref().or(version),
            "title": wanted.title,
            "entry": wanted.entry,
            "owner": wanted.owner,
        });
        let found = json!(package);
        let mut fields = expected.as_object().into_iter().flatten();
        match fields.find(|(field, value)| !value.is_null() && found[field] != **value) {
            Some((field, value)) => Some(Mismatch::new(
                format!("the {field} of {label} to be {value}"),
                show(&found[field]),
            )),
            None => require(!package.hash.is_empty(), || {
                (
                    format!("a content identity for {label}"),
                    "an empty hash".into(),
                )
            }),
        }
    }

    pub(super) fn judge_identities(&self, expect: &Expect) -> Vec<Mismatch> {
        let judge = |labels: &[String], relation: &str, holds: fn(usize, usize) -> bool| {
            let hashes = labels
                .iter()
                .filter_map(|label| Some((label, &self.installed(label)?.hash)));
            let hashes: Vec<_> = hashes.collect();
            let distinct = BTreeSet::from_iter(hashes.iter().map(|(_, hash)| hash)).len();
            require(holds(distinct, hashes.len()), || {
                let saw = hashes
                    .iter()
                    .map(|(label, hash)| format!("{label} {}", show(hash)));
                (format!("{relation} for {}", listed(labels)), listed(saw))
            })
        };
        let same = judge(&expect.same_hash, "one content identity", |distinct, _| {
            distinct <= 1
        });
        let apart = judge(
            &expect.distinct_hash,
            "a content identity each",
            |distinct, all| distinct == all,
        );
        same.into_iter().chain(apart).collect()
    }

    pub(super) fn judge_catalog(&self, expect: &Expect, extent: Extent) -> Option<Mismatch> {
        let any_refused = self.seen.installs.values().any(Result::is_err);
        let by_default =
            (any_refused && extent == Extent::Everything).then_some(&self.seen.accepted);
        let labels = expect.catalog.as_ref().or(by_default)?;
        let entry =
            |package: &Package| format!("{} {} {}", package.id, package.version, package.hash);
        let expected =
            BTreeSet::from_iter(labels.iter().filter_map(|it| self.installed(it)).map(entry));
        let mut found = Vec::from_iter(self.seen.catalog.iter().flatten().map(entry));
        found.sort();
        require(found.iter().eq(&expected), || {
            (
                format!("in the catalog: {}", listed(&expected)),
                listed(&found),
            )
        })
    }

    pub(super) fn judge_mind(&self, expect: &Expect) -> Option<Mismatch> {
        let (before, after) = (&self.seen.first_mind, &self.seen.mind);
        let Mind::Changed { has, lacks } = expect.mind.as_ref()? else {
            return require(before == after, || {
                (
                    format!("the Agent and its Mind to stay {}", show(before)),
                    show(after),
                )
            });
        };
        let content = after
            .as_ref()
            .map_or(String::new(), |mind| mind.content.to_string());
        let (holds, words) = (
            |word: &Word| content.contains(&word.0),
            |words: &[Word]| listed(words.iter().map(|it| &it.0)),
        );
        require(has.iter().all(holds) && !lacks.iter().any(holds), || {
            (
                format!("a Mind with {}, and without {}", words(has), words(lacks)),
                show(after),
            )
        })
    }
}
