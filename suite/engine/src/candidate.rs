//! An implementation that has introduced itself.

use harnesscheck_protocol::{Initialized, Support};

use crate::adapter::Adapter;
use crate::error::CaseError;
use crate::launcher::Launcher;
use crate::trace::Trace;

/// An adapter that has got through `initialize`, and what it claimed there.
#[derive(Debug)]
pub struct Candidate {
    pub(crate) launcher: Launcher,
    pub claims: Initialized,
}

impl Candidate {
    /// Starts the adapter once, to hear its claims. An error comes with the end of its stderr.
    pub fn meet(launcher: Launcher) -> Result<Self, (CaseError, String)> {
        let mut adapter = Adapter::spawn(&launcher, "").map_err(|error| (error, String::new()))?;
        match adapter.initialize(&Trace::new(false)) {
            Ok(claims) => {
                adapter.dismiss();
                Ok(Self { launcher, claims })
            }
            Err(mut error) => {
                // Later on, an adapter has already shown that it flushes.
                if let CaseError::Stalled { what, .. } = &mut error {
                    what.push_str(" (a response must end with a newline, and be flushed)");
                }
                let _ = adapter.kill();
                Err((error, adapter.take_stderr()))
            }
        }
    }

    /// What it claims of `family`, if it implements it.
    pub fn support(&self, family: &str) -> Option<&Support> {
        self.claims.families.get(family)
    }

    /// A later process may not claim less, or be something else, than the one that set the exam.
    pub(crate) fn recognise(&self, later: &Initialized) -> Result<(), CaseError> {
        let claims = &self.claims;
        if later.implementation == claims.implementation && later.families == claims.families {
            return Ok(());
        }
        Err(CaseError::Handshake(
            "`implementation` or `families` differs from what the first process said".into(),
        ))
    }
}
