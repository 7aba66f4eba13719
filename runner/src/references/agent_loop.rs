//! The engine of the three agent loops. It has no artifact to check.

use harnesscheck_loop::{Flaw, Service};

use super::{Fault, Handler, Reference};

pub(super) const REFERENCE: Reference = Reference {
    family: harnesscheck_protocol::agent_loop::FAMILY,
    support: Service::support,
    faults: || {
        Vec::from_iter(
            Flaw::all()
                .into_iter()
                .map(|Flaw { name, clauses, .. }| Fault { name, clauses }),
        )
    },
    handler,
    artifacts: "",
    check: |_, _| Ok(None),
};

fn handler(fault: Option<&str>) -> Handler {
    let flaw = Flaw::all()
        .into_iter()
        .find(|flaw| fault == Some(&flaw.name));
    let mut service = flaw.as_ref().map_or_else(Service::default, Service::with);
    Box::new(move |request| service.handle(request))
}
