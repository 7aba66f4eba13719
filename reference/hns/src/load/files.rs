//! Reading a package's files, within its boundary and its size (HNS §15).

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::compiler::Compiler;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::span::Span;
use crate::syntax::{self, Tree};

pub(super) struct Reader<'a> {
    compiler: &'a Compiler,
    pub(super) root: &'a Path,
    pub(super) findings: &'a mut Findings,
    /// The text that the spans point into, by file. A single-file package has one, with no name.
    pub(super) sources: BTreeMap<Option<String>, Arc<str>>,
    /// What is left of the limit on source bytes, or nothing once that is reported.
    room: Option<usize>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(compiler: &'a Compiler, root: &'a Path, findings: &'a mut Findings) -> Self {
        Self {
            compiler,
            root,
            findings,
            sources: BTreeMap::new(),
            room: Some(compiler.limits.source_bytes),
        }
    }

    /// Whether anything is at `file`, be it a link to nowhere.
    pub(super) fn has(&self, file: &str) -> bool {
        self.root.join(file).symlink_metadata().is_ok()
    }

    /// Warns of each file at the root that is one of `names` in another case.
    pub(super) fn warn_of_letter_case(&mut self, names: &[&str]) {
        let entries = fs::read_dir(self.root).into_iter().flatten().flatten();
        let found = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        for file in &BTreeSet::from_iter(found) {
            let is_meant = |name: &&str| name != file && name.eq_ignore_ascii_case(file);
            if let Some(name) = names.iter().copied().find(is_meant) {
                self.misnamed(file, name);
            }
        }
    }

    fn misnamed(&mut self, file: &str, right: &str) {
        let message =
            format!("{file} is ignored wherever the case of a name matters; rename it to {right}");
        self.findings.report(Rule::IgnoredFile, None, message);
    }

    /// The top-level forms of a file of the folder, or with `None`, of the single file.
    /// Nothing if it cannot be read or parsed.
    pub(super) fn parse(&mut self, file: Option<&str>) -> Option<Vec<Tree>> {
        let room = self.room?;
        let path = file.map_or(Some(self.root.to_owned()), |file| self.resolve(file))?;
        let bytes = self.or_report(file, read_at_most(&path, room + 1))?;
        self.room = room.checked_sub(bytes.len());
        if self.room.is_none() {
            let most = self.compiler.limits.source_bytes;
            let message = format!("the package is larger than {most} bytes");
            self.findings.report(Rule::SourceBytes, None, message);
            return None;
        }

        let mut own = Findings::waiving(self.findings.waived);
        let mut start = Span::start_of(file.map(Into::into));
        let text = String::from_utf8_lossy(&bytes);
        let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
        let text = self.compiler.misread(text);
        if let Err(cause) = str::from_utf8(&bytes) {
            let valid = String::from_utf8_lossy(&bytes[..cause.valid_up_to()]);
            start.line += valid.matches('\n').count();
            start.column += valid.chars().rev().take_while(|c| *c != '\n').count();
            let message = "this is not UTF-8; save the file as UTF-8";
            if self.findings.report(Rule::Utf8, &start, message) {
                return None;
            }
        }
        let nesting = self.compiler.limits.syntax_nesting;
        let trees = syntax::parse(&text, start.file, nesting, &mut own);
        self.sources.insert(file.map(str::to_owned), text.into());
        let parses = !own.any_failure();
        self.findings.append(own);
        parses.then(|| self.compiler.misparse(trees))
    }

    /// The `*.yao` files of a folder of the package.
    pub(super) fn yao_files(&mut self, folder: &str) -> Option<Vec<String>> {
        let path = self.resolve(folder)?;
        if !path.is_dir() {
            return Some(Vec::new());
        }
        let entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = self.or_report(Some(folder), entries)?;
        let files = entries.iter().filter(|entry| !entry.path().is_dir());
        let names = files.map(|entry| entry.file_name().to_string_lossy().into_owned());
        // As in a shell, `*` leaves out hidden files, such as those that macOS and editors leave.
        let names = names.filter(|name| !name.starts_with('.'));
        let mut files: Vec<String> = names.map(|name| format!("{folder}/{name}")).collect();
        files.sort();
        for file in files.extract_if(.., |file| !file.ends_with(".yao")) {
            if let Some((stem, suffix)) = file.rsplit_once('.')
                && suffix.eq_ignore_ascii_case("yao")
            {
                self.misnamed(&file, &format!("{stem}.yao"));
            }
        }
        Some(files)
    }

    fn resolve(&mut self, file: &str) -> Option<PathBuf> {
        let root = self.or_report(None, self.root.canonicalize())?;
        let path = self.or_report(Some(file), root.join(file).canonicalize())?;
        let message = format!("{file} leads outside the package");
        let escapes =
            !path.starts_with(root) && self.findings.report(Rule::StaysInside, None, message);
        (!escapes).then_some(path)
    }

    fn or_report<T>(&mut self, file: Option<&str>, result: io::Result<T>) -> Option<T> {
        let report = |cause| {
            let message = format!("cannot read {}: {cause}", file.unwrap_or("the package"));
            self.findings.report(Rule::Readable, None, message);
        };
        result.map_err(report).ok()
    }
}

fn read_at_most(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    // Opening a named pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(most as u64)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
