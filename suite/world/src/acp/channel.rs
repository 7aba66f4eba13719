//! The JSON-RPC messages between one run of the agent and its client.

use std::collections::VecDeque;
use std::io::{self, BufReader};
use std::net::TcpStream;
use std::path::PathBuf;
use std::time::Duration;

use harnesscheck_protocol::rpc::{self, Message};
use harnesscheck_reports::{Event, Party, WorldAction, clip};
use serde_json::{Value, json};

use super::params::Envelope;
use super::record::AcpRecord;
use crate::lenient;
use crate::log::Call;
use crate::world::World;

pub(super) struct Channel<'a> {
    pub(super) world: &'a World,
    input: BufReader<TcpStream>,
    output: TcpStream,
    /// If it exists when the channel closes, the relay ends its process.
    exit_file: PathBuf,
    /// Requests that came during a prompt.
    pub(super) deferred: VecDeque<rpc::Request>,
    /// The id of the agent's next request. They start at 0, and so overlap the client's.
    next_id: u64,
}

pub(super) fn read_line(input: &mut BufReader<TcpStream>) -> io::Result<String> {
    let line = rpc::read_line(input).map_err(io::Error::other)?;
    let line = String::from_utf8(line.ok_or(io::ErrorKind::UnexpectedEof)?);
    Ok(line.map_err(io::Error::other)?.trim_end().to_owned())
}

impl<'a> Channel<'a> {
    pub(super) fn new(
        world: &'a World,
        input: BufReader<TcpStream>,
        output: TcpStream,
        exit_file: PathBuf,
    ) -> Self {
        Self {
            world,
            input,
            output,
            exit_file,
            deferred: VecDeque::new(),
            next_id: 0,
        }
    }

    /// The connection that closes when the client dies.
    pub(super) fn stream(&self) -> &TcpStream {
        self.input.get_ref()
    }

    /// Always an error, which ends this run of the agent.
    pub(super) fn exit(&self) -> io::Result<()> {
        (self.world.events)(
            Event::world(Party::Agent, WorldAction::Cut, "(the agent exits)").named(Call::ACP),
        );
        std::fs::write(&self.exit_file, "")?;
        Err(io::ErrorKind::ConnectionAborted.into())
    }

    pub(super) fn record<T>(&self, change: impl FnOnce(&mut AcpRecord) -> T) -> T {
        change(&mut self.world.state().log.acp)
    }

    /// Logs `breach` unless the rule `holds`, and returns `holds`.
    pub(super) fn require(&self, holds: bool, breach: &str) -> bool {
        if !holds {
            let what = format!("against ACP, {breach}");
            self.world.state().log.add_violation(what);
        }
        holds
    }

    pub(super) fn send(&mut self, message: &Message) -> io::Result<()> {
        (self.world.events)(
            Event::world(Party::Agent, WorldAction::Sent, message.to_string()).named(Call::ACP),
        );
        message.write_line(&mut self.output)
    }

    pub(super) fn send_update(&mut self, session: &str, update: Value) -> io::Result<()> {
        let params = json!({"sessionId": session, "update": update});
        self.send(&Message::notification("session/update", params))
    }

    /// Returns the request's id.
    pub(super) fn send_request(&mut self, method: &str, params: Value) -> io::Result<u64> {
        let id = self.next_id;
        self.next_id += 1;
        self.send(&Message::request(id, method, params))
            .map(|()| id)
    }

    /// Between turns, when a response means nothing.
    pub(super) fn next_request(&mut self) -> io::Result<rpc::Request> {
        loop {
            if let Some(request) = self.deferred.pop_front() {
                return Ok(request);
            } else if let Message::Request(request) = self.receive(None)? {
                return Ok(request);
            }
        }
    }

    /// A line that is no message is taken for a response, so that the agent does not wait for a better one.
    pub(super) fn receive(&mut self, patience: Option<Duration>) -> io::Result<Message> {
        self.stream().set_read_timeout(patience)?;
        let line = read_line(&mut self.input)?;
        (self.world.events)(
            Event::world(Party::Agent, WorldAction::Received, &*line).named(Call::ACP),
        );
        let Envelope { jsonrpc, id, error } = lenient::read(&line.parse().unwrap_or_default());
        let breach = format!("a line that is not JSON-RPC 2.0: {}", clip(&line, 200));
        self.require(jsonrpc == "2.0", &breach);
        let message = Message::parse(line.as_bytes()).unwrap_or_else(|_| {
            let error = error.map(rpc::Error::internal);
            Message::response(id, error.map_or(Ok(Value::Null), Err))
        });
        if let Message::Request(request) = &message {
            let is_lawful = request.method != "session/cancel" || request.id.is_none();
            self.require(is_lawful, "session/cancel as a request");
        }
        Ok(message)
    }
}
