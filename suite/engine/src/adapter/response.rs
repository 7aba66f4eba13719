//! Reading a response, and saying what is wrong with one that is not.

use harnesscheck_protocol::Method;
use harnesscheck_protocol::rpc::{Malformed, Message, Response};

use crate::error::CaseError;
use crate::secrets::excerpt;

pub(super) fn read(line: &[u8], method: &'static str) -> Result<Response, CaseError> {
    match Message::parse(line) {
        Ok(Message::Response(response)) => Ok(response),
        Err(Malformed::Error(why)) => Err(CaseError::Garbage {
            method,
            problem: format!("gave a malformed error: {why}"),
        }),
        _ => Err(CaseError::NoResponse {
            method,
            line: excerpt(&String::from_utf8_lossy(line), 200),
        }),
    }
}

/// The result in the response to the request with this `id`.
pub(super) fn result<M: Method>(response: Response, id: u64) -> Result<M::Result, CaseError> {
    let method = M::NAME;
    let garbage = |problem: String| CaseError::Garbage { method, problem };
    match response.answer {
        _ if response.id.as_u64() != Some(id) => {
            Err(garbage(format!("did not give the request's id, {id}")))
        }
        Ok(result) => harnesscheck_corpus::parse("result", result)
            .map_err(|why| garbage(format!("gave a malformed {}", excerpt(&why, 300)))),
        Err(error) if error.is_unsupported() => Err(CaseError::Unsupported(format!(
            "the adapter does not support {method}: {}",
            excerpt(&error.message, 300)
        ))),
        Err(error) => Err(CaseError::Error {
            method,
            message: excerpt(&error.to_string(), 1000),
        }),
    }
}
