//! Matchers that can never fire.
//!
//! A host compares a matcher with a tool's name alone: as a list of exact names if it has only
//! letters, digits and `_- ,|`, and otherwise as a regular expression.

use regex_syntax::ParserBuilder;
use regex_syntax::ast::ErrorKind;
use regex_syntax::hir::{Hir, HirKind};

const TOOL_EVENTS: [&str; 3] = ["PreToolUse", "PostToolUse", "PermissionRequest"];
const COMPACTION_EVENTS: [&str; 2] = ["PreCompact", "PostCompact"];

/// The hosts have more, and add some with each release, so a name that is not here may be right.
const COMMON_TOOLS: [&str; 14] = [
    "Agent",
    "Bash",
    "Edit",
    "Glob",
    "Grep",
    "MultiEdit",
    "NotebookEdit",
    "Read",
    "Skill",
    "Task",
    "TodoWrite",
    "WebFetch",
    "WebSearch",
    "Write",
];

/// A longer matcher is not looked into, since a parsed pattern takes far more memory than its text.
const MAX_BYTES: usize = 4096;

/// Why `matcher`, or one of its alternatives, never fires on `event`.
pub(super) fn why_dead(event: &str, matcher: &str) -> Option<String> {
    if matcher.is_empty() || matcher == "*" || matcher.len() > MAX_BYTES {
        return None;
    }
    let is_list = matcher
        .chars()
        .all(|c| is_name_character(c) || " ,|".contains(c));
    let names = Vec::from_iter(matcher.split(['|', ',']).map(str::trim));
    if COMPACTION_EVENTS.contains(&event) {
        let is_dead = is_list && !names.iter().any(|name| matches!(*name, "manual" | "auto"));
        return is_dead.then(|| {
            format!("`{matcher}` never matches, since {event} compares it with `manual` or `auto`")
        });
    }
    let (part, why) = match (TOOL_EVENTS.contains(&event), is_list) {
        (false, _) => None,
        (true, true) => names
            .iter()
            .find_map(|name| Some((*name, dead_name(name, &names)?))),
        (true, false) => dead_pattern(matcher),
    }?;
    Some(format!(
        "`{part}` matches no tool, so the hook will never run for it: {why}"
    ))
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-".contains(c)
}

fn dead_name(name: &str, names: &[&str]) -> Option<String> {
    if name.contains(' ') {
        return Some("no tool's name has a space in it, and `|` parts two names".into());
    }
    if let Some(rest) = name.strip_prefix("mcp__")
        && !rest.trim_end_matches('_').contains("__")
    {
        let server = name.trim_end_matches('_');
        return Some(format!("the tools of a server are `{server}__.*`"));
    }
    let meant = COMMON_TOOLS
        .iter()
        .find(|tool| tool.eq_ignore_ascii_case(name))?;
    (!names.contains(meant)).then(|| format!("the tool is spelt `{meant}`"))
}

fn dead_pattern(matcher: &str) -> Option<(&str, String)> {
    let name_only =
        "a matcher sees only the tool's name, so test the tool's input in the hook's command";
    let is_dead =
        |part: &&str| is_permission_rule(part) || parse(part).is_ok_and(|hir| !can_match(&hir));
    if let Some(part) = alternatives(matcher).find(is_dead) {
        return Some((part, name_only.into()));
    }
    // Other errors, such as a look-ahead, are patterns that a host's JavaScript accepts.
    let regex_syntax::Error::Parse(error) = *parse(matcher).err()? else {
        return None;
    };
    use ErrorKind::{ClassUnclosed, GroupUnclosed, GroupUnopened, RepetitionMissing};
    let is_invalid = matches!(
        error.kind(),
        ClassUnclosed | GroupUnclosed | GroupUnopened | RepetitionMissing
    );
    let why = format!("it is not a regular expression ({})", error.kind());
    is_invalid.then_some((matcher, why))
}

/// As in JavaScript, `\w` is ASCII.
fn parse(pattern: &str) -> Result<Hir, Box<regex_syntax::Error>> {
    let mut parser = ParserBuilder::new().unicode(false).utf8(false).build();
    Ok(parser.parse(pattern)?)
}

/// The parts between each `|` that is outside all brackets.
fn alternatives(pattern: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    pattern.split(move |c| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        c == '|' && depth == 0
    })
}

/// `Bash(git:*)` is the syntax of a permission. `Task(Create|Update)` and `Bash(.*)` are patterns.
fn is_permission_rule(part: &str) -> bool {
    let unclosed = part.trim().strip_suffix(')');
    let Some((tool, inner)) = unclosed.and_then(|rest| rest.split_once('(')) else {
        return false;
    };
    let continues_a_name = |ending: &str| {
        matches!(ending.trim_start_matches("?:"), "" | ".*" | "$" | r"\w*")
            || ending.starts_with(|c: char| c.is_ascii_uppercase() || c == '?')
    };
    COMMON_TOOLS.contains(&tool) && !inner.split('|').any(continues_a_name)
}

/// False if the pattern needs a character that is in no tool's name.
fn can_match(pattern: &Hir) -> bool {
    match pattern.kind() {
        HirKind::Literal(literal) => literal
            .0
            .iter()
            .all(|byte| is_name_character(char::from(*byte))),
        HirKind::Repetition(repetition) => repetition.min == 0 || can_match(&repetition.sub),
        HirKind::Capture(group) => can_match(&group.sub),
        HirKind::Concat(parts) => parts.iter().all(can_match),
        HirKind::Alternation(parts) => parts.iter().any(can_match),
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(_) => true,
    }
}
