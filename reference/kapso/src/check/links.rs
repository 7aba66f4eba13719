//! Links that lead nowhere or never end. Staging copies a listed skill with its links followed.

use std::collections::BTreeSet;
use std::path::Path;

use walkdir::WalkDir;

use super::folder::Folder;
use crate::hash::Entry;
use crate::rule::Rule;

/// A few links to folders of links can stand for billions of files.
const MAX_SKILL_ENTRIES: usize = 100_000;

pub(super) fn check(folder: &mut Folder<'_>, entries: &[Entry], skills: &BTreeSet<String>) {
    let links = || entries.iter().filter(|entry| entry.is_link);
    if links().next().is_none() {
        return;
    }
    for skill in skills {
        check_skill(folder, &Path::new("skills").join(skill));
    }
    let reported: BTreeSet<String> = folder
        .findings
        .iter()
        .filter_map(|finding| finding.file.clone())
        .collect();
    for link in links().filter(|link| !reported.contains(&*link.path.to_string_lossy())) {
        let (file, path) = (link.path.to_string_lossy(), folder.root.join(&link.path));
        let home = path.parent().and_then(|parent| parent.canonicalize().ok());
        let message = match path.canonicalize() {
            Err(cause) => format!("the link leads nowhere: {cause}"),
            Ok(target) if home.is_some_and(|home| home.starts_with(&target)) => {
                "the link leads to a folder that holds it".to_owned()
            }
            Ok(_) => continue,
        };
        folder.add(&file, Rule::BrokenLink, None, &message);
    }
}

fn check_skill(folder: &mut Folder<'_>, skill: &Path) {
    let (root, path) = (folder.root, folder.root.join(skill));
    let mut walk = WalkDir::new(path).follow_links(true).into_iter();
    let mut errors = walk
        .by_ref()
        .take(MAX_SKILL_ENTRIES)
        .filter_map(Result::err);
    if let Some(error) = errors.find(|error| error.loop_ancestor().is_some()) {
        let link = error
            .path()
            .and_then(|path| path.strip_prefix(root).ok())
            .unwrap_or(skill);
        let message = "the link leads to a folder that holds it, so the skill cannot be copied";
        folder.add(&link.to_string_lossy(), Rule::LinkLoop, None, message);
    } else if walk.next().is_some() {
        let message = format!("with its links followed, it has over {MAX_SKILL_ENTRIES} files");
        folder.add(&skill.to_string_lossy(), Rule::TooLarge, None, &message);
    }
}
