//! The scripted ACP agent. The engine starts a relay, and the agent itself runs here.

mod connection;
mod turn;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use harnesscheck_world::{Listener, random_hex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::project::write;
use super::record::LoopWorld;
use super::scenario::Interrupt;

/// The engine has both. A case lists those that the agent is to get.
pub(super) const VARIABLES: [&str; 2] = ["CODER_KEY", "OTHER_KEY"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Script {
    /// What it does for each prompt.
    pub(super) turns: Vec<Vec<Act>>,
    #[serde(default)]
    pub(super) env: Vec<String>,
    #[serde(default)]
    load: Load,
    version: Option<u16>,
}

/// How it takes `session/load`.
#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Load {
    #[default]
    Works,
    /// It works, and its result is null, as in ACP's own example.
    AnswersNull,
    Fails,
    Absent,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Act {
    Say(String),
    Think(String),
    /// Any other `session/update`.
    Update(Value),
    /// Null deletes a file.
    Write(BTreeMap<String, Option<String>>),
    /// Adds this to the session's total, and reports that.
    Cost(f64),
    Tool(Tool),
    /// A tool call for which it asks permission.
    Ask(Tool),
    /// A method of the client's, and its parameters.
    Request(String, Value),
    /// Ends the turn: with a kill, or as soon as the engine has taken the pause.
    Interrupt(Interrupt),
    /// Ends the turn, once it has given the engine time to stop it.
    Linger,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tool {
    kind: Option<String>,
    title: String,
    input: Value,
    times: Option<u16>,
    /// Its input comes only in an update, and its kind only in its first message.
    in_pieces: bool,
    /// The kinds of the options that it offers.
    options: Option<Vec<String>>,
}

/// How it was started.
#[derive(Serialize, JsonSchema)]
struct Start {
    argument: String,
    is_in_the_workspace: bool,
    /// The values of [`VARIABLES`].
    #[serde(rename = "CODER_KEY")]
    listed: String,
    #[serde(rename = "OTHER_KEY")]
    other: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Prompt {
    session: String,
    text: String,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Record {
    /// Its arguments, folder and variables at each start.
    starts: Vec<Start>,
    /// The capabilities that a client claimed, of those that it must not.
    offers: Vec<&'static str>,
    /// `new ID` and `load ID`.
    opened: Vec<String>,
    pub(super) prompts: Vec<Prompt>,
    /// The kind of each option that was selected.
    pub(super) decisions: Vec<String>,
    /// Its requests that got a result.
    served: Vec<String>,
    was_stopped: bool,
    /// It is waiting to see whether its turn is cut short.
    #[serde(skip)]
    pub(super) awaits_a_stop: bool,
    /// How many turns it has begun, and where it goes on with one that a question cut short.
    #[serde(skip)]
    pub(super) played: usize,
    #[serde(skip)]
    resumes_at: Option<usize>,
    #[serde(skip)]
    sessions: BTreeMap<String, Session>,
    #[serde(skip)]
    calls: usize,
}

#[derive(Default)]
struct Session {
    /// What a load replays.
    updates: Vec<Value>,
    cost: f64,
}

/// Opens the agent's port, and gives the command that relays stdio to it.
///
/// The relay has a connection for each direction. So the end of its stdin closes one, whatever
/// becomes of the rest of it, and that is how the agent knows that its client has gone.
pub(super) fn listen(
    world: &Arc<LoopWorld>,
    folder: &Path,
    workspace: &Path,
) -> io::Result<(Listener, Vec<String>)> {
    let (mut listener, token, relay) = (Listener::bind()?, random_hex()?, folder.join("coder"));
    let (port, [listed, other]) = (listener.address.port(), VARIABLES);
    let script = format!(
        r#"exec 3<>/dev/tcp/127.0.0.1/{port} 4<>/dev/tcp/127.0.0.1/{port} || exit
printf '%s\n' "{token} in $$" "$1" "$(pwd -P)" "${listed}" "${other}" >&3
printf '%s\n' "{token} out $$" >&4
cat <&4 3>&- &
exec cat >&3 4<&-
"#
    );
    write(&relay, &script)?;
    let switchboard = Arc::new(connection::Switchboard::new(
        world.clone(),
        token,
        workspace.to_owned(),
    ));
    listener.listen(move |stream| switchboard.serve(stream))?;
    Ok((
        listener,
        vec![
            "bash".into(),
            relay.display().to_string(),
            "two words; $HOME".into(),
        ],
    ))
}
