//! Seeded faults, with which `harnesscheck mutants` shows that cases can fail.
//!
//! None of them is in the runtime's logic. Each is a [`Change`] to the compiler, or to what passes one
//! component or one method, and an [`Injector`] applies it. The tables are split by what they break.

mod authority;
mod catalog;
mod change;
mod effects;
mod injector;
mod memory;
mod mounting;
mod recovery;
mod state;
mod variants;
mod verification;
mod workers;

use harnesscheck_reference_common::SeededFault;
use harnesscheck_reference_common::seeded_faults::from_tables;

use change::Change;
pub(crate) use injector::Injector;

pub(crate) fn all() -> Vec<SeededFault<Change>> {
    let of_compiler = harnesscheck_hns::seeded_faults().into_iter();
    let of_runtime = from_tables(
        "",
        &[
            &authority::rows(),
            &catalog::rows(),
            &effects::rows(),
            &mounting::rows(),
            &recovery::rows(),
            &state::rows(),
            &variants::rows(),
            &verification::rows(),
            &workers::rows(),
        ],
    );
    of_compiler
        .map(|fault| fault.map(Change::Compiling))
        .chain(of_runtime)
        .collect()
}
