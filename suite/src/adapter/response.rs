//! Reading a response, and saying what is wrong with one that is not.

use harnesscheck_protocol::{Method, rpc};
use serde::Deserialize;
use serde_json::Value;

use super::Fault;
use crate::family;
use crate::trace::excerpt;

pub(super) fn parse<M: Method>(line: &[u8], id: u64) -> Result<M::Result, Fault> {
    let method = M::NAME;
    let garbage = |problem: String| Fault::Garbage { method, problem };
    let no_response = || Fault::NoResponse {
        method,
        line: excerpt(&String::from_utf8_lossy(line), 200),
    };
    let Ok(Value::Object(mut response)) = serde_json::from_slice(line) else {
        return Err(no_response());
    };
    let error = response.remove("error").filter(|error| !error.is_null());
    let result = response.remove("result");
    let given_id = response.remove("id");
    if (error.is_none() && result.is_none())
        || (given_id.is_none() && !response.contains_key("jsonrpc"))
    {
        return Err(no_response());
    }
    if given_id.and_then(|given| given.as_u64()) != Some(id) {
        return Err(garbage(format!("did not give the request's id, {id}")));
    }
    match error.map(rpc::Error::deserialize) {
        None => family::parse("result", result.unwrap_or_default())
            .map_err(|why| garbage(format!("gave a malformed {}", excerpt(&why, 300)))),
        Some(Err(why)) => Err(garbage(format!("gave a malformed error: {why}"))),
        Some(Ok(error)) if error.is_unsupported() => Err(Fault::Unsupported(format!(
            "the adapter does not support {method}: {}",
            excerpt(&error.message, 300)
        ))),
        Some(Ok(error)) => Err(Fault::Error {
            method,
            message: excerpt(&error.to_string(), 1000),
        }),
    }
}
