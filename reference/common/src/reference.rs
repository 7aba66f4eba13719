//! The references behind the adapter protocol.

use std::collections::BTreeMap;
use std::io;

use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_protocol::{Implementation, Initialize, Initialized, Method, Support, VERSION};
use serde_json::Value;

use crate::seeded_faults::SeededFault;

/// One family's reference implementation.
pub trait Reference {
    /// Its methods are named `FAMILY/…`.
    fn family(&self) -> &'static str;

    fn support(&self) -> Support {
        Support::default()
    }

    fn seeded_faults(&self) -> Vec<SeededFault>;

    /// Plants the seeded fault of this name, if that is one of its own. Call it before any request.
    fn seed(&mut self, name: &str);

    fn handle(&mut self, request: &Request) -> Result<Value, rpc::Error>;
}

/// Answers requests on standard input until that ends, each by the reference of its family.
pub fn serve(
    references: &mut [Box<dyn Reference>],
    implementation: Implementation,
    environment: BTreeMap<String, String>,
) -> io::Result<()> {
    let families = references
        .iter()
        .map(|reference| (reference.family().to_owned(), reference.support()));
    let initialized = Initialized {
        protocol_version: VERSION,
        implementation,
        families: families.collect(),
        environment,
        kill: None,
    };
    rpc::serve(io::stdin().lock(), io::stdout().lock(), |request| {
        if request.method == Initialize::NAME {
            return request.answer(|_: Initialize| Ok(initialized.clone()));
        }
        let family = request.method.split_once('/').map(|(family, _)| family);
        references
            .iter_mut()
            .find(|reference| Some(reference.family()) == family)
            .ok_or_else(|| rpc::Error::unsupported(&request.method))?
            .handle(request)
    })
}
