//! A loaded harness is as its files say, and `load_harness` finds what `check` finds.

use harnesscheck_corpus::Values;
use harnesscheck_protocol::kapso::{
    Attachments, ErrorClass, Harness, Loaded, Module, Raised, Report, Severity,
};
use harnesscheck_reports::{Mismatch, show};
use serde_json::json;

use crate::judge::report::{findings, gives};
use crate::observed::{Answer, Source};
use crate::scenario::Expect;

const MANIFEST: &str = "harness.yaml";

pub(super) fn judge_harness(harness: &Harness, source: Option<&Source>) -> Vec<Mismatch> {
    let Some(source) = source else {
        let saw = harness.path.display().to_string();
        return vec![Mismatch::new("a harness at the loaded `path`", saw)];
    };
    let (identity, mut wrong) = (&harness.identity, Vec::new());
    let mut compare = |what: &str, wanted: serde_json::Value, found| {
        if wanted != found {
            let expected = format!(
                "the loaded {what} to be as the files say: {}",
                show(&wanted)
            );
            wrong.push(Mismatch::new(expected, show(&found)));
        }
    };
    compare("name", json!(source.name), json!(identity.name));
    compare("version", json!(source.version), json!(identity.version));
    let digits = String::from_iter(identity.hash.chars().take(12));
    let label = format!("{} {} ({digits})", source.name, source.version);
    compare("label", json!(label), json!(harness.label));
    for module in Module::ALL {
        let (name, listed) = (module.name(), source.listed(module));
        let loaded = harness.modules.get(&module).cloned().unwrap_or_default();
        compare(&format!("lists of {name}"), json!(listed), json!(loaded));
        let has_content = source.pages.contains_key(name) || lists_anything(&listed);
        let says_so = harness.has_content.contains(&module);
        compare(
            &format!("has_content({name})"),
            json!(has_content),
            json!(says_so),
        );
    }
    wrong
}

fn lists_anything(listed: &Attachments) -> bool {
    let lists = [
        &listed.skills,
        &listed.mcp_servers,
        &listed.agents,
        &listed.hooks,
    ];
    lists.iter().any(|list| !list.is_empty())
}

/// `report` has met `expect`, and `loaded` is from the same reference.
pub(in crate::judge) fn judge_agreement(
    expect: &Expect,
    report: &Report,
    loaded: &Loaded,
    values: &Values,
) -> Vec<Mismatch> {
    let nameless = findings(report, Severity::Fail).filter(|failure| failure.file.is_none());
    let mut wrong = Vec::from_iter(
        nameless.map(|failure| Mismatch::new("each failure to name its file", show(failure))),
    );
    let wanted = match (&loaded.harness, &loaded.error) {
        (Some(harness), None) if !expect.is_refusal() => unmet_needs(expect, harness, values),
        _ if !expect.is_refusal() => Some("return the harness".to_owned()),
        (_, Some(error)) => wrong_error(expect, report, error),
        (_, None) => Some("raise an error".to_owned()),
    };
    let saw = match &loaded.harness {
        Some(harness) => {
            let (all, some) = (show(&harness.missing), show(&harness.missing_for));
            format!("a harness whose `missing` is {all}, and whose `missing_for` is {some}")
        }
        None => show(&loaded.error),
    };
    wrong.extend(wanted.map(|wanted| {
        let expected = format!("load_harness to run the same checks as check, and so to {wanted}");
        Mismatch::new(expected, saw)
    }));
    wrong
}

/// What `missing` or `missing_for` should have done, if it did not.
fn unmet_needs(expect: &Expect, harness: &Harness, values: &Values) -> Option<String> {
    if expect.needs.is_empty() != harness.missing.is_empty() {
        return Some("have in `missing` what check needs, and nothing else".into());
    }
    expect.needs.iter().find_map(|need| {
        let about = values.fill_text(need.about.as_ref()?);
        let is_in = |texts: &[String]| texts.iter().any(|text| text.contains(&about));
        if !is_in(&harness.missing) {
            return Some(format!("have {about} in `missing`"));
        }
        let (modules, asked) = (need.modules.as_ref()?, Answer::MISSING_FOR);
        let is_needed = asked.iter().any(|module| modules.contains(module));
        let not = if is_needed { "" } else { "not " };
        (is_in(&harness.missing_for) != is_needed)
            .then(|| format!("{not}have {about} in missing_for({})", show(&asked)))
    })
}

/// What the error should have been, if it was not.
fn wrong_error(expect: &Expect, report: &Report, error: &Raised) -> Option<String> {
    use ErrorClass::{HarnessError, ManifestError, ParseError};
    let mut files = findings(report, Severity::Fail).filter_map(|failure| failure.file.as_deref());
    let classes = match (&expect.error, &expect.unparsable) {
        (Some(refusal), _) => refusal.class.clone(),
        (_, Some(_)) => vec![ParseError, ManifestError, HarnessError],
        _ if files.any(|file| file == MANIFEST) => vec![ManifestError, HarnessError],
        _ => vec![HarnessError],
    };
    if !classes.is_empty() && !classes.contains(&error.class) {
        return Some(format!("raise one of {classes:?}"));
    }
    let line = match &expect.fail[..] {
        [only] if only.file.as_deref() == Some(MANIFEST) => only.line?,
        _ => return None,
    };
    (!gives(error, &[MANIFEST], Some(line))).then(|| format!("name {MANIFEST} and line {line}"))
}
