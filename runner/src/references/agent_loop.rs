//! The engine of the three agent loops. It has no artifact to check.

use harnesscheck_loop::Flaw;
use harnesscheck_protocol::Support;
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_reference_common::{Reference, SeededFault};
use serde_json::Value;

#[derive(Default)]
pub(super) struct Service(harnesscheck_loop::Service);

impl Reference for Service {
    fn family(&self) -> &'static str {
        harnesscheck_protocol::agent_loop::FAMILY
    }

    fn support(&self) -> Support {
        harnesscheck_loop::Service::support()
    }

    fn seeded_faults(&self) -> Vec<SeededFault> {
        let listed = |flaw: Flaw| SeededFault::new(flaw.name, flaw.clauses, ());
        Flaw::all().into_iter().map(listed).collect()
    }

    fn seed(&mut self, name: &str) {
        if let Some(flaw) = Flaw::all().iter().find(|flaw| flaw.name == name) {
            self.0 = harnesscheck_loop::Service::with(flaw);
        }
    }

    fn handle(&mut self, request: &Request) -> Result<Value, rpc::Error> {
        self.0.handle(request)
    }
}
