//! The agent's process, as a channel of JSON-RPC messages. Dropping it ends the agent.

use std::io::{self, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use harnesscheck_protocol::rpc;
use serde_json::Value;

use crate::turn::TICK;

/// How long it has to save its session, once its stdin is closed.
const EXITING: Duration = Duration::from_secs(2);

/// How many messages it may be ahead.
const BACKLOG: usize = 64;

pub(super) struct Process {
    child: Child,
    /// An agent that does not read blocks only the thread behind this.
    input: Option<Sender<Value>>,
    output: Receiver<Value>,
}

impl Process {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (mut stdin, stdout) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .ok_or(io::ErrorKind::BrokenPipe)?;
        let ((input, to_write), (read, output), mut stdout) =
            (channel(), sync_channel(BACKLOG), BufReader::new(stdout));
        let process = Self {
            child,
            input: Some(input),
            output,
        };
        thread::Builder::new().spawn(move || {
            to_write
                .iter()
                .try_for_each(|message: Value| stdin.write_all(format!("{message}\n").as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            let lines = std::iter::from_fn(|| rpc::read_line(&mut stdout).ok()?);
            // Some agents let a line of their log slip onto stdout.
            lines
                .filter_map(|line| serde_json::from_slice(&line).ok().filter(Value::is_object))
                .try_for_each(|message| read.send(message))
        })?;
        Ok(process)
    }

    /// If the agent has gone, the next read says so.
    pub(super) fn send(&self, message: Value) {
        self.input
            .iter()
            .for_each(|input| drop(input.send(message.clone())));
    }

    /// Waits for one tick.
    pub(super) fn receive(&self) -> io::Result<Option<Value>> {
        match self.output.recv_timeout(TICK) {
            Err(RecvTimeoutError::Disconnected) => {
                Err(io::Error::other("the agent closed its output"))
            }
            message => Ok(message.ok()),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.input = None;
        let began = Instant::now();
        while began.elapsed() < EXITING && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(TICK / 10);
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
