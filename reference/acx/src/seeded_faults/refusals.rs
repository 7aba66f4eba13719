//! Seeded faults that refuse for the wrong reason, or that say or do too much when they refuse.

use std::rc::Rc;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;
use harnesscheck_protocol::rpc::Request;
use harnesscheck_reference_common::seeded_faults::{Row, items};
use serde_json::json;

use super::change::Change::{self, Unchecked, Waive, When};
use super::change::{after, unread};
use super::database::has_a_row;
use super::exchange::rewrite;
use crate::rule::Rule;
use crate::waiver::Waiver;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row<Change>> { vec![
    ("calls-the-unsigned-legacy", &["acx/4.5/legacy"],
        after::<Verify>(|verify, result| {
            let is_a_cartridge = result.detail.rom_digest.is_some();
            if is_a_cartridge && !has_an_envelope(verify) && result.detail.trust != Some(Trust::Tampered) {
                import_as_legacy(result);
            }
        })),
    ("takes-a-signature-file-unread", &["acx/4.5/legacy"],
        after::<Verify>(|verify, result| {
            if !has_an_envelope(verify) && has_a_signature_file(verify) {
                import_as_legacy(result);
            }
        })),
    ("calls-an-unreadable-file-legacy", &["acx/4.5/legacy"],
        after::<Verify>(|_, result| {
            if result.detail.rom_digest.is_none() {
                result.detail.trust = Some(Trust::Legacy);
            }
        })),
    ("looks-for-an-envelope-first", &["acx/4.5/tampered-comes-first"],
        after::<Verify>(|verify, result| {
            if !has_an_envelope(verify) && !has_a_signature_file(verify) {
                result.detail.trust = None;
            }
        })),
    ("falls-back-to-the-signature-file", &["acx/4.5/tampered-comes-first"],
        after::<Verify>(|verify, result| {
            if !result.accepted && has_an_envelope(verify) && has_a_signature_file(verify) {
                import_as_legacy(result);
            }
        })),
    ("calls-invalid-content-tampered", &["acx/4.5/intact-is-not-tampered"],
        after::<Verify>(|_, result| {
            if !result.accepted {
                result.detail.trust = Some(Trust::Tampered);
            }
        })),
    ("calls-an-unproven-namespace-tampered", &["acx/4.5/intact-is-not-tampered"],
        Change::After(Rc::new(|request, result| {
            let if_proven = Waive(Rule::Proof).handle(request).unwrap_or_default();
            if request.method == Verify::NAME && if_proven["trust"] != result["trust"] {
                *result = json!({"accepted": false, "trust": Trust::Tampered});
            }
        }))),
    ("reports-no-match-in-a-record", &["acx/7.5/report"],
        after::<Export>(|_, result| {
            result.detail.leaks.iter_mut().for_each(|leaks| leaks.retain(|leak| leak.file.ends_with(".md")));
        })),

    ("answers-an-unbound-role-with-method-not-found", &["acx/8.5/refusal-error"],
        after::<Handshake>(|_, Decision { detail, .. }| {
            if let (Some(descriptor), Some(error)) = (&mut detail.descriptor, &mut detail.error)
                && items(&mut descriptor["bindings"]).any(|binding| binding["boundTool"].is_null())
            {
                error["code"] = json!(-32601);
            }
        })),
    ("unbinds-every-role-when-it-refuses", &["acx/8.5/descriptor"],
        after::<Handshake>(|_, result| {
            if let (false, Some(descriptor)) = (result.accepted, &mut result.detail.descriptor) {
                items(&mut descriptor["bindings"]).for_each(|binding| binding["satisfied"] = json!(false));
            }
        })),
    ("describes-before-it-verifies", &["acx/8.5/descriptor"],
        answers_before::<Handshake>(&[Rule::LiveBytes, Rule::Signature], "descriptor")),

    ("verifies-capabilities-by-the-proof-alone", &["acx/6.2/verified-only-when-resolved"],
        answers_before::<ProveLevel>(&[Rule::Sigma, Rule::Games, Rule::Rating, Rule::Tier], "verified")),
    ("takes-any-achievement", &["acx/10.1/subject-fields"],
        unread(Rule::Attestation, &["credentialSubject.achievement"])),
    ("takes-signed-evidence-unhashed", &["acx/10.1/evidence-is-linked"],
        When(has_only_signed_evidence, Waive(Rule::EvidenceDigest).into())),

    ("calls-an-invalid-workflow-tampered", &["acx/14.5/verdict-is-about-the-signature"],
        after::<CheckDocument>(|_, result| {
            if !result.accepted && result.detail.trust.is_some() {
                result.detail.trust = Some(Trust::Tampered);
            }
        })),
    ("calls-an-unsigned-document-legacy", &["acx/14.5/verdict-is-about-the-signature"],
        after::<CheckDocument>(|_, result| result.detail.trust = result.detail.trust.or(Some(Trust::Legacy)))),
    ("staffs-before-it-verifies", &["acx/17.9/verified-before-use"],
        answers_before::<Staff>(&[Rule::DocumentDigest], "team")),
    ("walks-before-it-verifies", &["acx/17.9/verified-before-use"],
        answers_before::<Walk>(&[Rule::DocumentDigest], "tasks")),
    ("copies-before-it-verifies", &["acx/17.6/verifies-again"],
        answers_before::<BuildSite>(&[Rule::LiveBytes, Rule::DocumentDigest, Rule::StaleIndex], "reasons")),
    ("leaves-the-status-to-a-script", &["acx/17.5/status-is-shown"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |page| {
            let by_script = |status| format!("<script>document.write('{status}')</script>");
            let statuses = ["deprecated", "withdrawn", "superseded"];
            statuses.iter().fold(page, |page, status| page.replace(status, &by_script(status)))
        }))),
] }

/// Does the work of `M` before it checks `rules`. It still refuses, but with the `field` that the work gave.
fn answers_before<M: Method>(rules: &'static [Rule], field: &'static str) -> Change {
    Change::After(Rc::new(move |request, result| {
        if request.method == M::NAME
            && result["accepted"] == false
            && let Ok(mut unchecked) = Unchecked(Waiver::Rules(rules)).handle(request)
        {
            result[field] = unchecked[field].take();
        }
    }))
}

fn import_as_legacy(result: &mut Decision<Verified>) {
    (result.accepted, result.detail.trust) = (true, Some(Trust::Legacy));
}

fn has_an_envelope(verify: &Verify) -> bool {
    has_a_row(&verify.cartridge, "SELECT 1 FROM signatures")
}

fn has_a_signature_file(verify: &Verify) -> bool {
    let sql = "SELECT 1 FROM sqlar WHERE name GLOB '*/signature.json'";
    has_a_row(&verify.cartridge, sql)
}

fn has_only_signed_evidence(request: &Request) -> bool {
    let unsigned = "SELECT 1 FROM attestations, json_each(document, '$.evidence')
        WHERE value -> 'acx:dsseEnvelope' -> 'signatures' -> 0 IS NULL";
    let cartridge = request.params["cartridge"].as_str();
    cartridge.is_some_and(|cartridge| !has_a_row(cartridge.as_ref(), unsigned))
}
