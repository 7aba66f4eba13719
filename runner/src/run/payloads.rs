//! Keeping a report with very many failures small enough to open.

use std::collections::BTreeSet;

use harnesscheck_reports::{Event, Report, clip};

/// About how many bytes the payloads of a report's timelines may have together.
const BUDGET: usize = 4 << 20;

/// What a payload may be cut to, in characters. The first that keeps to the budget is taken, or else the last.
const LENGTHS: [usize; 5] = [8192, 2048, 1024, 512, 240];

/// So many causes have an example that is never cut.
const WHOLE_EXAMPLES: usize = 20;

pub(super) fn shorten(report: &mut Report) {
    let causes = report.causes.iter().take(WHOLE_EXAMPLES);
    let examples = BTreeSet::from_iter(causes.filter_map(|cause| cause.cases.first()));
    let results = report.results.iter_mut();
    let others = results.filter(|result| !examples.contains(&result.id));
    let events: Vec<&mut Event> = others.flat_map(|result| &mut result.timeline).collect();
    let size_at =
        |most: usize| -> usize { events.iter().map(|event| event.text.len().min(most)).sum() };
    let fitting = LENGTHS.into_iter().find(|most| size_at(*most) <= BUDGET);
    let most = fitting.unwrap_or(LENGTHS[LENGTHS.len() - 1]);
    for event in events {
        event.text = clip(&event.text, most);
    }
}
