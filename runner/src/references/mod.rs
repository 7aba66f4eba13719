//! The built-in reference implementations, and `harnesscheck serve`, their adapter.

mod acx;
mod harness;
mod kapso;

use std::io;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use harnesscheck_clients::chat::{Api, Wire};
use harnesscheck_engine::Launcher;
use harnesscheck_harness::Storage;
use harnesscheck_protocol::Implementation;
use harnesscheck_reference_common::{Reference, SeededFault};

use crate::check::checker::Checker;
use crate::exit::Success;

/// One for each family that has artifacts. The first that knows a path's kind checks it.
pub(crate) const CHECKERS: [Checker; 3] = [harness::CHECKER, acx::CHECKER, kapso::CHECKER];

/// One for each family.
fn references(wire: Wire) -> [Box<dyn Reference>; 4] {
    [
        Box::new(harnesscheck_harness::Service::new(
            storage(harnesscheck_engine::enclosing_run()),
            wire,
        )),
        Box::new(harnesscheck_acx::Service::new(wire)),
        Box::new(harnesscheck_kapso::Service::default()),
        Box::new(harnesscheck_loop::Service::new(wire)),
    ]
}

/// A URL may hold a password, and a command line is shown in reports, so this is no option.
fn storage(test_run: Option<String>) -> Storage {
    let url = std::env::var("HARNESSCHECK_POSTGRES_URL").ok();
    url.filter(|url| !url.is_empty())
        .map_or(Storage::Sqlite, |url| Storage::Postgres { url, test_run })
}

/// Drops the schemas that this command's adapters have made. The verdict does not depend on it.
pub(crate) fn end_test_run() {
    if let Err(cause) = storage(harnesscheck_engine::own_run()).end_test_run() {
        let warning =
            format!("warning: this run's PostgreSQL schemas could not be dropped: {cause}");
        crate::terminal::warn(harnesscheck_reports::printable(&warning));
    }
}

pub(crate) fn seeded_faults() -> Vec<SeededFault> {
    references(Wire::default())
        .iter()
        .flat_map(|reference| reference.seeded_faults())
        .collect()
}

/// The references go through the protocol as a child process, like any other implementation.
pub(crate) fn launcher(fault: Option<&str>) -> io::Result<Launcher> {
    let arguments = ["serve"]
        .into_iter()
        .chain(fault.into_iter().flat_map(|name| ["--fault", name]));
    Ok(Launcher::new(
        std::env::current_exe()?.to_string_lossy(),
        arguments.map(String::from).collect(),
    ))
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Be wrong in this one way; `harnesscheck mutants` has the names
    #[arg(long, value_name = "NAME")]
    fault: Option<String>,
    /// Call the model through this API
    #[arg(long, value_enum, default_value_t, conflicts_with = "fault")]
    api: ApiName,
    /// Ask the model for streamed replies
    #[arg(long, conflicts_with = "fault")]
    stream: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ApiName {
    /// OpenAI Chat Completions
    #[default]
    Chat,
    /// OpenAI Responses
    Responses,
    /// Anthropic Messages
    Messages,
}

pub(crate) fn serve(Options { fault, api, stream }: &Options) -> Success {
    let api = match api {
        ApiName::Chat => Api::ChatCompletions,
        ApiName::Responses => Api::Responses,
        ApiName::Messages => Api::Messages,
    };
    let is_streamed = *stream;
    let mut references = references(Wire { api, is_streamed });
    if let Some(name) = fault {
        let is_known = seeded_faults().iter().any(|known| known.name == *name);
        ensure!(is_known, "there is no fault `{name}`");
        for reference in &mut references {
            reference.seed(name);
        }
    }
    let implementation = Implementation {
        name: harnesscheck_reports::REFERENCE_NAME.into(),
        version: env!("CARGO_PKG_VERSION").into(),
        revision: fault
            .as_ref()
            .map(|name| format!("with the seeded fault {name}")),
    };
    let environment = [("storage".to_owned(), storage(None).name().to_owned())];
    harnesscheck_reference_common::serve(&mut references, implementation, environment.into())?;
    Ok(true)
}
