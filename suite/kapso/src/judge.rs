//! Holding an answer, and what it left on disk, against an expectation.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, iter};

use globset::GlobBuilder;
use harnesscheck_engine::{Outline, Pattern};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::kapso::{ErrorClass, Finding, Load, Report, Severity};
use harnesscheck_reports::{Mismatch, show};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::driver::Answer;
use super::expect::{Decision, Expect, File, Refusal, Sessions, Wanted, result_of};
use super::machine::Site;
use super::{hooks, repository};

/// How much of a file that the implementation wrote is read.
const MAX_BYTES: u64 = 4 << 20;

pub(super) fn judge(
    expect: &Expect,
    answer: &Answer,
    site: &Site,
    snapshot: Option<&Snapshot>,
    patience: Duration,
) -> io::Result<Vec<Mismatch>> {
    expect.check_verb(answer.method).map_err(io::Error::other)?;
    if let Some(report) = answer.report.as_ref().filter(|_| expect.rejected) {
        let has_cause = report.error.is_some() || !of(report, Severity::Fail).is_empty();
        let wrong = || {
            Mismatch::new(
                "a failure or an error, and an exit code that is not 0",
                show(report),
            )
        };
        return Ok(Vec::from_iter(
            (report.exit_code == 0 || !has_cause).then(wrong),
        ));
    }
    let mut wrong = match (&answer.report, &expect.unparsable) {
        (Some(report), Some(file)) => Vec::from_iter(unparsable(report, file)),
        _ => Vec::from_iter(refusal(answer, expect.error.as_ref(), site)),
    };
    if !wrong.is_empty() {
        return Ok(wrong);
    }
    if let Some(report) = answer
        .report
        .as_ref()
        .filter(|_| expect.unparsable.is_none())
    {
        wrong.extend(findings(report, expect));
    }
    let expand = &|text: &str| site.expand(text);
    for (name, shape, value, outline) in [
        (
            "result",
            &expect.result,
            &answer.result,
            result_of(Some(answer.method)),
        ),
        (
            "sessions",
            &expect.sessions,
            &answer.sessions,
            Outline::of::<Sessions>(),
        ),
    ] {
        wrong.extend(
            shape
                .iter()
                .flat_map(|shape| shape.mismatches(name, value, outline, expand)),
        );
    }
    for (pattern, shape) in &expect.files {
        wrong.extend(file(site, pattern, shape)?);
    }
    if !expect.ignored.is_empty() {
        let ignored = repository::ignored(site, &Vec::from_iter(expect.ignored.keys()))?;
        let state = |is_ignored| if is_ignored { "ignored" } else { "not ignored" };
        for (path, &wanted) in expect
            .ignored
            .iter()
            .filter(|(path, it)| ignored.contains(path) != **it)
        {
            wrong.push(Mismatch::new(
                format!("{path} {} by git", state(wanted)),
                state(!wanted),
            ));
        }
    }
    if expect.unchanged {
        wrong.extend(
            snapshot
                .ok_or_else(|| io::Error::other("`unchanged` needs a `snapshot` step"))?
                .changes(),
        );
    }
    if let Some(role) = &expect.timeout_shrinks {
        let timeouts = [0, 1].map(|run| answer.sessions[role][run]["timeout_seconds"].as_f64());
        if !matches!(timeouts, [Some(first), Some(second)] if second < first) {
            wrong.push(Mismatch::new(
                format!("a shorter timeout for the second {role} session"),
                show(&timeouts),
            ));
        }
    }
    for call in &expect.tool_calls {
        let name = format!(
            "the hooks of {} on {} {}",
            call.hooks, call.tool, call.input
        );
        wrong.extend(call.gives.mismatches(
            &name,
            &hooks::put(site, call, patience)?,
            Outline::of::<Decision>(),
            expand,
        ));
    }
    Ok(wrong)
}

