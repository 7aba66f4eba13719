//! Judging the answers, and then the facts of each action.

use std::collections::BTreeSet;

use harnesscheck_engine::Outline;
use harnesscheck_protocol::acx::{Leak, Trust};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, clip, show};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::mismatches::Mismatches;
use super::{cartridge, memory, read_back};
use crate::observed::{Facts, Handshake, Installation, Observed, SignedDocument};
use crate::scenario::{Acceptance, Expect, ExpectedLeak};

pub(crate) fn judge(expect: &Expect, observed: &Observed) -> Vec<Mismatch> {
    let mut judge = Judge {
        expect,
        observed,
        wrong: Mismatches::default(),
    };
    judge.answers();
    judge.facts();
    let may_repair = expect.outcome != Acceptance::Accepted;
    for found in &observed.read_back {
        read_back::judge(found, may_repair, &mut judge.wrong);
    }
    judge.wrong.0
}

struct Judge<'a> {
    expect: &'a Expect,
    observed: &'a Observed,
    wrong: Mismatches,
}

impl Judge<'_> {
    fn answers(&mut self) {
        let answers = &self.observed.answers;
        let is_alone = answers.len() == 1;
        for answer in answers {
            let call = if is_alone { "it" } else { answer.method };
            match (self.expect.outcome, answer.accepted) {
                (Acceptance::Accepted, false) => {
                    let saw = refusal(answer.reasons.as_deref());
                    self.wrong.add(format!("{call} is accepted"), saw);
                }
                (Acceptance::Refused, true) => {
                    self.wrong.add("a refusal", format!("{call} was accepted"));
                }
                _ => {}
            }
        }
    }

    fn is_accepted(&self) -> bool {
        self.observed.answers.iter().all(|answer| answer.accepted)
    }

    fn facts(&mut self) {
        let (expect, wrong) = (self.expect, &mut self.wrong);
        match &self.observed.facts {
            // A refusal that the case allows leaves nothing for `sees` to be about.
            Facts::Nothing | Facts::RefusedSite(_) if expect.outcome == Acceptance::Either => {}
            Facts::Nothing => self.sees(&Value::Null),
            Facts::Verification {
                answer,
                signed_digest,
            } => {
                if expect.rom_digest {
                    let digest = answer.rom_digest.as_ref();
                    wrong.require_equal("the ROM digest", Some(signed_digest), digest);
                }
                self.trust(self.is_accepted(), answer.trust);
            }
            Facts::Installation(installation) => self.installation(installation),
            Facts::RefusedExport {
                leaks,
                left_a_signature,
            } => {
                let expected = "nothing is signed after a refusal";
                wrong.require(!left_a_signature, expected, "a signed cartridge");
                self.leak(leaks);
            }
            Facts::Cartridge(written) => cartridge::judge(expect, written, wrong),
            Facts::Import(imported) => memory::judge_import(expect, imported, wrong),
            Facts::Merge { first, second } => {
                memory::judge_merge(expect, first, second.as_deref(), wrong);
            }
            Facts::Fingerprint(_) if expect.fingerprint.is_none() => {}
            Facts::Fingerprint(answer) => {
                wrong.require_equal("the fingerprint", &expect.fingerprint, &answer.fingerprint);
            }
            Facts::Embedding(answer) => memory::judge_vector(expect, answer, wrong),
            Facts::Handshake(handshake, answer) => {
                self.handshake(handshake);
                self.sees(answer);
            }
            Facts::EndlessRun(calls) => {
                let saw = format!("{calls} calls, and no end to them");
                wrong.add("a loop that ends", saw);
            }
            Facts::Run(summary, written) => {
                cartridge::judge(expect, written, wrong);
                self.sees(summary);
            }
            Facts::Load {
                handshake,
                summary,
                stripped,
            } => {
                if let Some(stripped) = stripped {
                    cartridge::judge(expect, stripped, wrong);
                }
                self.handshake(handshake);
                self.sees(summary);
            }
            Facts::Level(answer) => self.sees(answer),
            Facts::Card(summary) => self.sees(summary),
            Facts::Image(Ok(summary)) => self.sees(summary),
            Facts::Image(Err(cause)) => wrong.add("an OCI image layout", cause),
            Facts::CheckedDocument(answer) => {
                // An unsigned draft is accepted with no verdict.
                self.trust(self.is_accepted() && answer.trust.is_some(), answer.trust);
                self.sees(answer);
            }
            Facts::SignedDocument {
                written,
                by_the_suite,
            } => self.signed_document(by_the_suite, written),
            Facts::Draft(draft) => {
                wrong.require(draft.is_object(), "a draft in JSON", &show(draft));
                self.sees(draft);
            }
            Facts::Team(answer) => self.sees(answer),
            Facts::Condition(answer) => self.sees(answer),
            Facts::Walk(summary) => self.sees(summary),
            Facts::Route(summary) => self.sees(summary),
            Facts::Index {
                summary,
                changed_other_files,
            } => {
                let expected = "artifacts and a ledger that indexing leaves as they were";
                wrong.require(!changed_other_files, expected, "other bytes");
                self.sees(summary);
            }
            Facts::RefusedIndex(reasons) => {
                let saw = refusal(reasons.as_deref());
                wrong.add("an index of the registry as it first is", saw);
            }
            Facts::RefusedSite(summary) => self.sees(summary),
            Facts::Site(summary) => {
                let expected = "a site that has the registry's artifacts";
                wrong.require(!summary.copied.is_empty(), expected, "none of them");
                self.sees(summary);
            }
        }
    }

    /// This comes last, and is left out after any other mismatch, which it would only repeat.
    fn sees<T: Serialize + JsonSchema + 'static>(&mut self, summary: &T) {
        if let Some(pattern) = &self.expect.sees
            && self.wrong.0.is_empty()
        {
            let (summary, outline) = (json!(summary), Outline::of::<T>());
            let fill = |text: &str| self.observed.values.fill_text(text);
            self.wrong.0 = pattern.mismatches("observed", &summary, outline, &fill);
        }
    }

    fn trust(&mut self, is_accepted: bool, trust: Option<Trust>) {
        let saw = trust.map_or("no verdict".into(), |trust| trust.to_string());
        if is_accepted && trust <= Some(Trust::Tampered) {
            let expected = "a verdict other than tampered for what is accepted";
            self.wrong.add(expected, &saw);
        }
        if let Some(allowed) = &self.expect.trust {
            let expected = format!("a verdict among {}", show(allowed));
            self.wrong
                .require(allowed.contains(&trust), &expected, &saw);
        }
    }

    fn leak(&mut self, leaks: &[Leak]) {
        let Some(ExpectedLeak { file, byte_offset }) = &self.expect.leak else {
            return;
        };
        let is_reported = leaks.iter().any(|leak| {
            let is_whole = !leak.file.is_empty() && !leak.rule_id.is_empty();
            let is_in_the_file = file.as_ref().is_none_or(|file| leak.file.ends_with(file));
            let is_at_the_byte = byte_offset.is_none() || leak.byte_offset == *byte_offset;
            is_whole && is_in_the_file && is_at_the_byte
        });
        let file = file.as_deref().unwrap_or("a file that it names");
        let expected = match byte_offset {
            Some(offset) => format!("a report of a rule at byte {offset} of {file}"),
            None => format!("a report of a rule in {file}"),
        };
        self.wrong.require(is_reported, &expected, &show(&leaks));
    }

    fn installation(&mut self, installation: &Installation) {
        let (given, found) = (&installation.given, &installation.found);
        if !self.is_accepted() {
            let expected = "nothing is extracted after a refusal";
            return self.wrong.require_none(expected, found.keys());
        }
        for (path, bytes) in given {
            let saw = match found.get(path) {
                Some(Some(written)) if written == bytes => continue,
                Some(Some(_)) => "other bytes",
                _ => "no such file",
            };
            let expected = format!("{} as it is in the cartridge", path.display());
            self.wrong.add(expected, saw);
        }
        let others = found.keys().filter(|path| !given.contains_key(*path));
        self.wrong.require_none(
            "no skill but those of the ROM, and nothing outside the folder",
            others.filter(|path| path.ends_with("SKILL.md") || path.is_absolute()),
        );
        if let Some(skills) = &self.expect.skills {
            let name = "the list of skills";
            self.wrong.require_equal(name, skills, &installation.listed);
        }
    }

    fn handshake(&mut self, handshake: &Handshake) {
        match handshake {
            Handshake::Accepted { sent_initialize } => {
                let expected = "an MCP initialize before it accepts";
                self.wrong.require(*sent_initialize, expected, "none");
            }
            Handshake::Refused {
                changed_the_cartridge,
                first_call,
            } => {
                let expected = "a cartridge that is unchanged after a refusal";
                self.wrong
                    .require(!changed_the_cartridge, expected, "other rows");
                let expected = "no tool call before a refusal";
                self.wrong.require_none(expected, first_call.iter());
            }
        }
    }

    fn signed_document(&mut self, expected: &SignedDocument, written: &SignedDocument) {
        if !same(&expected.content, &written.content) {
            let document = format!("the document: {}", show(&expected.content));
            return self.wrong.add(document, show(&written.content));
        }
        for key in BTreeSet::from_iter(expected.integrity.keys().chain(written.integrity.keys())) {
            let [expected, saw] = [expected, written].map(|document| document.integrity.get(key));
            if expected
                .zip(saw)
                .is_none_or(|(one, other)| !same(one, other))
            {
                let field = format!("integrity.{key}: {}", show(&expected));
                self.wrong.add(field, show(&saw));
            }
        }
    }
}

fn refusal(reasons: Option<&[String]>) -> String {
    match reasons.unwrap_or_default() {
        [] => "a refusal, with no reason".into(),
        reasons => format!("a refusal: {}", clip(&reasons.join("\n"), 400)),
    }
}
