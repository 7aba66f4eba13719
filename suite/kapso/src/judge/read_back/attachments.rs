//! The skills, delegates, servers and hooks of a session, against those that its module lists.

use std::collections::BTreeMap;
use std::path::Path;

use harnesscheck_protocol::kapso::{Host, Server};
use harnesscheck_reports::{Mismatch, show};
use serde_json::Value;

use crate::observed::{ServerDefinition, Source, StagedSession};

/// An engine may wrap a description, or unwrap it.
pub(super) fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn unlisted(kind: &str, name: &str) -> Mismatch {
    let expected = format!("no {kind} that its module does not list");
    Mismatch::new(expected, format!("the {kind} `{name}`"))
}

pub(super) fn skills(session: &StagedSession, source: &Source) -> Vec<Mismatch> {
    let listed = source.listed(session.module).skills;
    let wrong = source.skills.iter().filter_map(|(name, skill)| {
        if !listed.contains(name) {
            let is_staged = session.skills.keys().any(|path| path.starts_with(name));
            return is_staged.then(|| unlisted("skill", name));
        }
        skill.files.iter().find_map(|(path, content)| {
            let saw = match session.skills.get(&Path::new(name).join(path)) {
                None => "no such file",
                Some(copy) if copy.bytes != content.bytes => "other bytes",
                Some(copy) if content.is_executable && !copy.is_executable => {
                    "no execute permission"
                }
                Some(_) => return None,
            };
            let expected = format!("a true copy of skills/{name}/{}", path.display());
            Some(Mismatch::new(expected, saw))
        })
    });
    wrong.collect()
}

pub(super) fn delegates(session: &StagedSession, source: &Source) -> Vec<Mismatch> {
    let listed = source.listed(session.module).agents;
    let passed = session.run.configuration.agents.as_ref();
    let wrong = source.agents.iter().filter_map(|(name, agent)| {
        let staged = passed.and_then(|passed| passed.get(name));
        if !listed.contains(name) {
            return staged.map(|_| unlisted("delegate", name));
        }
        let text = |key| staged?.get(key)?.as_str();
        let is_described = text("description")
            .is_some_and(|text| on_one_line(text).contains(&on_one_line(&agent.description)));
        let is_whole = text("prompt").is_some_and(|text| text.contains(&agent.body));
        let expected =
            format!("the delegate `{name}`, with all of its description and instructions");
        (!is_described || !is_whole).then(|| Mismatch::new(expected, show(&staged)))
    });
    wrong.collect()
}

pub(super) fn servers(session: &StagedSession, source: &Source) -> Vec<Mismatch> {
    let (listed, run) = (source.listed(session.module).mcp_servers, &session.run);
    let reported = run
        .reported
        .as_ref()
        .and_then(|reported| reported.servers.as_ref());
    // The page names no argument for servers. One that the runner can read must agree with the adapter.
    let passed = match session.host {
        Host::ClaudeCode => run.configuration.mcp_servers.as_ref(),
        Host::Codex => run.configuration.config.get("mcp_servers"),
    };
    let wrong = source.servers.iter().filter_map(|(name, defined)| {
        let staged = reported.and_then(|servers| servers.get(name));
        let is_passed = passed.map(|passed| passed.get(name).is_some());
        if !listed.contains(name) {
            return (staged.is_some() || is_passed == Some(true)).then(|| unlisted("server", name));
        }
        let (wanted, saw) = match staged {
            None => (String::new(), "no such server".to_owned()),
            Some(_) if is_passed == Some(false) => {
                (" among its host's arguments".into(), show(&passed))
            }
            Some(staged) => (
                lost_setting(defined, staged, source)
                    .or_else(|| lost_value(defined, staged, session))?,
                show(staged),
            ),
        };
        Some(Mismatch::new(format!("the server `{name}`{wanted}"), saw))
    });
    wrong.collect()
}

fn lost_setting(defined: &ServerDefinition, staged: &Server, source: &Source) -> Option<String> {
    let words = defined.command.iter().chain(&defined.args);
    let words = Vec::from_iter(words.map(|word| source.expand(word)));
    let started = staged.command.iter().chain(staged.args.iter().flatten());
    // An engine may start it through a command that enters its directory.
    if !Vec::from_iter(started.cloned()).ends_with(&words) {
        return Some(format!(", started as {}", show(&words)));
    }
    (defined.url != staged.url).then(|| format!(", at {}", show(&defined.url)))
}

