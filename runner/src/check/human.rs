//! Findings as a compiler shows them.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use harnesscheck_reference_common::{Finding, Severity};
use harnesscheck_reports::printable;

use super::checker::Checked;
use crate::terminal::say;

pub(super) fn show(path: &Path, checked: &Checked) {
    if let Some(counts) = &checked.counts {
        let verdict = if checked.is_valid() { "ok" } else { "failed" };
        say(format_args!("check {verdict} ({counts})"));
    }
    let (common, others): (Vec<_>, Vec<_>) = checked
        .findings
        .iter()
        .partition(|finding| finding.is_common && finding.severity == Severity::Warn);
    for finding in others {
        // It drops the colours unless they are wanted.
        let _ = writeln!(anstream::stdout(), "{}\n", render(path, finding));
    }
    if !common.is_empty() {
        let _ = writeln!(anstream::stdout(), "{}\n", render_common(path, &common));
    }
    let (failures, warnings) = (
        checked.count(Severity::Fail),
        checked.count(Severity::Warn) - common.len(),
    );
    let counts = [(failures, "error"), (warnings, "warning")]
        .into_iter()
        .filter(|(count, _)| *count > 0);
    let counts =
        counts.map(|(count, what)| format!("{count} {what}{}", if count == 1 { "" } else { "s" }));
    let verdict = if failures == 0 { "valid" } else { "invalid" }.to_owned();
    let parts = [verdict]
        .into_iter()
        .chain(counts)
        .chain(checked.description.clone())
        .chain(checked.identity.clone());
    say(one_line(&format!(
        "{}: {}",
        path.display(),
        Vec::from_iter(parts).join(", ")
    )));
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// One note for them all, so that a real warning stands out.
fn render_common(path: &Path, common: &[&Finding]) -> String {
    let codes = BTreeSet::from_iter(common.iter().map(|finding| finding.code));
    let title = format!(
        "{} departs from its specification as published cartridges do",
        path.display()
    );
    let group = Group::with_title(Level::NOTE.primary_title(one_line(&title)))
        .element(
            Level::NOTE
                .with_name("kinds")
                .message(Vec::from_iter(codes).join(", ")),
        )
        .element(
            Level::HELP.message("`--format json` lists each departure, and `--strict` fails them"),
        );
    Renderer::styled().render(&[group])
}

fn render(path: &Path, finding: &Finding) -> String {
    let file = finding
        .file
        .as_ref()
        .map_or(path.to_owned(), |file| path.join(file));
    let file = one_line(&file.to_string_lossy());
    let level = match finding.severity {
        Severity::Fail => Level::ERROR,
        Severity::Warn => Level::WARNING,
        Severity::Needs => Level::INFO.with_name("needs"),
    };
    let group = Group::with_title(
        level
            .primary_title(one_line(&finding.message))
            .id(finding.code),
    );
    let group = match finding.excerpt() {
        Some((text, bytes)) => {
            let (text, bytes) = sanitize(text, bytes);
            group.element(
                Snippet::source(text)
                    .path(file)
                    .annotation(AnnotationKind::Primary.span(bytes)),
            )
        }
        None => group.element(
            finding
                .line
                .into_iter()
                .fold(Origin::path(file), Origin::line),
        ),
    };
    let modules = Vec::from_iter(finding.modules.iter().map(|module| module.name()));
    let note = Level::NOTE.with_name("modules").message(modules.join(", "));
    let group = group.elements((!modules.is_empty()).then_some(note));
    Renderer::styled()
        .render(&[group.element(Level::NOTE.with_name("rule").message(finding.clause))])
}

/// The source with nothing in it that a terminal would act on, and the span's first line within that.
fn sanitize(text: &str, bytes: Range<usize>) -> (String, Range<usize>) {
    let clean = |part: Option<&str>| {
        let is_shown = |c: &char| {
            matches!(c, '\n' | '\t') || printable(c.encode_utf8(&mut [0; 4])).len() == c.len_utf8()
        };
        let chars = part.unwrap_or_default().chars().filter(|c| *c != '\r');
        String::from_iter(chars.map(|c| {
            Some(c)
                .filter(is_shown)
                .unwrap_or(char::REPLACEMENT_CHARACTER)
        }))
    };
    let [before, inside, after] = [
        text.get(..bytes.start),
        text.get(bytes.clone()),
        text.get(bytes.end..),
    ]
    .map(clean);
    let span = before.len()..before.len() + inside.find('\n').unwrap_or(inside.len());
    (before + &inside + &after, span)
}
