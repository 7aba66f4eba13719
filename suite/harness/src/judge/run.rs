//! What every part of the judge is given.

use harnesscheck_world::Call;

use crate::observed::Facts;
use crate::scenario::Expectations;

/// A run, up to a `check` step or to its end.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) case: &'a Expectations,
    pub(super) facts: &'a Facts,
    pub(super) calls_without_kill: Option<&'a [String]>,
    /// Only at the end must everything have gone well that an expectation does not mention.
    pub(super) is_over: bool,
}

impl<'a> Run<'a> {
    pub(super) fn verifier_calls(self) -> impl Iterator<Item = &'a Call> {
        let version = |call: &Call| self.case.world.tools.get(&call.name)?.verifier.as_ref();
        let calls = self.facts.log.calls.iter();
        calls.filter(move |call| version(call).is_some())
    }
}
