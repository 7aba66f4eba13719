//! The checker of `.hns` packages.

use std::path::Path;

use harnesscheck_hns::Compiler;

use crate::check::checker::{Checked, Checker, ensure_exists};
use crate::check::options::Options;

pub(super) const CHECKER: Checker = Checker {
    artifacts: "an .hns file or folder",
    recognises,
    check,
};

/// The loader says what is wrong with a name in another case.
fn recognises(path: &Path) -> bool {
    let has_suffix = path
        .extension()
        .is_some_and(|suffix| suffix.eq_ignore_ascii_case("hns"));
    let mut entries = path.read_dir().into_iter().flatten().flatten();
    has_suffix || entries.any(|entry| entry.file_name().eq_ignore_ascii_case("manifest.yao"))
}

fn check(path: &Path, _: &Options) -> anyhow::Result<Option<Checked>> {
    if !recognises(path) {
        return Ok(None);
    }
    ensure_exists(path)?;
    let loaded = Compiler::default().load(path);
    let package = loaded.package.as_ref();
    Ok(Some(Checked {
        identity: package.map(|package| package.hash.clone()),
        description: package.map(|package| format!("{} {}", package.id, package.version)),
        ..Checked::new("hns", loaded.findings)
    }))
}
