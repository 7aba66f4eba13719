//! Comparing the facts at each `expect` with what the case expects there.

mod read_back;
mod report;
#[cfg(test)]
mod tests;

use harnesscheck_engine::{Outline, Pattern};
use harnesscheck_protocol::kapso::{Raised, Role};
use harnesscheck_reports::{Mismatch, show};
use serde::Serialize;
use serde_json::json;

use crate::observed::{Decision, File, Observed, Point, Sessions, Stop, VerbResult};
use crate::scenario::{Expect, Refusal};

/// The mismatches of the first step that went wrong, since later ones would follow from it.
pub(crate) fn judge(expectations: &[Expect], observed: &Observed) -> Vec<Mismatch> {
    let mut read_backs = observed.read_backs.iter().peekable();
    for (number, (expect, point)) in (1..).zip(expectations.iter().zip(&observed.points)) {
        let mut wrong = judge_point(expect, point);
        for mismatch in wrong.iter_mut().filter(|_| number < expectations.len()) {
            mismatch.expected = format!("at step {}, {}", point.step, mismatch.expected);
        }
        // What the case itself expects says more than an invariant that the same bug breaks.
        while wrong.is_empty()
            && let Some(facts) = read_backs.next_if(|facts| facts.step < point.step)
        {
            wrong = read_back::judge(facts);
        }
        if !wrong.is_empty() {
            return wrong;
        }
    }
    Vec::from_iter(observed.stop.iter().map(|(step, stop)| match stop {
        Stop::Refused(answer) => Mismatch::new(
            format!("{} to succeed, before step {step}", answer.verb.method),
            show(&answer.result),
        ),
        Stop::Damaged(cause) => Mismatch::new(
            "the case's files and repositories to be left usable",
            format!("after step {}, {cause}", step - 1),
        ),
    }))
}

fn judge_point(expect: &Expect, point: &Point) -> Vec<Mismatch> {
    let (verb, result) = (point.answer.verb, &point.answer.result);
    let sessions = &point.answer.sessions;
    let report = match result {
        VerbResult::Report(report) => Some(report),
        _ => None,
    };
    let wrong_end = match (report, &expect.unparsable, &expect.error) {
        (Some(report), ..) if expect.rejected => {
            return Vec::from_iter(report::judge_rejected(report));
        }
        (Some(report), Some(file), _) => report::judge_unparsable(report, file),
        (.., Some(refusal)) => judge_refusal(refusal, point),
        _ if point.answer.is_accepted() => None,
        _ => Some(Mismatch::new(
            format!("{} to succeed", verb.method),
            show(result),
        )),
    };
    if let Some(wrong) = wrong_end {
        return vec![wrong];
    }

    let mut wrong = Vec::new();
    if let Some(report) = report.filter(|_| expect.unparsable.is_none()) {
        wrong.extend(report::judge_findings(expect, report, &point.values));
    }
    if let Some((report, loaded)) = report.zip(point.answer.loaded.as_ref())
        && wrong.is_empty()
    {
        wrong.extend(read_back::judge_agreement(
            expect,
            report,
            loaded,
            &point.values,
        ));
    }
    if let Some(pattern) = &expect.result {
        wrong.extend(compare(point, "result", pattern, result, (verb.result)()));
    }
    if let Some(pattern) = &expect.sessions {
        let outline = Outline::of::<Sessions>();
        wrong.extend(compare(point, "sessions", pattern, sessions, outline));
    }
    for (path, pattern) in &expect.files {
        wrong.extend(judge_file(point, path, pattern));
    }
    for (path, &wanted) in &expect.ignored {
        let state = |is_ignored| if is_ignored { "ignored" } else { "not ignored" };
        if point.ignored.contains(path) != wanted {
            let expected = format!("{path} {} by git", state(wanted));
            wrong.push(Mismatch::new(expected, state(!wanted)));
        }
    }
    if let Some((folder, path)) = point.change.as_ref().filter(|_| expect.unchanged) {
        let expected = format!("{} as it was", folder.display());
        let saw = format!("a change to {}", path.display());
        wrong.push(Mismatch::new(expected, saw));
    }
    if let Some(role) = expect.timeout_shrinks {
        wrong.extend(judge_timeouts(role, sessions.as_ref()));
    }
    for (call, decision) in expect.tool_calls.iter().zip(&point.decisions) {
        let input = point.values.fill(&call.input);
        let source = call.hooks.as_deref().unwrap_or("the session");
        let name = format!("the hooks of {source} on {} {input}", call.tool);
        let outline = Outline::of::<Decision>();
        wrong.extend(compare(point, &name, &call.gives, decision, outline));
    }
    wrong
}

fn compare(
    point: &Point,
    name: &str,
    pattern: &Pattern,
    fact: &impl Serialize,
    outline: Outline,
) -> Vec<Mismatch> {
    pattern.mismatches(name, &json!(fact), outline, &|text| {
        point.values.fill_text(text)
    })
}

fn judge_refusal(Refusal { class, names, line }: &Refusal, point: &Point) -> Option<Mismatch> {
    let names = Vec::from_iter(names.iter().map(|name| point.values.fill_text(name)));
    let is_as_wanted = |error: &Raised| {
        let has_class = class.is_empty() || class.contains(&error.class);
        has_class && report::gives(error, &names, *line)
    };
    let error = point.answer.result.error();
    if error.is_some_and(is_as_wanted) {
        return None;
    }
    let classes = match &class[..] {
        [] => "an error".to_owned(),
        some => Vec::from_iter(some.iter().map(|class| format!("{class:?}"))).join(" or "),
    };
    let mut expected = format!("{} to raise {classes}", point.answer.verb.method);
    expected.extend((!names.is_empty()).then(|| format!(", naming {}", show(&names))));
    expected.extend(line.map(|line| format!(", at line {line}")));
    let saw = error.map_or("no error".into(), show);
    Some(Mismatch::new(expected, saw))
}

/// One of the files that `path` names must fit. If the pattern is null, there must be none.
fn judge_file(point: &Point, path: &str, pattern: &Pattern) -> Vec<Mismatch> {
    let name = point.values.fill_text(path);
    let (expected, saw) = match (point.files.get(path).map(Vec::as_slice), pattern.is_null()) {
        (None, _) => (
            format!("an answer that says where {name} is"),
            "none".into(),
        ),
        (Some([]), true) => return Vec::new(),
        (Some([]), false) => (format!("a file {name}"), "no such file".into()),
        (Some([file, ..]), true) => (format!("no {name}"), file.path.display().to_string()),
        (Some(files), false) => {
            let judge = |file| compare(point, &name, pattern, file, Outline::of::<File>());
            let closest = files.iter().map(judge).min_by_key(Vec::len);
            return closest.unwrap_or_default();
        }
    };
    vec![Mismatch::new(expected, saw)]
}

fn judge_timeouts(role: Role, sessions: Option<&Sessions>) -> Option<Mismatch> {
    let runs = sessions.and_then(|sessions| sessions.0.get(role.name()));
    let timeouts = [0, 1].map(|index| runs?.get(index)?.reported.as_ref()?.timeout_seconds);
    let shrinks = matches!(timeouts, [Some(first), Some(second)] if second < first);
    let expected = format!("a shorter timeout for the second {} session", role.name());
    let saw = format!("these timeouts, in seconds: {}", show(&timeouts));
    (!shrinks).then(|| Mismatch::new(expected, saw))
}
