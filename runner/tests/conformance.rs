//! Every case of the corpus, as one test against the reference.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use harnesscheck_reports::Outcome;
use harnesscheck_suite::{Bench, Candidate, Corpus, Files, Launcher};
use libtest_mimic::{Arguments, Trial};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let corpus = Corpus::load(&Files::read(Path::new(env!("CARGO_MANIFEST_DIR")))?)?;
    let launcher = Launcher::new(env!("CARGO_BIN_EXE_harnesscheck"), vec!["serve".into()]);
    let candidate =
        Candidate::meet(launcher).map_err(|(fault, stderr)| format!("{fault}\n{stderr}"))?;
    let (corpus, candidate) = &*Box::leak(Box::new((corpus, candidate)));

    let arguments = Arguments::from_args();

    // The reference must pass the advisory cases too.
    let trials = corpus.cases().iter().map(|case| {
        let examine = || Bench::new(candidate).examine(case, false).result;
        // Those that wait on the clock do so side by side, unless only some trials are wanted.
        let is_early = !case.waits.is_zero() && !arguments.list && arguments.filter.is_none();
        let early = is_early.then(|| std::thread::spawn(examine));
        Trial::test(&case.id, move || {
            let result = early
                .map_or_else(|| Ok(examine()), |it| it.join())
                .map_err(|_| "it panicked")?;
            match result.outcome {
                Outcome::Passed => Ok(()),
                _ => Err(
                    format!("{}\n{}", result.heading(), result.details(corpus.clauses())).into(),
                ),
            }
        })
    });
    Ok(libtest_mimic::run(&arguments, trials.collect()).exit_code())
}
