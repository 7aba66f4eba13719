//! Seeded faults that enforce a rule everywhere but inside one form, as a checker does whose walk skips that form.

use harnesscheck_reference_common::Finding;
use harnesscheck_reference_common::seeded_faults::Row;

use super::change::Change::{self, WaiveInside};
use crate::rule::Rule;
use crate::syntax::Tree;

#[rustfmt::skip]
pub(super) const ROWS: &[Row<Change>] = &[
    ("checks-no-operand-in-a-parallel-branch", &["yao/6/operands-are-typed"], WaiveInside(Rule::Operands, "branch")),
    ("checks-no-operand-in-a-function", &["yao/6/operands-are-typed"], WaiveInside(Rule::Operands, "fn")),
    ("finds-no-call-in-a-match", &["harness/7/entry-bounds"], WaiveInside(Rule::CallsAreRequired, "match")),
    ("finds-no-call-in-a-fallback", &["harness/7/entry-bounds"], WaiveInside(Rule::CallsAreRequired, "fallback")),
    ("allows-an-effect-in-an-or", &["yao/6/operands-are-pure"], WaiveInside(Rule::Pure, "or")),
    ("takes-any-error-type", &["yao/5.2/known-types"], WaiveInside(Rule::TypeName, "ok")),
];

/// Whether a finding is about something inside a form of `tree` that starts with `head`.
pub(crate) fn is_inside(finding: &Finding, head: &str, tree: &Tree) -> bool {
    let is_in_tree = finding.file.as_deref() == tree.span.file.as_deref()
        && (finding.bytes.iter()).any(|bytes| tree.span.bytes.contains(&bytes.start));
    let mut items = tree.items().iter();
    is_in_tree && (tree.head() == Some(head) || items.any(|item| is_inside(finding, head, item)))
}
