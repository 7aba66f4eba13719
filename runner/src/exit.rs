//! How a command ends.

use std::process::ExitCode;

use harnesscheck_reports::printable;

use crate::terminal;

/// Whether all was well. An error is bad usage or set-up.
pub(crate) type Success = anyhow::Result<bool>;

pub(crate) fn code(success: Success) -> ExitCode {
    match success.and_then(|is_well| terminal::finish().map(|()| is_well)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            terminal::warn(format_args!("error: {}", printable(&format!("{error:#}"))));
            ExitCode::from(2)
        }
    }
}
