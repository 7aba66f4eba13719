//! JSON-RPC 2.0 framing: one message a line, one request at a time.

use std::io::{self, BufRead, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The longest line that either side reads.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// A request's parameters, which fix its name and the type of its result.
pub trait Method: Serialize + DeserializeOwned {
    const NAME: &'static str;
    type Result: Serialize + DeserializeOwned;
}

/// A JSON-RPC error. It says that the adapter could not ask the implementation; a refusal by the
/// implementation is a result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message} (code {code})")]
pub struct Error {
    pub code: i64,
    pub message: String,
}

impl Error {
    const PARSE: i64 = -32700;
    const METHOD_NOT_FOUND: i64 = -32601;
    const INVALID_PARAMS: i64 = -32602;
    const INTERNAL: i64 = -32603;

    /// The adapter does not support `method`, which skips the case.
    pub fn unsupported(method: &str) -> Self {
        Self::new(Self::METHOD_NOT_FOUND, format!("{method} is not supported"))
    }

    pub fn invalid_params(cause: impl ToString) -> Self {
        Self::new(Self::INVALID_PARAMS, cause)
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::new(Self::INTERNAL, cause)
    }

    pub fn is_unsupported(&self) -> bool {
        self.code == Self::METHOD_NOT_FOUND
    }

    fn new(code: i64, message: impl ToString) -> Self {
        let message = message.to_string();
        Self { code, message }
    }
}

/// A request whose parameters are not parsed yet.
#[derive(Debug, Clone, Deserialize)]
pub struct Request {
    id: Option<Value>,
    pub method: String,
    #[serde(default)]
    pub params: Value,
}

impl Request {
    /// Parses the parameters as `M`, and answers with what `handler` makes of them.
    pub fn answer<M: Method>(
        &self,
        handler: impl FnOnce(M) -> Result<M::Result, Error>,
    ) -> Result<Value, Error> {
        let params = M::deserialize(&self.params).map_err(Error::invalid_params)?;
        serde_json::to_value(handler(params)?).map_err(Error::internal)
    }
}

/// Reads one line without its ending, or `None` at the end of the input.
///
/// A line over [`MAX_MESSAGE_BYTES`] is an error of kind [`io::ErrorKind::InvalidData`].
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let most = MAX_MESSAGE_BYTES as u64 + 1;
    if input.take(most).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    line.pop_if(|last| *last == b'\n');
    if line.len() > MAX_MESSAGE_BYTES {
        let message = format!("a line is longer than {} MiB", MAX_MESSAGE_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    Ok(Some(line))
}

/// Answers requests from `input` on `output` until `input` ends.
pub fn serve(
    mut input: impl BufRead,
    mut output: impl Write,
    mut handler: impl FnMut(&Request) -> Result<Value, Error>,
) -> io::Result<()> {
    while let Some(line) = read_line(&mut input)? {
        if line.trim_ascii().is_empty() {
            continue;
        }
        let (id, answer) = match serde_json::from_slice::<Request>(&line) {
            Ok(request) => (request.id.clone(), handler(&request)),
            Err(cause) => (Some(Value::Null), Err(Error::new(Error::PARSE, cause))),
        };
        // A request with no id is a notification, which gets no answer.
        let Some(id) = id else { continue };
        let response = match answer {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
            Err(error) => json!({"jsonrpc": "2.0", "id": id, "error": error}),
        };
        output.write_all(format!("{response}\n").as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::harness::{Cancel, Done};

    fn answers(input: &str) -> Vec<Value> {
        let mut output = Vec::new();
        let handler = |request: &Request| match request.method.as_str() {
            Cancel::NAME => request.answer(|_: Cancel| Ok(Done {})),
            other => Err(Error::unsupported(other)),
        };
        serve(input.as_bytes(), &mut output, handler).unwrap();
        let values = serde_json::Deserializer::from_slice(&output).into_iter();
        values.map(Result::unwrap).collect()
    }

    #[test]
    fn each_request_gets_its_id_back_whatever_came_before() {
        let answers = answers(concat!(
            "not json\n\r\n",
            r#"{"id": 1, "method": "harness/cancel", "params": {}}"#,
            "\n",
            r#"{"method": "a-notification"}"#,
            "\n",
            r#"{"id": 2, "method": "other"}"#,
            "\r\n",
            r#"{"id": "c", "method": "harness/cancel", "params": {"evaluation": "e"}}"#,
        ));
        let seen: Vec<_> = answers
            .iter()
            .map(|answer| json!([answer["id"], answer["error"]["code"], answer["result"]]))
            .collect();
        let expected = json!([
            [null, -32700, null],
            [1, -32602, null],
            [2, -32601, null],
            ["c", null, {}]
        ]);
        assert_eq!(json!(seen), expected);
    }

    #[test]
    fn an_endless_line_is_refused() {
        let error = read_line(&mut io::BufReader::new(io::repeat(b'x'))).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::InvalidData);
    }
}
