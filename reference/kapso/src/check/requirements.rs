//! "check": a requirements file, against the `python3` on `PATH`.

use harnesscheck_protocol::kapso::Module;
use pep508_rs::pep440_rs::Version;
use pep508_rs::{Requirement, VersionOrUrl};

use super::folder::Folder;
use super::interpreter::{self, Interpreter};
use crate::credential::holds_credential;
use crate::document::{MAX_VALUES, read_text};
use crate::findings::Findings;
use crate::plugin_root::quote;
use crate::rule::Rule;

/// The marker parser recurses, and its cost grows quickly with the number of terms.
const MAX_LINE_BYTES: usize = 1024;

/// Each test with `in` or `extra` can double the memory that a parsed marker takes.
const MAX_INDEPENDENT_TESTS: usize = 12;

/// The requirements of one file, without comments and hashes. Parsed, they take many times as much.
const MAX_TOTAL_BYTES: usize = 128 << 10;

struct Line {
    number: usize,
    text: String,
    requirement: Requirement,
}

pub(super) fn check(folder: &mut Folder<'_>, file: &str) {
    let path = folder.root.join(file);
    let text = match read_text(&path) {
        Ok(text) => text,
        Err(cause) => return folder.unreadable(file, &cause),
    };
    let lines = parse(&text, &mut folder.about(file));
    if lines.is_empty() {
        return;
    }
    let path = quote(&path.components().as_path().to_string_lossy());
    let fix = format!("run python3 -m pip install -r {path}");
    let names = lines.iter().map(|line| line.requirement.name.as_ref());
    let interpreter = interpreter::ask(folder, &names.collect());
    let out = &mut folder.about(file);
    let interpreter = match interpreter {
        Ok(interpreter) => interpreter,
        Err(cause) => {
            let message = format!("a python3 that runs is needed ({cause}); then {fix}");
            return out.need(Rule::Requirement, None, &Module::ALL, message);
        }
    };
    for line in lines {
        if let Some(state) = shortfall(&line.requirement, &interpreter) {
            let shown = match holds_credential(&line.text) {
                true => line.requirement.name.as_ref(),
                false => &line.text,
            };
            let message = format!("python3 lacks `{shown}` ({state}); {fix}");
            out.need(Rule::Requirement, line.number, &Module::ALL, message);
        }
    }
}

/// Why the interpreter does not satisfy the requirement. A pre-release can satisfy one.
fn shortfall(requirement: &Requirement, interpreter: &Interpreter) -> Option<String> {
    if !requirement.evaluate_markers(&interpreter.markers, &[]) {
        return None;
    }
    let Some(Some(installed)) = interpreter.installed.get(requirement.name.as_ref()) else {
        return Some("not installed".into());
    };
    let Some(VersionOrUrl::VersionSpecifier(specifiers)) = &requirement.version_or_url else {
        return None;
    };
    let is_inside = installed
        .parse::<Version>()
        .is_ok_and(|version| specifiers.contains(&version));
    (!is_inside).then(|| format!("{installed} is installed"))
}

fn parse(text: &str, out: &mut Findings<'_>) -> Vec<Line> {
    let (mut lines, mut physical) = (Vec::new(), (1..).zip(text.lines().map(without_comment)));
    let (mut count, mut bytes) = (0, 0);
    while let Some((number, first)) = physical.next() {
        let mut joined = first.to_owned();
        while joined.ends_with('\\') {
            joined.pop();
            joined.extend(physical.next().map(|(_, next)| next));
        }
        let text = joined.split(" --").next().unwrap_or_default().trim();
        if text.is_empty() || text.starts_with('-') {
            continue;
        }
        (count, bytes) = (count + 1, bytes + text.len().min(MAX_LINE_BYTES));
        if count > MAX_VALUES || bytes > MAX_TOTAL_BYTES {
            let why = format!(
                "it holds more than {MAX_VALUES} requirements, or {} KiB of them",
                MAX_TOTAL_BYTES >> 10
            );
            out.add(Rule::TooLarge, number, why);
            return Vec::new();
        }
        if first.ends_with('\\') || text != joined.trim() {
            out.unportable(
                number,
                "a continued line, or an option after a requirement",
                "leave it out",
            );
        }
        match requirement(text) {
            Ok(requirement) => lines.push(Line {
                number,
                text: text.to_owned(),
                requirement,
            }),
            Err(why) => out.add(
                Rule::RequirementSyntax,
                number,
                format!("not a requirement: {why}"),
            ),
        }
    }
    lines
}

fn requirement(text: &str) -> Result<Requirement, String> {
    if text.len() > MAX_LINE_BYTES {
        return Err(format!("the line is longer than {MAX_LINE_BYTES} bytes"));
    }
    let marker = text.split_once(';').map_or("", |(_, marker)| marker);
    let words = marker.split(|c: char| !c.is_ascii_alphabetic());
    if words.filter(|word| matches!(*word, "in" | "extra")).count() > MAX_INDEPENDENT_TESTS {
        return Err(format!(
            "the marker has more than {MAX_INDEPENDENT_TESTS} tests with `in` or `extra`"
        ));
    }
    text.parse::<Requirement>()
        .map_err(|cause| cause.message.to_string())
}

/// To pip, a `#` starts a comment at the start of a line or after a space.
fn without_comment(line: &str) -> &str {
    let is_comment = |at: &usize| *at == 0 || line[..*at].ends_with(char::is_whitespace);
    let start = line.match_indices('#').map(|(at, _)| at).find(is_comment);
    &line[..start.unwrap_or(line.len())]
}
