//! "The task statement".

use std::io;
use std::path::Path;

use harnesscheck_protocol::kapso::Budget;

use super::records::Checkpoint;
use crate::document::read_text;
use crate::files;

pub(super) const FILE: &str = "kapso_task.md";
pub(super) const STATEMENT: &str = ".kapso/harness_setup/statement.md";
pub(super) const PROTECTED: [&str; 2] = ["kapso_evaluation", "kapso_datasets"];

/// The names of the prepared resources, sorted.
pub(super) fn prepared(root: &Path) -> Vec<String> {
    let folders = files::entries(&root.join("prepared")).filter(|entry| entry.path().is_dir());
    let mut names =
        Vec::from_iter(folders.map(|entry| entry.file_name().to_string_lossy().into_owned()));
    names.sort();
    names
}

pub(super) fn compose(root: &Path, checkpoint: &Checkpoint) -> io::Result<()> {
    let [evaluation, data] = PROTECTED.map(|folder| match root.join(folder).is_dir() {
        true => format!("It is in `{folder}/`, which no session may change."),
        false => "The campaign was given none.".to_owned(),
    });
    let statement = match read_text(&root.join(STATEMENT)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
        read => read?,
    };
    let resources = prepared(root)
        .into_iter()
        .map(|name| format!("- `prepared/{name}`\n"));
    let sections = [
        ("Brief", checkpoint.brief.clone()),
        ("Budget", budget_line(checkpoint.budget)),
        ("Evaluation", evaluation),
        ("Data", data),
        ("Domain statement", statement),
        ("Prepared resources", resources.collect()),
    ];
    let sections = sections.map(|(name, body)| {
        let body = Some(body.trim()).filter(|body| !body.is_empty());
        format!("\n## {name}\n\n{}\n", body.unwrap_or("(none yet)"))
    });
    // A session may have left a link in its place.
    let file = root.join(FILE);
    files::remove(&file)?;
    files::write(&file, format!("# Task statement\n{}", sections.concat()))
}

fn budget_line(budget: Budget) -> String {
    let [minutes, usd, reserve] = [budget.minutes, budget.usd, budget.reserve_minutes]
        .map(|limit| limit.map_or("none".into(), |limit| format!("{limit:?}")));
    let experiments = (budget.experiments).map_or("none".into(), |count| count.to_string());
    format!("minutes={minutes} experiments={experiments} usd={usd} reserve_minutes={reserve}")
}
