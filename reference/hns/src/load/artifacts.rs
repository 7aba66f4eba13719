//! Finding each logical artifact in either physical form (HNS §4).

use std::path::Path;

use super::files::Reader;
use super::manifest::Manifest;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::span::Span;
use crate::syntax::Tree;

const ENTRY: &[&str] = &["eval", "infer"];

pub(super) struct Artifacts {
    pub(super) manifest: Manifest,
    /// Absent only along with a finding.
    pub(super) contract: Option<Tree>,
    pub(super) mind: Option<Tree>,
    pub(super) functions: Vec<Tree>,
    pub(super) entry: Tree,
}

/// The artifacts, if there are enough of them to go on checking.
pub(super) fn read(reader: &mut Reader<'_>) -> Option<Artifacts> {
    // `.` and `..` have the name of what they stand for.
    let named = reader.root.file_name();
    let named = named.map_or_else(|| reader.root.canonicalize().ok(), |name| Some(name.into()));
    let name = named.unwrap_or_default().to_string_lossy().into_owned();
    if !name.ends_with(".hns") {
        let message = match name.rsplit_once('.') {
            Some((stem, suffix)) if suffix.eq_ignore_ascii_case("hns") => {
                format!(
                    "a package's name ends in `.hns`, in lower case; rename {name} to {stem}.hns"
                )
            }
            _ => "a package's name ends in `.hns`".to_owned(),
        };
        reader.findings.report(Rule::Suffix, None, message);
    }
    match reader.root.is_dir() {
        true => from_folder(reader),
        false => from_file(reader.parse(None)?, reader.findings),
    }
}

fn from_file(mut trees: Vec<Tree>, findings: &mut Findings) -> Option<Artifacts> {
    let mut take = |roots: &[&str]| -> Vec<Tree> {
        let is_taken = |tree: &mut Tree| tree.head().is_some_and(|head| roots.contains(&head));
        trees.extract_if(.., is_taken).collect()
    };
    let [manifests, contracts, minds, functions, entries] =
        [&["manifest"], &["contract"], &["mind"], &["fn"], ENTRY].map(&mut take);
    for other in &trees {
        match other.head() {
            Some(head) => {
                let message = format!(
                    "`{head}` is no artifact; there are manifest, contract, mind, fn, eval and infer"
                );
                findings.report(Rule::KnownArtifact, &other.span, message)
            }
            None => not_a_list(other, findings),
        };
    }
    let mut single = |trees: Vec<Tree>, rule, name: &str| {
        if let Some(second) = trees.get(1) {
            findings.report(rule, &second.span, format!("this is a second {name}"));
        } else if trees.is_empty() && rule != Rule::OneMind {
            findings.report(rule, &Span::start_of(None), format!("there is no {name}"));
        }
        trees.into_iter().next()
    };
    let manifest = single(manifests, Rule::OneManifest, "manifest");
    let contract = single(contracts, Rule::OneContract, "Contract");
    let mind = single(minds, Rule::OneMind, "Default Mind");
    let name = "Entry Program, `(eval …)` or `(infer …)`";
    let entry = single(entries, Rule::OneEntry, name);
    Some(Artifacts {
        manifest: Manifest::read(&manifest?, findings),
        contract,
        mind,
        functions,
        entry: entry?,
    })
}

fn not_a_list(tree: &Tree, findings: &mut Findings) -> bool {
    let message = "an artifact is a list that starts with its kind";
    findings.report(Rule::TopLevelLists, &tree.span, message)
}

fn from_folder(reader: &mut Reader<'_>) -> Option<Artifacts> {
    reader.warn_of_letter_case(&["manifest.yao", "contract.yao", "mind.yao", "functions"]);
    let tree = only_artifact(reader, "manifest.yao", &["manifest"]);
    let contract = only_artifact(reader, "contract.yao", &["contract"]);
    let mind = reader
        .has("mind.yao")
        .then(|| only_artifact(reader, "mind.yao", &["mind"]));
    let files = match reader.has("functions") {
        true => reader.yao_files("functions"),
        false => Some(Vec::new()),
    };
    let read_function = |file: &String| only_artifact(reader, file, &["fn"]);
    let functions = Vec::from_iter(files.iter().flatten().map(read_function));

    let tree = tree?;
    let mut manifest = Manifest::read(&tree, reader.findings);
    let path = entry_path(&manifest, &tree.span, reader.findings)?;
    let entry = only_artifact(reader, &path, ENTRY)?;
    manifest.logical_entry = Path::new(&path).file_stem()?.to_string_lossy().into_owned();
    // Without one of its functions, a program's findings would mislead.
    let functions = files.and(functions.into_iter().collect())?;
    Some(Artifacts {
        manifest,
        contract,
        mind: mind.flatten(),
        functions,
        entry,
    })
}

/// §6.5. A path that would leave the package on Windows is refused everywhere.
fn entry_path(manifest: &Manifest, at: &Span, findings: &mut Findings) -> Option<String> {
    let Some((path, span)) = &manifest.entry else {
        let usual = "programs/main.yao";
        let message =
            format!("a folder's manifest names its Entry Program, as in `(entry \"{usual}\")`");
        return (!findings.report(Rule::EntryIsNamed, at, message)).then(|| usual.to_owned());
    };
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    let has_parent = path.split(['/', '\\']).any(|part| part == "..");
    let mut breaks = |rule, how: &str| findings.report(rule, span, format!("the entry path {how}"));
    let is_refused = (is_absolute
        && breaks(Rule::EntryIsRelative, "must be relative to the package"))
        || (has_parent && breaks(Rule::EntryHasNoParent, "may not hold `..`"));
    (!is_refused).then(|| path.clone())
}

fn only_artifact(reader: &mut Reader<'_>, file: &str, roots: &[&str]) -> Option<Tree> {
    let mut trees = reader.parse(Some(file))?.into_iter();
    let (findings, wanted) = (&mut *reader.findings, roots.join(" …)` or `("));
    let Some(tree) = trees.next() else {
        let start = Span::start_of(Some(file.into()));
        let message = format!("{file} must hold `({wanted} …)`, and is empty");
        findings.report(Rule::OnePerFile, &start, message);
        return None;
    };
    if let Some(second) = trees.next() {
        let message = format!("{file} may hold only one artifact");
        findings.report(Rule::OnePerFile, &second.span, message);
    }
    let is_refused = match tree.head() {
        None => not_a_list(&tree, findings),
        Some(head) if roots.contains(&head) => false,
        Some(head) => findings.report(
            Rule::RootMatchesRole,
            &tree.span,
            format!("{file} must hold `({wanted} …)`, not `({head} …)`"),
        ),
    };
    (!is_refused).then_some(tree)
}
