//! What `verify` prints, for someone who has been shown a badge.

use harnesscheck_reports::{Labelled, Report, Verified, counted, printable};
use serde_json::json;
use time::UtcOffset;
use time::format_description::well_known::Rfc3339;

use super::Options;
use crate::exit::Success;
use crate::options::Format;
use crate::terminal::{say, say_json};

/// Nothing of such a report can be trusted, so nothing of it is shown.
pub(super) fn refuse(why: &str, options: &Options) -> Success {
    match options.format {
        Format::Human => say(printable(&format!("REFUSED {why}"))),
        Format::Json => say_json(&json!({"ok": false, "refused": why}))?,
    }
    Ok(false)
}

/// Shows a report whose signature holds. It may still leave a demand `unmet`.
pub(super) fn show(
    verified: &Verified,
    unmet: Option<&str>,
    options: &Options,
) -> anyhow::Result<()> {
    let refusal =
        unmet.map(|demand| format!("the signature holds, but not the demand for {demand}"));
    let (report, claim) = (&verified.report, &verified.report.claim);
    if options.format == Format::Json {
        return Ok(say_json(&json!({
            "ok": refusal.is_none(),
            "refused": refusal,
            "profile": claim.profile,
            "revision": claim.revision,
            "verdict": report.verdict,
            "caveats": report.caveats(),
            "implementation": claim.implementation,
            "artifact": claim.artifact,
            "started_at": claim.started_at.format(&Rfc3339)?,
            "required": report.required(),
            "advisory": report.advisory(),
            "unclaimed": report.unclaimed(),
            "features": {"claimed": claim.features, "not_claimed": report.unclaimed_features()},
            "limits": claim.limits,
            "delivery": claim.delivery,
            "suite": claim.suite,
            "signer": {"key_id": verified.signer.id(), "is_trusted": !options.trust.any_signer},
            "unsigned": verified.unsigned,
        }))?);
    }
    let heading = refusal.map_or("VERIFIED".into(), |why| {
        format!("REFUSED {why}. The report is of")
    });
    let mut details = Labelled::default();
    add_subject(report, &mut details);
    add_results(report, &mut details);
    add_trust(verified, options, &mut details);
    let headline = printable(&format!("{heading} {}", report.headline()));
    say(format_args!(
        "{headline}\n{}",
        details.to_string().trim_end()
    ));
    Ok(())
}

fn add_subject(report: &Report, details: &mut Labelled) {
    let (claim, tested) = (&report.claim, &report.claim.implementation);
    let build = tested.revision.as_deref().unwrap_or_default();
    let artifact = claim.artifact.as_ref().map_or(
        "none is named, so nothing ties this report to one build".into(),
        |artifact| format!("{} {}", artifact.name, artifact.digest),
    );
    let start = claim
        .started_at
        .checked_to_offset(UtcOffset::UTC)
        .unwrap_or(claim.started_at);
    let (date, (hour, minute, _)) = (start.date(), start.to_hms());
    details
        .line(
            "tested",
            &format!("{} {} {build}", tested.name, tested.version),
        )
        .line("artifact", &artifact)
        .line("date", &format!("{date} {hour:02}:{minute:02} UTC"))
        .line("revision", &claim.revision.to_string());
}

fn add_results(report: &Report, details: &mut Labelled) {
    let (claim, advisory) = (&report.claim, report.advisory());
    let listed = |words: Vec<String>| match words.is_empty() {
        true => "none".into(),
        false => words.join(", "),
    };
    details.line("required", &report.required().to_string());
    if advisory.total > 0 {
        details.line("advisory", &format!("{advisory}; these do not count"));
    }
    details.line(
        "features",
        &listed(claim.features.iter().cloned().collect()),
    );
    let unclaimed = Vec::from_iter(report.unclaimed_features().into_iter().cloned());
    if !unclaimed.is_empty() {
        let cases = counted(report.unclaimed(), "case");
        details.line(
            "unclaimed",
            &format!("{}; this leaves out {cases}", listed(unclaimed)),
        );
    }
    let limits = claim
        .limits
        .iter()
        .map(|(name, limit)| format!("{name} {limit}"));
    details.line("limits", &listed(limits.collect()));
    if let Some(delivery) = claim.delivery {
        details.line("delivery", &delivery.to_string());
    }
}

fn add_trust(verified: &Verified, options: &Options, details: &mut Labelled) {
    let suite = &verified.report.claim.suite;
    details.line("corpus", &suite.corpus_digest);
    if let Some(steward) = &suite.steward {
        let doubt = match options.steward_key.is_given() {
            true => "",
            false => " (the report's own word; --steward-key checks it)",
        };
        details.line("steward", &format!("{steward}{doubt}"));
    }
    let doubt = match options.trust.any_signer {
        true => " (from the folder itself, so it could be anyone's)",
        false => "",
    };
    details.line("signer", &format!("{}{doubt}", verified.signer.id()));
    if !verified.unsigned.is_empty() {
        details.line("unsigned", &verified.unsigned.join(", "));
    }
}
