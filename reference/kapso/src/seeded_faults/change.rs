//! The kinds of change that a seeded fault makes.

use std::rc::Rc;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::kapso::{Campaign, ErrorClass, Machine, Raised};
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_reference_common::seeded_faults::{self, edit, edit_params, edit_result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::check::Inspection;
use crate::engine::Launch;
use crate::rule::Rule;

pub(super) type Row = seeded_faults::Row<Change>;

type EditResult = dyn Fn(&Request, &mut Value);

#[derive(Clone)]
pub(crate) enum Change {
    DropRule(Rule),
    Inspecting(fn(&mut Inspection)),
    /// Changes a session, or its files, just before its host starts.
    Launching(fn(&mut Launch)),
    Before(Rc<dyn Fn(&mut Request)>),
    After(Rc<EditResult>),
}

impl Change {
    /// Answers `request` with `answer`, changing what goes in or comes out.
    pub(crate) fn around(
        &self,
        request: &Request,
        answer: impl FnOnce(&Request) -> Result<Value, rpc::Error>,
    ) -> Result<Value, rpc::Error> {
        let mut request = request.clone();
        if let Self::Before(change) = self {
            change(&mut request);
        }
        let mut result = answer(&request)?;
        if let Self::After(change) = self {
            change(&request, &mut result);
        }
        Ok(result)
    }

    pub(crate) fn edit_inspection(&self, inspection: &mut Inspection) {
        match self {
            Self::DropRule(rule) => inspection
                .findings
                .retain(|finding| finding.code != rule.code()),
            Self::Inspecting(change) => change(inspection),
            _ => {}
        }
    }

    pub(crate) fn launch_edit(&self) -> Option<fn(&mut Launch)> {
        match self {
            Self::Launching(change) => Some(*change),
            _ => None,
        }
    }
}

/// Changes the parameters of one method.
pub(super) fn before<M: Method + 'static>(change: fn(&mut M)) -> Change {
    Change::Before(Rc::new(move |request| edit_params(request, change)))
}

/// Changes the result of one method, or what it left on disk, given its parameters.
pub(super) fn after<M: Method + 'static>(change: fn(&M, &mut M::Result)) -> Change {
    Change::After(Rc::new(move |request, result| {
        edit_result(request, result, change)
    }))
}

/// Changes one parameter, in each method that has it.
fn parameter<T: Serialize + DeserializeOwned + 'static>(
    name: &'static str,
    change: fn(&mut T),
) -> Change {
    Change::Before(Rc::new(move |request| {
        if let Some(value) = request.params.get_mut(name) {
            edit(value, change);
        }
    }))
}

pub(super) fn each_machine(change: fn(&mut Machine)) -> Change {
    parameter("machine", change)
}

pub(super) fn each_reference(change: fn(&mut String)) -> Change {
    parameter("reference", change)
}

pub(super) fn each_campaign(change: fn(&mut Campaign)) -> Change {
    parameter("campaign", change)
}

/// Changes what any verb left on disk.
pub(super) fn after_each_verb(change: fn(&Campaign)) -> Change {
    Change::After(Rc::new(move |request, _| {
        if let Some(Ok(campaign)) = request.params.get("campaign").map(Campaign::deserialize) {
            change(&campaign);
        }
    }))
}

/// Changes the refusal of any method.
pub(super) fn each_refusal(change: impl Fn(&mut Option<Raised>) + 'static) -> Change {
    Change::After(Rc::new(move |_, result| {
        if let Some(error) = result.get_mut("error") {
            edit(error, &change);
        }
    }))
}

/// Hides a refusal whose message has this text.
pub(super) fn hide_refusal(text: &'static str) -> Change {
    each_refusal(move |error| drop(error.take_if(|error| error.message.contains(text))))
}

pub(super) fn reclassify(error: &mut Option<Raised>, from: ErrorClass, to: ErrorClass) {
    if let Some(error) = error.as_mut().filter(|error| error.class == from) {
        error.class = to;
    }
}
