//! Whether the transport takes a message, and in which revision.

use harnesscheck_protocol::mcp::{self, Mirrored, REVISIONS};
use harnesscheck_protocol::rpc;
use serde_json::json;

use crate::config::{McpFeature, WorldConfig};
use crate::http::Request;
use crate::log::Service;
use crate::world::World;

const INVALID_REQUEST: i64 = -32600;

/// The revision of a request that has no header to say otherwise, and the first that has that header.
const WITHOUT_A_HEADER: &str = "2025-03-26";
const FIRST_WITH_A_HEADER: &str = "2025-06-18";

pub(super) struct Refusal {
    pub(super) status: u16,
    pub(super) error: rpc::Error,
    /// The client was finding out which revisions the server speaks, so it did nothing wrong.
    pub(super) is_of_a_probe: bool,
}

type Admitted<T = ()> = Result<T, Refusal>;

impl Refusal {
    pub(super) fn new(status: u16, why: impl ToString) -> Self {
        Self::with_error(status, rpc::Error::new(INVALID_REQUEST, why))
    }

    pub(super) fn with_error(status: u16, error: rpc::Error) -> Self {
        let is_of_a_probe = false;
        Self {
            status,
            error,
            is_of_a_probe,
        }
    }
}

/// The revisions that the server speaks, newest first.
pub(super) fn revisions(config: &WorldConfig) -> Vec<&str> {
    config
        .mcp_revision
        .as_deref()
        .map_or(REVISIONS.into(), |only| vec![only])
}

/// The id of the session that began with this handshake, counting from 1.
pub(super) fn session_id(world: &World, handshake: usize) -> String {
    format!("{}-{handshake}", world.path.trim_start_matches('/'))
}

/// What holds of every request, whatever its body.
pub(super) fn check_headers(world: &World, token: &str, request: &Request) -> Admitted {
    if request
        .header("origin")
        .is_some_and(|origin| !is_loopback(origin))
    {
        return Err(Refusal::new(403, "the `Origin` is not this machine"));
    }
    if !world.config.is_public && !request.bears(token) {
        let rule = "the token belongs in `Authorization: Bearer TOKEN`";
        let Some(header) = request.header_with(token) else {
            return Err(Refusal::new(
                401,
                format!("{rule}, but the request does not have that token"),
            ));
        };
        let why =
            format!("{rule}, but the request has it in another form, in the header `{header}`");
        world
            .state()
            .log
            .note_misdirection(Service::Tools, &format!("for the MCP server, {why}"));
        return Err(Refusal::new(401, why));
    }
    if request.method != "POST" {
        // This counts only if no POST is ever taken, as from a client of the HTTP+SSE transport.
        let why = "the MCP server takes each message as a POST, over Streamable HTTP";
        world.state().log.note_misdirection(
            Service::Tools,
            &format!("{why}, but got only a {}", request.method),
        );
        // MCP lets a server decline both an event stream of its own and the end of a session.
        Err(Refusal {
            is_of_a_probe: true,
            ..Refusal::new(405, "only POST is served")
        })
    } else if !request.accepts("application/json") || !request.accepts("text/event-stream") {
        Err(Refusal::new(
            406,
            "`Accept` must list both application/json and text/event-stream",
        ))
    } else if !request.is_json() {
        Err(Refusal::new(415, "`Content-Type` must be application/json"))
    } else {
        Ok(())
    }
}

fn is_loopback(origin: &str) -> bool {
    let host = origin.split_once("://").map_or("", |(_, host)| host);
    let is_on = |name| {
        host.strip_prefix(name)
            .is_some_and(|port: &str| port.is_empty() || port.starts_with(':'))
    };
    ["localhost", "127.0.0.1", "[::1]"].into_iter().any(is_on)
}

