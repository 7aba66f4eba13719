//! An HTTP response, whole or cut short.

use std::fmt::Display;
use std::io::{self, Write};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

/// How an answer is lost on its way. The service has done its work by then.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cut {
    /// The connection is dropped before the first byte.
    Before,
    /// The connection is dropped halfway through the body.
    During,
    /// A stream ends, with no error, in the middle of a tool call's arguments. Any other answer is cut `during`.
    InArguments,
}

#[derive(Default)]
pub(crate) struct EventStream {
    text: String,
    /// A place between two events of the first tool call's arguments.
    inside_arguments: Option<usize>,
}

impl EventStream {
    pub(crate) fn push(&mut self, data: impl Display) {
        self.text += &format!("data: {data}\n\n");
    }

    pub(crate) fn push_named(&mut self, name: &str, data: impl Display) {
        self.text += &format!("event: {name}\n");
        self.push(data);
    }

    pub(crate) fn push_comment(&mut self, comment: &str) {
        self.text += &format!(": {comment}\n\n");
    }

    pub(crate) fn push_empty(&mut self, id: &str) {
        self.text += &format!("id: {id}\ndata:\n\n");
    }

    /// Names the event, and gives its data that name as its `type`.
    pub(crate) fn push_typed(&mut self, name: &str, mut data: Value) {
        data["type"] = name.into();
        self.push_named(name, data);
    }

    pub(crate) fn mark_inside_arguments(&mut self) {
        self.inside_arguments.get_or_insert(self.text.len());
    }
}

#[derive(Default)]
pub(crate) struct Response {
    pub(crate) status: u16,
    headers: Vec<(&'static str, String)>,
    pub(crate) body: String,
    is_a_stream: bool,
    inside_arguments: Option<usize>,
    /// The connection is dropped after this many bytes of the body. With none, not even the head is sent.
    dropped_after: Option<usize>,
}

impl From<EventStream> for Response {
    fn from(events: EventStream) -> Self {
        Self {
            is_a_stream: true,
            inside_arguments: events.inside_arguments,
            ..Self::new("text/event-stream", events.text)
        }
    }
}

impl Response {
    fn new(content_type: &str, body: String) -> Self {
        Self {
            status: 200,
            headers: vec![("Content-Type", content_type.to_owned())],
            body,
            ..Self::default()
        }
    }

    pub(crate) fn json(body: &impl Display) -> Self {
        Self::new("application/json", body.to_string())
    }

    /// An error that comes from no service in particular.
    pub(crate) fn error(status: u16, message: &str) -> Self {
        Self::json(&json!({"error": {"message": message}})).with_status(status)
    }

    pub(crate) fn accepted() -> Self {
        Self::default().with_status(202)
    }

    pub(crate) fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub(crate) fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub(crate) fn cut(&mut self, cut: Cut) {
        match (cut, self.inside_arguments) {
            (Cut::Before, _) => self.dropped_after = Some(0),
            (Cut::InArguments, Some(place)) => self.body.truncate(place),
            _ => self.dropped_after = Some(self.body.floor_char_boundary(self.body.len() / 2)),
        }
    }

    /// As much of the body as is sent.
    pub(crate) fn sent(&self) -> &str {
        &self.body[..self.dropped_after.unwrap_or(self.body.len())]
    }

    /// An error means that the connection is to be dropped.
    pub(crate) fn write(&self, output: impl Write) -> io::Result<()> {
        self.write_after(output, "", || Ok(()))
    }

    /// Begins a stream with the event `first`, and sends the rest once `wait` has returned.
    pub(crate) fn write_after(
        &self,
        mut output: impl Write,
        first: &str,
        wait: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        let dropped = Err(io::ErrorKind::ConnectionAborted.into());
        if self.dropped_after == Some(0) {
            return dropped;
        }
        let mut text = self.head();
        if !first.is_empty() {
            output.write_all((std::mem::take(&mut text) + &chunk(first)).as_bytes())?;
            wait()?;
        }
        match self.is_a_stream {
            true => text += &chunk(self.sent()),
            false => text += self.sent(),
        }
        if self.is_a_stream && self.dropped_after.is_none() {
            text += &chunk("");
        }
        output.write_all(text.as_bytes())?;
        self.dropped_after.map_or(Ok(()), |_| dropped)
    }

    fn head(&self) -> String {
        let reason = if self.status < 400 { "OK" } else { "Error" };
        let mut head = format!("HTTP/1.1 {} {reason}\r\n", self.status);
        for (name, value) in &self.headers {
            head += &format!("{name}: {value}\r\n");
        }
        match self.is_a_stream {
            true => head + "Transfer-Encoding: chunked\r\n\r\n",
            false => head + &format!("Content-Length: {}\r\n\r\n", self.body.len()),
        }
    }
}

fn chunk(text: &str) -> String {
    format!("{:x}\r\n{text}\r\n", text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What follows the head, and whether the connection stays open.
    fn sent(mut response: Response, cut: Cut) -> (String, bool) {
        let mut wire = Vec::new();
        response.cut(cut);
        let stays_open = response.write(&mut wire).is_ok();
        let wire = String::from_utf8(wire).unwrap();
        (
            wire.split_once("\r\n\r\n").unwrap_or_default().1.into(),
            stays_open,
        )
    }

    fn stream() -> Response {
        let mut events = EventStream::default();
        for data in ["a", "b", "c"] {
            events.push(data);
            events.mark_inside_arguments();
        }
        events.into()
    }

    #[test]
    fn only_a_stream_that_is_cut_in_arguments_ends_in_good_order() {
        assert_eq!(sent(stream(), Cut::Before), (String::new(), false));
        assert_eq!(
            sent(stream(), Cut::During),
            ("d\r\ndata: a\n\ndata\r\n".into(), false)
        );
        assert_eq!(
            sent(stream(), Cut::InArguments),
            ("9\r\ndata: a\n\n\r\n0\r\n\r\n".into(), true)
        );
        assert_eq!(
            sent(Response::json(&"[12]"), Cut::InArguments),
            ("[1".into(), false)
        );
    }
}
