//! Seeded faults: ways to make the reference wrong, to show that the cases notice.
//!
//! A fault drops one rule of the checker, or stands at one seam: between the service and the host,
//! or between the service and its caller.

mod loading;
mod staging;

use std::io;
use std::path::{Path, PathBuf};

use harnesscheck_protocol::kapso::Machine;
use harnesscheck_protocol::rpc::{self, Request};
use serde_json::Value;

use crate::Inspection;
use crate::engine::Launch;
use crate::rule::Rule;
use crate::service::{Methods, Seams, Sound};

/// The page asks for none of these, so no required case may notice their absence.
const OUR_OWN_RULES: [Rule; 14] = [
    Rule::TooLarge,
    Rule::LinkLoop,
    Rule::Repeated,
    Rule::StrayPage,
    Rule::BrokenLink,
    Rule::Portability,
    Rule::LetterCase,
    Rule::LostKey,
    Rule::NotExecutable,
    Rule::RelativePath,
    Rule::Unexpanded,
    Rule::DeadMatcher,
    Rule::Timeout,
    Rule::CredentialInCommand,
];

/// One way to be wrong.
pub(crate) struct Fault {
    pub(crate) name: String,
    /// The clauses that it breaks.
    pub(crate) clauses: &'static [&'static str],
    twist: Twist,
}

#[derive(Clone, Copy)]
enum Twist {
    Drop(Rule),
    Inspection(fn(&mut Inspection)),
    /// Changes a session, or its files, just before its host starts.
    Launch(fn(&mut Launch)),
    /// Changes the parameters of a method, or of any if the name is empty.
    Before(&'static str, fn(&mut Value)),
    /// Changes the result of a method, or what it left on disk, given its parameters.
    After(&'static str, fn(&Value, &mut Value)),
    /// Swallows a refusal whose message has this text.
    Swallow(&'static str),
}

type Seed = (&'static str, &'static [&'static str], Twist);

impl Fault {
    pub(crate) fn all() -> Vec<Self> {
        let is_asked_for = |rule: &&Rule| !OUR_OWN_RULES.contains(rule);
        let dropped = Rule::ALL.iter().filter(is_asked_for).map(|rule| Self {
            name: format!("kapso-no-{}-finding", rule.code()),
            clauses: rule.clauses(),
            twist: Twist::Drop(*rule),
        });
        let seeded = loading::SEEDS.iter().chain(staging::SEEDS);
        let seeded = seeded.map(|&(name, clauses, twist)| Self {
            name: format!("kapso-{name}"),
            clauses,
            twist,
        });
        dropped.chain(seeded).collect()
    }

    pub(crate) fn handle(&self, request: &Request) -> Result<Value, rpc::Error> {
        let mut request = request.clone();
        let is_for =
            |name: &str| name.is_empty() || request.method.strip_prefix("kapso/") == Some(name);
        if let Twist::Before(name, change) = self.twist
            && is_for(name)
        {
            change(&mut request.params);
        }
        let mut result = Methods(self).handle(&request)?;
        match self.twist {
            Twist::After(name, change) if is_for(name) => change(&request.params, &mut result),
            Twist::Swallow(words) if text(&result["error"]["message"]).contains(words) => {
                result["error"] = Value::Null;
            }
            _ => {}
        }
        Ok(result)
    }
}

impl Seams for Fault {
    fn inspect(&self, root: &Path, machine: &Machine) -> Inspection {
        let mut seen = Sound.inspect(root, machine);
        match self.twist {
            Twist::Drop(rule) => seen.findings.retain(|finding| finding.code != rule.code()),
            Twist::Inspection(change) => change(&mut seen),
            _ => {}
        }
        seen
    }

    fn run(&self, launch: &mut Launch) -> io::Result<&'static str> {
        if let Twist::Launch(change) = self.twist {
            change(launch);
        }
        Sound.run(launch)
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn path(value: &Value) -> PathBuf {
    text(value).into()
}

/// Replaces the value at a JSON pointer, if there is one.
fn set(value: &mut Value, pointer: &str, to: impl Into<Value>) {
    if let Some(value) = value.pointer_mut(pointer) {
        *value = to.into();
    }
}

/// Replaces text in the string at a JSON pointer, if there is one.
fn replace(value: &mut Value, pointer: &str, old: &str, new: &str) {
    if let Some(Value::String(text)) = value.pointer_mut(pointer) {
        *text = text.replace(old, new);
    }
}

/// Every file and folder under `root` that has this name.
fn named(root: &Path, name: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(root).into_iter().flatten();
    entries
        .map(|entry| entry.path().to_owned())
        .filter(|path| path.ends_with(name))
        .collect()
}

// A fault that finds nothing to break does nothing, so what follows ignores errors.

fn delete(path: &Path) {
    let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
}

fn rewrite(path: &Path, change: impl FnOnce(String) -> String) {
    let _ = std::fs::read_to_string(path).and_then(|text| std::fs::write(path, change(text)));
}

fn rewrite_json(path: &Path, change: impl FnOnce(&mut Value)) {
    rewrite(path, |text| {
        let mut value = serde_json::from_str(&text).unwrap_or_default();
        change(&mut value);
        value.to_string()
    });
}
