//! The kinds of change that a seeded fault makes.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::Handshake;
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_reference_common::seeded_faults::{edit_params, edit_result};
use serde_json::{Value, json};

use crate::rule::Rule;
use crate::tool::Tool;
use crate::waiver::Waiver;
use crate::writing;

type ResultEdit = dyn Fn(&Request, &mut Value);
type Answer = dyn Fn(&Request) -> Option<Value>;

/// `Sql` and `Misread` name the method that they apply to.
#[derive(Clone)]
pub(crate) enum Change {
    Waive(Rule),
    /// Leaves out a part of a rule, or several rules.
    Unchecked(Waiver),
    /// See [`before`].
    Before(Rc<dyn Fn(&mut Request)>),
    /// See [`after`].
    After(Rc<ResultEdit>),
    /// See [`instead`].
    Instead(Rc<Answer>),
    /// Runs on the cartridge that was written.
    Sql(&'static str, &'static str),
    /// Changes each document that it acts on, once that is validated.
    Misread(&'static str, fn(&mut Value)),
    /// Applies only to the requests that pass the test.
    When(fn(&Request) -> bool, Box<Self>),
    /// Makes each of these changes. Only one of them may waive anything.
    Each(Vec<Self>),
}

/// Changes the parameters of `M`.
pub(super) fn before<M: Method + 'static>(edit: fn(&mut M)) -> Change {
    Change::Before(Rc::new(move |request| edit_params(request, edit)))
}

/// Changes the result of `M`, given its parameters.
pub(super) fn after<M: Method + 'static>(edit: fn(&M, &mut M::Result)) -> Change {
    Change::After(Rc::new(move |request, result| {
        edit_result(request, result, edit)
    }))
}

/// Answers `M` in place of the tool, whenever `answer` has a result.
pub(super) fn instead<M: Method + 'static>(answer: fn(&M) -> Option<M::Result>) -> Change {
    Change::Instead(Rc::new(move |request| {
        let params =
            (request.method == M::NAME).then(|| M::deserialize(&request.params).ok())??;
        Some(json!(answer(&params)?))
    }))
}

/// Makes `change` in `M` alone.
pub(super) fn during<M: Method>(change: Change) -> Change {
    Change::When(|request| request.method == M::NAME, change.into())
}

/// Never checks these fields under this rule. See [`Waiver::Fields`].
pub(super) fn unread(rule: Rule, fields: &'static [&'static str]) -> Change {
    Change::Unchecked(Waiver::Fields(rule, fields))
}

impl Change {
    /// Answers as a tool with this change does.
    pub(crate) fn handle(&self, request: &Request) -> Result<Value, rpc::Error> {
        let (changes, mut request) = (self.parts_for(request), request.clone());
        let (mut tool, mut answer) = (Tool::default(), None);
        for change in &changes {
            match **change {
                Self::Waive(rule) => tool.waived = Some(Waiver::Rule(rule)),
                Self::Unchecked(waiver) => tool.waived = Some(waiver),
                Self::Before(ref edit) => edit(&mut request),
                Self::Instead(ref own) => answer = own(&request),
                Self::Misread(method, edit) if method == request.method => {
                    tool.edit_document = Some(edit)
                }
                _ => {}
            }
        }
        let mut result = answer.map_or_else(|| tool.handle(&request), Ok)?;
        let named = (request.params.get("out")).or(request.params.get("cartridge"));
        let cartridge = Path::new(named.and_then(Value::as_str).unwrap_or_default());
        for change in changes {
            match *change {
                Self::After(ref edit) => edit(&request, &mut result),
                Self::Sql(method, sql) if method == request.method => {
                    if (result["accepted"] == true || method == Handshake::NAME)
                        && let Ok(db) = writing::open(cartridge)
                    {
                        db.execute_batch(sql).map_err(rpc::Error::internal)?;
                    }
                }
                _ => {}
            }
        }
        Ok(result)
    }

    /// The simple changes that it makes to `request`.
    fn parts_for(&self, request: &Request) -> Vec<&Self> {
        match self {
            Self::When(applies, change) if applies(request) => change.parts_for(request),
            Self::When(..) => Vec::new(),
            Self::Each(all) => all.iter().flat_map(|one| one.parts_for(request)).collect(),
            simple => vec![simple],
        }
    }
}

pub(super) fn read_file(file: &Path) -> Option<Value> {
    fs::read_to_string(file).ok()?.parse().ok()
}

/// Changes a JSON file, if it is one. A file that `edit` leaves alone keeps its bytes.
pub(super) fn edit_file(file: &Path, edit: impl FnOnce(&mut Value)) {
    if let Some(mut json) = read_file(file) {
        let original = json.clone();
        edit(&mut json);
        if json != original {
            let _ = fs::write(file, json.to_string());
        }
    }
}

/// Points `file` to a copy of it, with the same suffix.
pub(super) fn use_a_copy(file: &mut PathBuf) {
    let name = file.file_name().unwrap_or_default().display();
    let copy = file.with_file_name(format!("copy-of-{name}"));
    if fs::copy(&*file, &copy).is_ok() {
        *file = copy;
    }
}
