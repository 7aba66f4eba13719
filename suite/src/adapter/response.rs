//! Reading a response, and saying what is wrong with one that is not.

use harnesscheck_protocol::{Method, rpc};
use serde::Deserialize;
use serde_json::Value;

use super::Fault;
use crate::family;
use crate::trace::clip;

pub(super) fn parse<M: Method>(line: &[u8], id: u64) -> Result<M::Result, Fault> {
    let method = M::NAME;
    let garbage = |problem: String| Fault::Garbage { method, problem };
    let shown = || clip(&crate::redact(&String::from_utf8_lossy(line)), 200);
    let Ok(Value::Object(mut response)) = serde_json::from_slice(line) else {
        let hint = "logs belong on stderr";
        return Err(garbage(format!(
            "wrote a line that is no JSON object ({hint}): {}",
            shown()
        )));
    };
    let error = response.remove("error").filter(|error| !error.is_null());
    let result = response.remove("result");
    if error.is_none() && result.is_none() {
        return Err(garbage(format!(
            "wrote neither `result` nor `error`: {}",
            shown()
        )));
    }
    if response.get("id").and_then(Value::as_u64) != Some(id) {
        return Err(garbage(format!(
            "did not give the request's id, {id}: {}",
            shown()
        )));
    }
    match error.map(rpc::Error::deserialize) {
        None => family::parse("result", result.unwrap_or_default())
            .map_err(|why| garbage(format!("gave a malformed {}", clip(&why, 300)))),
        Some(Err(why)) => Err(garbage(format!("gave a malformed error: {why}"))),
        Some(Ok(error)) if error.is_unsupported() => Err(Fault::Unsupported(format!(
            "the adapter does not support {method}: {}",
            clip(&error.message, 300)
        ))),
        Some(Ok(error)) => Err(Fault::Error {
            method,
            message: clip(&error.to_string(), 1000),
        }),
    }
}
