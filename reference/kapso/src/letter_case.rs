//! Files whose names are right but for the case of their letters.

use std::path::{Path, PathBuf};

/// The end of a message about `path`, which is missing from `root`. Empty unless its case is the cause.
pub(crate) fn hint(root: &Path, path: &str) -> String {
    let found = find_in_any_case(root, path)
        .filter(|found| found != Path::new(path.trim_start_matches('/')));
    found.map_or_else(String::new, |found| {
        format!(
            "; there is {}, but the case of the letters must match",
            found.display()
        )
    })
}

/// The path under `root` that is `path` in any case.
pub fn find_in_any_case(root: &Path, path: &str) -> Option<PathBuf> {
    let mut parts = path.split('/').filter(|part| !part.is_empty());
    parts.try_fold(PathBuf::new(), |found, part| {
        let entries = root.join(&found).read_dir().ok()?.flatten();
        let mut names = entries.map(|entry| entry.file_name());
        Some(found.join(names.find(|name| name.eq_ignore_ascii_case(part))?))
    })
}
