//! "Files": `${PLUGIN_ROOT}`, the harness directory inside a command.

use std::path::Path;

pub(crate) const PLUGIN_ROOT: &str = "${PLUGIN_ROOT}";

/// Where a path may end in a list, as in `${PLUGIN_ROOT}/bin:$PATH`.
const SEPARATORS: &str = ":,";

/// Where a path may also end inside other text, such as the code that `python3 -c` is given.
const DELIMITERS: &str = ":, \t\n'\"`;&|<>)]}";

/// What makes a shell work out the rest of a path when it runs.
const EXPANSIONS: [char; 5] = ['$', '*', '?', '[', '{'];

/// No file system has a longer path.
const MAX_PATH_BYTES: usize = 4096;

/// The first path under the root that `word` names and the harness lacks.
pub(crate) fn missing_path<'w>(word: &'w str, root: &Path, is_shell: bool) -> Option<&'w str> {
    let mut parts = word.split(PLUGIN_ROOT);
    let mut before = parts.next()?;
    let is_in_text = before.contains([' ', '\n', '\'', '"', '(']);
    let enders = if is_in_text { DELIMITERS } else { SEPARATORS };
    parts.find_map(|after| {
        let quote = before.chars().last().filter(|c| "'\"`".contains(*c));
        before = after;
        // The brace closes a default, as in `${OTHER:-${PLUGIN_ROOT}}/x`.
        let text = after.trim_start_matches('}');
        let text = quote
            .and_then(|quote| text.split(quote).next())
            .unwrap_or(text);
        let ends = text
            .match_indices(|c| enders.contains(c))
            .map(|(end, _)| end);
        let mut paths = ends
            .take_while(|end| *end < MAX_PATH_BYTES)
            .map(|end| &text[..end])
            .chain([text]);
        let shortest = paths.clone().next();
        let is_found =
            paths.any(|path| exists(root, path) || (is_shell && fixed_folder_exists(root, path)));
        shortest.filter(|_| !is_found)
    })
}

/// Whether Kapso itself finds each path in `word`. It takes all that follows the root for the path.
pub(crate) fn is_found_by_kapso(word: &str, root: &Path) -> bool {
    let mut paths = word.split(PLUGIN_ROOT).skip(1);
    paths.all(|path| exists(root, path.trim_end_matches(|c| SEPARATORS.contains(c))))
}

fn exists(root: &Path, path: &str) -> bool {
    Path::new(&format!("{}{path}", root.display())).exists()
}

/// Of a path such as `/hooks/$NAME.sh`, only the folder can be looked for.
fn fixed_folder_exists(root: &Path, path: &str) -> bool {
    let folder = path
        .split_once(EXPANSIONS)
        .and_then(|(fixed, _)| fixed.rsplit_once('/'));
    folder.is_some_and(|(folder, _)| exists(root, folder))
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