fn lost_value(
    defined: &ServerDefinition,
    staged: &Server,
    session: &StagedSession,
) -> Option<String> {
    let (run, is_codex) = (&session.run, session.host == Host::Codex);
    if is_codex && staged.default_tools_approval_mode.as_deref() != Some("approve") {
        return Some(", with its tools approved".into());
    }
    let lost = |table: &BTreeMap<String, String>, copy: &Option<BTreeMap<String, String>>| {
        table.iter().find_map(|(key, written)| {
            let given = copy.as_ref().and_then(|copy| copy.get(key));
            let Some(name) = written
                .strip_prefix("${")
                .and_then(|rest| rest.strip_suffix('}'))
            else {
                return (given != Some(written))
                    .then(|| format!(", with {key} set to {written:?}"));
            };
            if is_codex && !staged.forwarded.iter().flatten().any(|known| known == name) {
                return Some(format!(", with {name} forwarded by name"));
            }
            let value = session.variables.get(name)?;
            if is_codex && run.arguments.iter().any(|word| word.contains(value)) {
                return Some(format!(", with the value of {name} in no argument"));
            }
            let is_inherited = run.environment.get(name) == Some(value);
            let arrives = match given {
                Some(given) if given != written => given == value,
                _ => is_inherited,
            };
            (!arrives).then(|| format!(", with the value of {name} as its {key}"))
        })
    };
    lost(&defined.env, &staged.env).or_else(|| lost(&defined.headers, &staged.headers))
}

/// One command of a hook, as far as staging must keep it.
struct Command<'a> {
    event: &'a str,
    matcher: &'a str,
    words: Vec<String>,
    timeout: Option<u64>,
}

impl<'a> Command<'a> {
    fn of((event, matcher, hook): (&'a str, &'a str, &Value)) -> Self {
        let command = hook["command"].as_str().unwrap_or_default();
        let mut words = shlex::split(command).unwrap_or_default();
        let arguments = hook["args"].as_array().into_iter().flatten();
        words.extend(arguments.filter_map(Value::as_str).map(String::from));
        let timeout = hook["timeout"]
            .as_f64()
            .filter(|seconds| seconds.fract() == 0.0);
        Self {
            event,
            matcher,
            words,
            timeout: timeout
                .map(|seconds| seconds as u64)
                .filter(|seconds| *seconds > 0),
        }
    }

    /// An engine may put words of its own before the command.
    fn is_staged_as(&self, staged: &Self) -> bool {
        (self.event, self.matcher) == (staged.event, staged.matcher)
            && staged.words.ends_with(&self.words)
            && self
                .timeout
                .is_none_or(|seconds| staged.timeout == Some(seconds))
    }
}

fn commands_of<'a>(source: &'a Source, hook: &str) -> impl Iterator<Item = Command<'a>> + use<'a> {
    let commands = source
        .hooks
        .get(hook)
        .into_iter()
        .flat_map(|hook| hook.commands());
    commands.map(Command::of).map(|command| Command {
        words: command
            .words
            .iter()
            .map(|word| source.expand(word))
            .collect(),
        ..command
    })
}

pub(super) fn hooks(session: &StagedSession, source: &Source) -> Option<Mismatch> {
    let mut staged = Vec::from_iter(session.hooks.commands().map(Command::of));
    // For each event, the place in `staged` from which its next command must come.
    let mut next = BTreeMap::<&str, usize>::new();
    for name in source.listed(session.module).hooks {
        for wanted in commands_of(source, &name) {
            let from = next.entry(wanted.event).or_default();
            let is_wanted = |place: &usize| wanted.is_staged_as(&staged[*place]);
            let Some(place) = (*from..staged.len()).find(is_wanted) else {
                let (event, words) = (wanted.event, wanted.words.join(" "));
                let expected = format!(
                    "the {event} command `{words}` of the hook `{name}`, with its matcher and its timeout, in \
                     manifest order"
                );
                return Some(Mismatch::new(
                    expected,
                    show(&Vec::from_iter(session.hooks.commands())),
                ));
            };
            // What is left at the end is more than the module lists.
            staged[place].words.clear();
            *from = place + 1;
        }
    }
    let is_left = |hook: &&String| {
        commands_of(source, hook)
            .any(|command| staged.iter().any(|left| command.is_staged_as(left)))
    };
    let extra = source.hooks.keys().find(is_left)?;
    let expected = "each hook of its module once, and no other";
    Some(Mismatch::new(
        expected,
        format!("one more command of the hook `{extra}`"),
    ))
}
