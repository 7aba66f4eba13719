//! Writing a package to the disk.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::scenario::{Extra, Package, fill};

/// Writes the package into the folder `holder`, and returns its path.
pub(super) fn write(package: &Package, holder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(holder)?;
    for (path, text) in package.sources() {
        // An entry path may point far away on purpose. Nothing is written there.
        if let Some(path) = package.place(holder, &path) {
            make_room(holder, &path)?;
            fs::write(path, package.encode(fill(&text, holder)))?;
        }
    }
    for (path, extra) in &package.files {
        let Some(path) = package.place(holder, path) else {
            continue;
        };
        match extra {
            Some(Extra::Text(_)) => {}
            None => make_room(holder, &path)?,
            Some(Extra::Link { link }) => {
                make_room(holder, &path)?;
                symlink(fill(link, holder), path)?;
            }
            Some(Extra::Moved { moved_to }) => {
                if let Some(target) = package.place(holder, moved_to) {
                    make_room(holder, &target)?;
                    fs::rename(&path, &target)?;
                    symlink(relative(&path, &target), path)?;
                }
            }
        }
    }
    Ok(holder.join(package.name()))
}

/// Leaves `holder` empty, whatever the runtime has left there.
pub(super) fn clear(holder: &Path) -> io::Result<()> {
    remove(holder).and_then(|()| fs::create_dir_all(holder))
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Makes the folders above `path`, and removes what is at it.
fn make_room(holder: &Path, path: &Path) -> io::Result<()> {
    let above = path.ancestors().skip(1);
    let mut above = above.take_while(|folder| *folder != holder);
    if above.any(Path::is_symlink) {
        let why = "a file of the package would be written through a link";
        return Err(io::Error::other(why));
    }
    fs::create_dir_all(path.parent().unwrap_or(holder))?;
    remove(path)
}

/// The way from the link at `from` to `to`. A loader may refuse any absolute link.
fn relative(from: &Path, to: &Path) -> PathBuf {
    let ways = from.ancestors().skip(1).enumerate();
    let mut ways = ways.filter_map(|(up, folder)| Some((up, to.strip_prefix(folder).ok()?)));
    ways.next().map_or(to.to_owned(), |(up, down)| {
        Path::new(&"../".repeat(up)).join(down)
    })
}