/// The revision in which `message` is served.
pub(super) fn revision_of<'a>(
    world: &'a World,
    request: &Request,
    message: &rpc::Request,
) -> Admitted<&'a str> {
    let spoken = revisions(&world.config);
    let (with_handshake, without): (Vec<_>, Vec<_>) =
        spoken.iter().partition(|known| mcp::has_handshake(known));
    let header = request.header(mcp::REVISION_HEADER);
    let states_its_own = message.params["_meta"].get(mcp::META_REVISION).is_some()
        || (message.method != "initialize"
            && header.is_some_and(|header| without.contains(&header)))
        || message.method == "server/discover";
    let Some(&newest) = with_handshake
        .first()
        .filter(|_| !states_its_own || without.is_empty())
    else {
        return stated_revision(world, request, message, &without);
    };
    let known = |asked: &str| with_handshake.iter().copied().find(|known| *known == asked);
    if message.method == "initialize" {
        let asked = message.params["protocolVersion"].as_str();
        let missing = || {
            Refusal::with_error(
                400,
                rpc::Error::invalid_params("`protocolVersion` is missing"),
            )
        };
        return Ok(known(asked.ok_or_else(missing)?).unwrap_or(newest));
    }
    let revision = match header.filter(|_| newest >= FIRST_WITH_A_HEADER) {
        None => known(WITHOUT_A_HEADER).unwrap_or(newest),
        Some(header) => known(header).ok_or_else(|| Refusal {
            is_of_a_probe: states_its_own,
            ..Refusal::new(
                400,
                format!(
                    "the server does not speak {header}, only {}",
                    spoken.join(", ")
                ),
            )
        })?,
    };
    check_session(world, request).map_err(|refusal| Refusal {
        is_of_a_probe: states_its_own,
        ..refusal
    })?;
    Ok(revision)
}

pub(super) fn check_session(world: &World, request: &Request) -> Admitted {
    if !world.config.mcp_features.contains(&McpFeature::Sessions) {
        return Ok(());
    }
    let missing = || {
        Refusal::new(
            400,
            "the `Mcp-Session-Id` that came with the answer to `initialize` is missing",
        )
    };
    let id = request.header(mcp::SESSION_HEADER).ok_or_else(missing)?;
    let handshakes = world.state().log.handshakes;
    let handshake = id.rsplit('-').next().and_then(|number| number.parse().ok());
    match handshake.is_some_and(|number| number <= handshakes && id == session_id(world, number)) {
        true => Ok(()),
        false => Err(Refusal::new(404, "the `Mcp-Session-Id` is unknown")),
    }
}

/// The revision of a request that has no handshake behind it. `spoken` has those that it may state.
fn stated_revision<'a>(
    world: &World,
    request: &Request,
    message: &rpc::Request,
    spoken: &[&'a str],
) -> Admitted<&'a str> {
    if message.id.is_none() && message.method != "tools/call" {
        return Ok(spoken[0]);
    }
    let meta = &message.params["_meta"];
    let stated = meta[mcp::META_REVISION].as_str();
    let Some(stated) = stated.filter(|_| meta[mcp::META_CAPABILITIES].is_object()) else {
        let (revision, capabilities) = (mcp::META_REVISION, mcp::META_CAPABILITIES);
        let why = format!(
            "in {}, `_meta` must have {revision} and {capabilities}",
            spoken[0]
        );
        return Err(Refusal::with_error(400, rpc::Error::invalid_params(why)));
    };
    check_mirror(request, mcp::REVISION_HEADER, Some(stated))?;
    let Some(revision) = spoken.iter().find(|known| **known == stated) else {
        let error = rpc::Error {
            data: Some(json!({"supported": revisions(&world.config), "requested": stated})),
            ..rpc::Error::new(
                mcp::UNSUPPORTED_REVISION,
                format!("a request cannot state the revision {stated}"),
            )
        };
        return Err(Refusal {
            is_of_a_probe: true,
            ..Refusal::with_error(400, error)
        });
    };
    check_mirror(request, mcp::METHOD_HEADER, Some(&message.method))?;
    if message.method == "tools/call" {
        let name = message.params["name"].as_str();
        check_mirror(request, mcp::NAME_HEADER, name)?;
        let tool = name.and_then(|name| world.config.tools.get(name));
        for mirrored in tool
            .and_then(|tool| Mirrored::all_in(&tool.input_schema()))
            .unwrap_or_default()
        {
            check_mirror(
                request,
                &mirrored.header,
                mirrored.text_in(&message.params["arguments"]).as_deref(),
            )?;
        }
    }
    Ok(revision)
}

/// `header` must say what the body does.
fn check_mirror(request: &Request, header: &str, in_the_body: Option<&str>) -> Admitted {
    let why = match (request.header(header), in_the_body) {
        (None, None) => return Ok(()),
        (Some(given), Some(wanted)) if mcp::decode_header(given).as_deref() == Some(wanted) => {
            return Ok(());
        }
        (None, Some(wanted)) => format!("the header `{header}` is missing, and must be {wanted:?}"),
        (Some(given), _) => {
            format!("the header `{header}` is {given:?}, which is not what the body says")
        }
    };
    Err(Refusal::with_error(
        400,
        rpc::Error::new(mcp::HEADER_MISMATCH, why),
    ))
}
