//! The local log of a run. It holds what a report must not: the adapter's command, and what the adapter logged.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use etcetera::BaseStrategy;
use harnesscheck_corpus::Corpus;
use harnesscheck_engine::redact_known;
use harnesscheck_reports::{Labelled, Length, printable};

use super::attempt::Attempt;

/// How many runs' logs are kept.
const KEPT: usize = 20;

/// Writes it among the user's own files, since any folder under `--out` may be uploaded. Returns its path.
pub(super) fn write(attempt: &Attempt<'_>, corpus: &Corpus) -> io::Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    let folder = folders
        .state_dir()
        .unwrap_or(folders.cache_dir())
        .join("harnesscheck/logs");
    fs::create_dir_all(&folder)?;
    remove_old_logs(&folder)?;
    let (date, (hour, minute, second)) = (attempt.started_at.date(), attempt.started_at.to_hms());
    let prefix = format!("{date}T{hour:02}{minute:02}{second:02}Z-");
    // Only its owner can read a temporary file.
    let mut file = tempfile::Builder::new()
        .prefix(&prefix)
        .suffix(".log")
        .tempfile_in(&folder)?;
    file.write_all(text(attempt, corpus).as_bytes())?;
    Ok(file.keep()?.1)
}

fn text(attempt: &Attempt<'_>, corpus: &Corpus) -> String {
    let words = Vec::from_iter(env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    let mut text = printable(&redact_known(&command)) + "\n\n";
    if let Some(problem) = &attempt.problem {
        text += &format!(
            "ERROR\n{}{}\n",
            Labelled::default().line("cause", problem),
            attempt.last_output
        );
    }
    let tried = attempt.results().filter(|_| attempt.claims.is_some());
    for result in tried.filter(|result| result.outcome.is_wrong()) {
        text += &format!(
            "{}\n{}\n",
            result.heading(),
            corpus.details(result, Length::Whole)
        );
    }
    text
}

fn remove_old_logs(folder: &Path) -> io::Result<()> {
    let paths = folder.read_dir()?.flatten().map(|entry| entry.path());
    let mut logs =
        Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|suffix| suffix == "log")));
    logs.sort();
    for old in logs.iter().rev().skip(KEPT - 1) {
        // Another run may have removed it already.
        let _ = fs::remove_file(old);
    }
    Ok(())
}