/// What is wrong, unless the verb was refused as `wanted`, or succeeded if nothing is.
pub(super) fn refusal(answer: &Answer, wanted: Option<&Refusal>, site: &Site) -> Option<Mismatch> {
    let (method, saw) = (answer.method, || {
        answer.error.as_ref().map_or("no error".into(), show)
    });
    let Some(Refusal { class, names, line }) = wanted else {
        let is_empty = method == Load::NAME && answer.result["harness"].is_null();
        return (answer.error.is_some() || is_empty)
            .then(|| Mismatch::new(format!("{method} to succeed"), show(&answer.result)));
    };
    let names: Vec<String> = names.iter().map(|name| site.expand(name)).collect();
    let is_met = answer.error.as_ref().is_some_and(|error| {
        let said = format!(
            "{} {}",
            error.file.as_deref().unwrap_or_default(),
            error.message
        );
        (class.is_empty() || class.contains(&error.class))
            && names.iter().all(|it| said.contains(it))
            && line
                .is_none_or(|line| error.line == Some(line) || said.contains(&format!(":{line}")))
    });
    let class = match &class[..] {
        [] => "an error".to_owned(),
        some => Vec::from_iter(some.iter().map(|it| format!("{it:?}"))).join(" or "),
    };
    let naming = if names.is_empty() {
        String::new()
    } else {
        format!(", naming {}", show(&names))
    };
    let at = line
        .map(|line| format!(", at line {line}"))
        .unwrap_or_default();
    (!is_met).then(|| Mismatch::new(format!("{method} to raise {class}{naming}{at}"), saw()))
}

fn of(report: &Report, severity: Severity) -> Vec<&Finding> {
    report
        .findings
        .iter()
        .flatten()
        .filter(|finding| finding.severity == severity)
        .collect()
}

fn unparsable(report: &Report, file: &str) -> Option<Mismatch> {
    let is_raised = report
        .error
        .as_ref()
        .is_some_and(|error| error.class == ErrorClass::ParseError);
    let is_reported = of(report, Severity::Fail)
        .into_iter()
        .any(|it| Wanted::in_file(file).matches(it));
    (report.exit_code == 0 || !(is_raised || is_reported)).then(|| {
        Mismatch::new(
            format!("a ParseError or a failure in {file}, and an exit code that is not 0"),
            show(report),
        )
    })
}

fn findings(report: &Report, expect: &Expect) -> Vec<Mismatch> {
    let mut wrong = Vec::new();
    if expect.error.is_some() {
        let saw = || Mismatch::new("an exit code that is not 0", "0");
        return Vec::from_iter((report.exit_code == 0).then(saw));
    }
    let is_ok = expect.fail.is_empty();
    let (code, start) = if is_ok {
        (0, "check ok (")
    } else {
        (1, "check failed")
    };
    if report.exit_code != code
        || !report
            .summary
            .as_ref()
            .is_some_and(|it| it.starts_with(start))
    {
        let saw = format!(
            "exit code {} and {}",
            report.exit_code,
            show(&report.summary)
        );
        wrong.push(Mismatch::new(
            format!("exit code {code} and a summary that starts `{start}`"),
            saw,
        ));
    }
    let warn = expect.warn.as_deref();
    // After a failure, how far the check went on is its own affair.
    for (noun, severity, wanted, is_complete) in [
        ("failure", Severity::Fail, &*expect.fail, is_ok),
        (
            "warning",
            Severity::Warn,
            warn.unwrap_or_default(),
            warn.is_some_and(<[_]>::is_empty),
        ),
        ("need", Severity::Needs, &*expect.needs, is_ok),
    ] {
        let seen = of(report, severity);
        for wanted in wanted
            .iter()
            .filter(|it| !seen.iter().any(|finding| it.matches(finding)))
        {
            wrong.push(Mismatch::new(
                format!("a {noun} like {}", show(wanted)),
                show(&seen),
            ));
        }
        let extra = seen
            .iter()
            .filter(|finding| is_complete && !wanted.iter().any(|it| it.matches(finding)));
        wrong.extend(extra.map(|finding| Mismatch::new(format!("no such {noun}"), show(finding))));
    }
    wrong
}

