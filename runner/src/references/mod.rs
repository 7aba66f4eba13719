//! The built-in reference implementations, and `harnesscheck serve`, their adapter.

mod acx;
mod agent_loop;
mod harness;
mod kapso;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use anyhow::ensure;
use clap::Args;
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_protocol::{Implementation, Initialize, Initialized, Method, Support, VERSION};
use harnesscheck_suite::Launcher;
use serde_json::Value;

use crate::Success;
use crate::check::{self, Checked};

/// One for each family.
pub(crate) const REFERENCES: &[Reference] = &[
    harness::REFERENCE,
    acx::REFERENCE,
    kapso::REFERENCE,
    agent_loop::REFERENCE,
];

/// What the runner needs of a family's reference.
pub(crate) struct Reference {
    /// Its methods are named `FAMILY/…`.
    family: &'static str,
    support: fn() -> Support,
    faults: fn() -> Vec<Fault>,
    /// Makes its handler, with the named fault if that is one of its own.
    handler: fn(Option<&str>) -> Handler,
    /// What it can check, for a message.
    pub(crate) artifacts: &'static str,
    /// Checks the artifact at a path, if that is of one of its kinds.
    pub(crate) check: fn(&Path, &check::Options) -> anyhow::Result<Option<Checked>>,
}

type Handler = Box<dyn FnMut(&Request) -> Result<Value, rpc::Error>>;

/// A seeded fault. No two families have one of the same name.
pub(crate) struct Fault {
    pub(crate) name: String,
    pub(crate) clauses: &'static [&'static str],
}

pub(crate) fn faults() -> Vec<Fault> {
    REFERENCES
        .iter()
        .flat_map(|reference| (reference.faults)())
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
}

pub(crate) fn serve(Options { fault }: &Options) -> Success {
    if let Some(name) = fault {
        ensure!(
            faults().iter().any(|known| known.name == *name),
            "there is no fault `{name}`"
        );
    }
    let handlers = REFERENCES
        .iter()
        .map(|it| (it.family, (it.handler)(fault.as_deref())));
    let mut handlers: BTreeMap<&str, Handler> = handlers.collect();
    rpc::serve(io::stdin().lock(), io::stdout().lock(), |request| {
        let family = request.method.split_once('/').map(|(family, _)| family);
        match family.and_then(|family| handlers.get_mut(family)) {
            Some(handler) => handler(request),
            None if request.method == Initialize::NAME => {
                request.answer(|_: Initialize| Ok(introduction(fault.as_deref())))
            }
            None => Err(rpc::Error::unsupported(&request.method)),
        }
    })?;
    Ok(true)
}

fn introduction(fault: Option<&str>) -> Initialized {
    Initialized {
        protocol_version: VERSION,
        implementation: Implementation {
            name: harnesscheck_reports::REFERENCE_NAME.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            revision: fault.map(|name| format!("with the seeded fault {name}")),
        },
        families: REFERENCES
            .iter()
            .map(|it| (it.family.to_owned(), (it.support)()))
            .collect(),
        environment: [("storage".to_owned(), harness::storage().name().to_owned())].into(),
        kill: None,
    }
}
