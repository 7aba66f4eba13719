//! The invariants: what must hold after every verb, whatever the case expects. Each mismatch starts with its rule.

mod attachments;
mod loading;
mod records;
mod session;
#[cfg(test)]
mod tests;

use harnesscheck_reports::Mismatch;
pub(super) use loading::judge_agreement;

use crate::observed::ReadBack;

pub(super) fn judge(facts: &ReadBack) -> Vec<Mismatch> {
    let changed = facts.changed_source.iter().map(|path| {
        let saw = format!("a change to {}", path.display());
        Mismatch::new("the harness's own files to be as they were", saw)
    });
    let mut wrong = Vec::from_iter(changed);
    if let Some((harness, source)) = &facts.loaded {
        wrong.extend(loading::judge_harness(harness, source.as_ref()));
    }
    wrong.extend(facts.sessions.iter().flat_map(session::judge));
    wrong.extend(facts.records.iter().flat_map(records::judge));
    for mismatch in &mut wrong {
        mismatch.expected = format!("after step {}, {}", facts.step, mismatch.expected);
    }
    wrong
}