/// Some file that `pattern` names must fit; if the shape is null, there may be none.
fn file(site: &Site, pattern: &str, shape: &Pattern) -> io::Result<Vec<Mismatch>> {
    let expanded = site.expand(pattern);
    if expanded.starts_with('$') {
        // Nothing would be found there, whatever the implementation did.
        return Ok(vec![Mismatch::new(
            format!("an answer that says where {pattern} is"),
            "none",
        )]);
    }
    let path = site.root().join(expanded);
    let paths = match pattern.contains(['*', '{']) {
        false => Vec::from_iter(path.symlink_metadata().is_ok().then_some(path)),
        true => {
            let relative = |path: &Path| path.strip_prefix(site.root()).unwrap_or(path).to_owned();
            let glob = GlobBuilder::new(&relative(&path).to_string_lossy())
                .literal_separator(true)
                .build();
            let glob = glob.map_err(io::Error::other)?.compile_matcher();
            walk(site.root())
                .filter(|path| glob.is_match(relative(path)))
                .collect()
        }
    };
    let expand = &|text: &str| site.expand(text);
    Ok(match (paths.first(), shape.is_null()) {
        (None, true) => Vec::new(),
        (None, false) => vec![Mismatch::new(format!("a file {pattern}"), "none")],
        (Some(path), true) => vec![Mismatch::new(
            format!("no {pattern}"),
            path.display().to_string(),
        )],
        (Some(_), false) => (paths
            .iter()
            .map(|path| shape.mismatches(pattern, &view(path), Outline::of::<File>(), expand)))
        .min_by_key(Vec::len)
        .unwrap_or_default(),
    })
}

fn walk(root: &Path) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(root)
        .into_iter()
        .flatten()
        .map(|entry| entry.path().to_owned())
}

pub(super) fn read_text(path: &Path) -> Option<String> {
    let (file, mut bytes) = (
        path.is_file().then(|| fs::File::open(path))?.ok()?,
        Vec::new(),
    );
    file.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// A file, as a shape sees it.
fn view(path: &Path) -> Value {
    let text = read_text(path);
    let parsed = text
        .as_deref()
        .and_then(|text| match path.extension()?.to_str()? {
            "json" => serde_json::from_str(text).ok(),
            "yaml" => serde_yaml::from_str(text).ok(),
            "toml" => toml::from_str(text).ok(),
            "md" => Some(sections(text)),
            _ => None,
        });
    let link = path.is_symlink().then(|| {
        path.canonicalize()
            .unwrap_or_default()
            .display()
            .to_string()
    });
    json!(File {
        text,
        data: parsed,
        link
    })
}

/// The text under each heading of a Markdown page.
fn sections(text: &str) -> Value {
    let (mut sections, mut heading) = (BTreeMap::<&str, String>::new(), "");
    for line in text.lines() {
        match line.starts_with('#') {
            true => heading = line.trim_start_matches('#').trim(),
            false => sections.entry(heading).or_default().extend([line, "\n"]),
        }
        sections.entry(heading).or_default();
    }
    json!(sections)
}

/// All that a folder held.
pub(super) struct Snapshot {
    folder: PathBuf,
    files: BTreeMap<PathBuf, (Option<PathBuf>, Option<String>)>,
}

impl Snapshot {
    pub(super) fn of(folder: PathBuf) -> Self {
        let files =
            walk(&folder).map(|path| (path.clone(), (fs::read_link(&path).ok(), read_text(&path))));
        Self {
            files: files.collect(),
            folder,
        }
    }

    fn changes(&self) -> Option<Mismatch> {
        let now = Self::of(self.folder.clone()).files;
        let mut paths = iter::chain(self.files.keys(), now.keys());
        let changed = paths.find(|path| self.files.get(*path) != now.get(*path))?;
        Some(Mismatch::new(
            format!("{} as it was", self.folder.display()),
            format!("a change to {}", changed.display()),
        ))
    }
}
