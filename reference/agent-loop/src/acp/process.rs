//! The agent's process, as a channel of JSON-RPC messages. Dropping it ends the agent.

use std::io::{self, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use harnesscheck_protocol::rpc::{self, Message};

use crate::halt::TICK;

/// How long it has to save its session, once its stdin is closed.
const EXITING: Duration = Duration::from_secs(2);

/// How many messages it may be ahead.
const BACKLOG: usize = 64;

pub(super) struct Process {
    child: Child,
    /// An agent that does not read blocks only the thread behind this.
    input: Option<Sender<Message>>,
    output: Receiver<Message>,
}

impl Process {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut stdin = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let mut stdout = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let (input, to_write) = channel();
        let (read, output) = sync_channel(BACKLOG);
        let process = Self {
            child,
            input: Some(input),
            output,
        };
        thread::Builder::new().spawn(move || {
            to_write
                .iter()
                .try_for_each(|message: Message| message.write_line(&mut stdin))
        })?;
        thread::Builder::new().spawn(move || {
            let lines = std::iter::from_fn(|| rpc::read_line(&mut stdout).ok()?);
            // Some agents let a line of their log slip onto stdout.
            lines
                .filter_map(|line| Message::parse(&line).ok())
                .try_for_each(|message| read.send(message))
        })?;
        Ok(process)
    }

    /// If the agent has gone, the next read says so.
    pub(super) fn send(&self, message: Message) {
        if let Some(input) = &self.input {
            let _ = input.send(message);
        }
    }

    /// Waits for one tick.
    pub(super) fn receive(&self) -> io::Result<Option<Message>> {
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
