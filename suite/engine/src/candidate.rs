//! An implementation that has introduced itself.

use std::time::{Duration, Instant};

use harnesscheck_protocol::{Initialized, Support};

use crate::adapter::{Adapter, StartCost, processor_time_of_children};
use crate::error::CaseError;
use crate::launcher::Launcher;
use crate::trace::Trace;

/// An adapter that has got through `initialize`, and what it claimed there.
#[derive(Debug)]
pub struct Candidate {
    pub(crate) launcher: Launcher,
    pub claims: Initialized,
    pub(crate) start_cost: StartCost,
}

impl Candidate {
    /// Starts the adapter once, to hear its claims. An error comes with the end of its stderr.
    pub fn meet(launcher: Launcher) -> Result<Self, (CaseError, String)> {
        let (start, used) = (Instant::now(), processor_time_of_children());
        let mut adapter = Adapter::spawn(&launcher, "").map_err(|error| (error, String::new()))?;
        match adapter.initialize(&Trace::new(false)) {
            Ok(claims) => {
                let time = start.elapsed();
                // What a process has used is counted only once it has ended by itself, with its children.
                let processor_time = match adapter.dismiss() {
                    true => processor_time_of_children().saturating_sub(used),
                    false => time,
                };
                let start_cost = StartCost {
                    time,
                    processor_time,
                };
                Ok(Self {
                    launcher,
                    claims,
                    start_cost,
                })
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

    /// How long its first process took to answer `initialize`.
    pub fn start_time(&self) -> Duration {
        self.start_cost.time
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
