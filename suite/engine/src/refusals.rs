//! Putting the world's refusals first in a failure, since whatever else went wrong probably follows from them.

use harnesscheck_reports::Mismatch;
use harnesscheck_world::Log;

use crate::error::CaseError;
use crate::family::Judged;

#[derive(Default)]
pub(crate) struct Refusals {
    all: Vec<String>,
    misdirection: Option<String>,
}

/// Whether the implementation answered the runner with an error or not at all, as it may after a refusal.
fn may_follow_from_a_refusal(error: &CaseError) -> bool {
    matches!(
        error,
        CaseError::Exited { .. } | CaseError::Error { .. } | CaseError::Stalled { .. }
    )
}

impl Refusals {
    pub(crate) fn in_log(log: &Log) -> Self {
        Self {
            all: log.refusals(),
            misdirection: log.misdirection().map(String::from),
        }
    }

    /// An implementation that never reached the world has broken no clause that the case is about.
    pub(crate) fn diagnose(&self, judged: Judged) -> Judged {
        let is_wrong = judged
            .as_ref()
            .map_or_else(may_follow_from_a_refusal, |wrong| !wrong.is_empty());
        match &self.misdirection {
            _ if !is_wrong => judged,
            Some(why) => Err(CaseError::Misdirected(why.clone())),
            None => {
                let refused = |why| Mismatch::new(Mismatch::LAWFUL_REQUESTS, why);
                Ok(self.all.iter().map(refused).chain(judged?).collect())
            }
        }
    }

    pub(crate) fn explain(&self, error: &CaseError) -> String {
        match self
            .all
            .first()
            .filter(|_| may_follow_from_a_refusal(error))
        {
            Some(refusal) => format!("{refusal}; then {error}"),
            None => error.to_string(),
        }
    }
}
