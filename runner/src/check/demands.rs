//! `--strict` and `--require`: what a user asks of an artifact beyond its being valid.

use harnesscheck_reference_common::{Finding, Severity};

use super::checker::Checked;
use super::options::{Demand, Options};

/// Turns each unmet demand into a failure.
pub(super) fn apply(checked: &mut Checked, options: &Options) {
    for finding in &mut checked.findings {
        if options.strict && finding.severity == Severity::Warn && !finding.passes_strict {
            finding.severity = Severity::Fail;
        }
    }
    let is_trusted = matches!(checked.trust.as_deref(), Some("trusted" | "local"));
    if options.require == Some(Demand::Trusted) && !is_trusted {
        let state = match &checked.trust {
            Some(trust) => format!("is {trust}"),
            None => "has no signature that could be verified".to_owned(),
        };
        let remedy = if options.registry.is_none() {
            "; name a trust registry with --registry"
        } else {
            ""
        };
        let message =
            format!("the artifact {state}, and --require demands that it is trusted{remedy}");
        let finding = Finding::new(Severity::Fail, "acx/4.5/trusted", "not-trusted", message);
        checked.findings.insert(0, finding);
    }
}
