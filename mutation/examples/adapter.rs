//! The references behind the adapter protocol, without the runner, so that a mutant builds in seconds.

use std::io;

use harnesscheck_harness::Storage;
use harnesscheck_protocol::{
    Implementation, Initialize, Initialized, Method, Support, VERSION, acx, agent_loop, harness,
    kapso, rpc,
};
use harnesscheck_reference_common::Reference;

fn main() -> anyhow::Result<()> {
    let mut runtime = harnesscheck_harness::Service::new(Storage::Sqlite);
    let mut cartridges = harnesscheck_acx::Service::default();
    let mut harnesses = harnesscheck_kapso::Service::default();
    let mut agents = harnesscheck_loop::Service::default();
    rpc::serve(
        io::stdin().lock(),
        io::stdout().lock(),
        |request| match request.method.split('/').next() {
            Some(harness::FAMILY) => runtime.handle(request),
            Some(acx::FAMILY) => cartridges.handle(request),
            Some(kapso::FAMILY) => harnesses.handle(request),
            Some(agent_loop::FAMILY) => agents.handle(request),
            Some(Initialize::NAME) => request.answer(|_: Initialize| Ok(introduction())),
            _ => Err(rpc::Error::unsupported(&request.method)),
        },
    )?;
    Ok(())
}

fn introduction() -> Initialized {
    let families = [
        (
            harness::FAMILY,
            harnesscheck_harness::Service::new(Storage::Sqlite).support(),
        ),
        (acx::FAMILY, harnesscheck_acx::Service::default().support()),
        (kapso::FAMILY, Support::default()),
        (
            agent_loop::FAMILY,
            harnesscheck_loop::Service::default().support(),
        ),
    ];
    Initialized {
        protocol_version: VERSION,
        implementation: Implementation {
            name: "harnesscheck-mutant".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            revision: None,
        },
        families: families.map(|(name, it)| (name.to_owned(), it)).into(),
        environment: Default::default(),
        kill: None,
    }
}
