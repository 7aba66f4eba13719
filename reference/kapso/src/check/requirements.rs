//! "check": a requirements file, against the `python3` on `PATH`.

use std::collections::HashMap;
use std::io::{self, Seek, Write};

use harnesscheck_protocol::kapso::Module;
use pep508_rs::pep440_rs::Version;
use pep508_rs::{MarkerEnvironment, Requirement, VersionOrUrl};
use serde::Deserialize;

use super::{Folder, environment};
use crate::finding::Findings;
use crate::plugin_root::quote;
use crate::rule::Rule;

/// The marker parser recurses, and its cost grows quickly with the number of terms.
const MAX_LINE_BYTES: usize = 1024;

struct Line {
    number: usize,
    text: String,
    requirement: Requirement,
}

/// What `interpreter.py` prints.
#[derive(Deserialize)]
struct Interpreter {
    markers: MarkerEnvironment,
    installed: HashMap<String, Option<String>>,
}

pub(super) fn check(folder: &mut Folder<'_>, file: &str) {
    let Some(text) = folder.read_unmarked(file) else {
        return;
    };
    let lines = parse(&text, &mut folder.about(file));
    if lines.is_empty() {
        return;
    }
    let path = quote(
        &folder
            .root
            .join(file)
            .components()
            .as_path()
            .to_string_lossy(),
    );
    let fix = format!("run python3 -m pip install -r {path}");
    let interpreter = ask_python(folder, &lines);
    let out = &mut folder.about(file);
    let interpreter = match interpreter {
        Ok(interpreter) => interpreter,
        Err(cause) => {
            let message = format!("a python3 that runs is needed ({cause}); then {fix}");
            return out.need(Rule::Requirement, None, &Module::ALL, message);
        }
    };
    for Line {
        number,
        text,
        requirement,
    } in lines
    {
        if let Some(state) = shortfall(&requirement, &interpreter) {
            let message = format!("python3 lacks `{text}` ({state}); {fix}");
            out.need(Rule::Requirement, number, &Module::ALL, message);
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
        .is_ok_and(|it| specifiers.contains(&it));
    (!is_inside).then(|| format!("{installed} is installed"))
}

fn parse(text: &str, out: &mut Findings<'_>) -> Vec<Line> {
    let (mut lines, mut physical) = (Vec::new(), (1..).zip(text.lines().map(without_comment)));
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
    text.parse::<Requirement>()
        .map_err(|cause| cause.message.to_string())
}

/// To pip, a `#` starts a comment at the start of a line or after a space.
fn without_comment(line: &str) -> &str {
    let is_comment = |at: &usize| *at == 0 || line[..*at].ends_with(char::is_whitespace);
    let start = line.match_indices('#').map(|(at, _)| at).find(is_comment);
    &line[..start.unwrap_or(line.len())]
}

/// The interpreter reads the packages' metadata, and imports none of them.
fn ask_python(folder: &Folder<'_>, lines: &[Line]) -> io::Result<Interpreter> {
    let mut python =
        environment::probe(folder, "python3").ok_or_else(|| io::Error::other("none is on PATH"))?;
    let names: String = lines
        .iter()
        .map(|line| format!("{}\n", line.requirement.name))
        .collect();
    let mut input = tempfile::tempfile()?;
    input.write_all(names.as_bytes())?;
    input.rewind()?;
    let output = python
        .args(["-c", include_str!("interpreter.py")])
        .stdin(input)
        .output()?;
    if !output.status.success() {
        return Err(io::Error::other(format!("it ended with {}", output.status)));
    }
    let stdout = String::from_utf8_lossy(&output.stdout);
    Ok(serde_json::from_str(
        stdout.lines().last().unwrap_or_default(),
    )?)
}
