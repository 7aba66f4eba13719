//! Running cases against a mutant, until a required one does not pass.

use std::thread;

use harnesscheck_corpus::Case;
use harnesscheck_engine::{Candidate, Job, Launcher};
use harnesscheck_reports::Outcome;

use crate::families::FAMILIES;

/// A mutant may hang. What goes wrong in this haste is run again with the usual patience.
const IMPATIENCE: f64 = 0.3;

#[derive(Debug, PartialEq)]
pub(crate) enum Fate {
    /// How a required case ended, twice over, and its id.
    Caught(Outcome, String),
    /// Only this advisory case noticed, so the run would still be green.
    Advised(String),
    Survived,
}

pub(crate) fn try_cases(launcher: Launcher, cases: &[&Case]) -> Fate {
    let hasty = Launcher {
        timeout_scale: IMPATIENCE,
        ..launcher.clone()
    };
    let (Ok(patient), Ok(hasty)) = (Candidate::meet(launcher), Candidate::meet(hasty)) else {
        return Fate::Caught(Outcome::Errored, "initialize".into());
    };
    let fate = |job: &mut Job<'_>, case: &Case| {
        if job.run(case, false).result.outcome == Outcome::Passed {
            return Fate::Survived;
        }
        let result = Job::new(&patient, FAMILIES).run(case, false).result;
        match result.outcome {
            Outcome::Passed => Fate::Survived,
            outcome if result.required => Fate::Caught(outcome, result.id),
            outcome if outcome.is_wrong() => Fate::Advised(result.id),
            _ => Fate::Survived,
        }
    };
    let (waiting, busy): (Vec<&Case>, Vec<&Case>) =
        cases.iter().partition(|it| !it.waits.is_zero());
    let mut job = Job::new(&hasty, FAMILIES);
    match first_catch(busy.into_iter().map(|case| fate(&mut job, case))) {
        caught @ Fate::Caught(..) => caught,
        so_far => thread::scope(|scope| {
            let threads = waiting
                .into_iter()
                .map(|case| scope.spawn(|| fate(&mut Job::new(&hasty, FAMILIES), case)));
            let fates = Vec::from_iter(threads)
                .into_iter()
                .map(|it| it.join().expect("the suite panicked"));
            first_catch([so_far].into_iter().chain(fates))
        }),
    }
}

fn first_catch(fates: impl Iterator<Item = Fate>) -> Fate {
    let mut so_far = Fate::Survived;
    for fate in fates {
        match fate {
            Fate::Caught(..) => return fate,
            Fate::Advised(_) => so_far = fate,
            Fate::Survived => {}
        }
    }
    so_far
}
