//! Every case of the corpus, as one test against the reference.

use harnesscheck::libtest_mimic::{Arguments, run};

/// More than there may be cores, since the first trials only wait on the clock.
const THREADS: usize = 6;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let trials = harnesscheck::trials("all", None, &[env!("CARGO_BIN_EXE_harnesscheck"), "serve"])?;
    let mut arguments = Arguments::from_args();
    arguments.test_threads.get_or_insert(THREADS);
    // The reference must pass the advisory cases too.
    run(
        &arguments,
        trials
            .into_iter()
            .map(|it| it.with_ignored_flag(false))
            .collect(),
    )
    .exit()
}
