//! "Files": `${PLUGIN_ROOT}`, the harness directory inside a command.

use std::path::Path;

pub(crate) const PLUGIN_ROOT: &str = "${PLUGIN_ROOT}";

/// The first path under the root that `word` names and the harness lacks.
pub(crate) fn missing_path<'w>(word: &'w str, root: &Path) -> Option<&'w str> {
    let mut paths = word.split(PLUGIN_ROOT).skip(1).peekable();
    std::iter::from_fn(|| {
        let path = paths.next()?;
        // As in `PYTHONPATH=${PLUGIN_ROOT}/a:${PLUGIN_ROOT}/b`.
        Some(
            paths
                .peek()
                .map_or(path, |_| path.trim_end_matches([':', ','])),
        )
    })
    .find(|path| !Path::new(&format!("{}{path}", root.display())).exists())
}

/// Expands the root in one argument.
pub(crate) fn expand(word: &str, root: &Path) -> String {
    word.replace(PLUGIN_ROOT, &root.to_string_lossy())
}

/// Expands the root in a shell command, quoted for the place where it stands.
pub(crate) fn expand_in_shell(command: &str, root: &Path) -> String {
    let root = root.to_string_lossy();
    let quoted = quote(&root);
    let (mut expanded, mut open, mut escaped) = (String::new(), None, false);
    for (index, part) in command.split(PLUGIN_ROOT).enumerate() {
        match open {
            _ if index == 0 => {}
            Some(mark) if quoted != root => expanded += &format!("{mark}{quoted}{mark}"),
            _ => expanded += &quoted,
        }
        for c in part.chars() {
            match (c, open) {
                _ if escaped => escaped = false,
                ('\\', None | Some('"')) => escaped = true,
                ('"' | '\'', None) => open = Some(c),
                (_, Some(mark)) if c == mark => open = None,
                _ => {}
            }
        }
        expanded += part;
    }
    expanded
}

/// `word` as one word of a shell command.
pub(crate) fn quote(word: &str) -> String {
    // Only a NUL cannot be quoted, and no command line can hold one.
    shlex::try_quote(word).map_or_else(|_| "''".into(), String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_stays_one_word_in_any_quotes() {
        for root in ["/a b", "/it's", "/say \"$x\"", "/plain", "/é\\"] {
            for command in [
                "r ${PLUGIN_ROOT}/x",
                "r \"${PLUGIN_ROOT}/x\"",
                "r '${PLUGIN_ROOT}'/x",
            ] {
                let words = shlex::split(&expand_in_shell(command, Path::new(root)));
                assert_eq!(words.unwrap(), ["r", &format!("{root}/x")], "{command}");
            }
        }
    }
}
