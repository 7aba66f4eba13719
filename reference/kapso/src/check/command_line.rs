//! What the command of a hook or a server will do with the harness's files when a host runs it.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::invocation::{Invocation, assigned_name};
use crate::credential::holds_credential;
use crate::letter_case;
use crate::plugin_root::{PLUGIN_ROOT, missing_path};
use crate::rule::Rule;
use crate::shell::{self, SimpleCommand};

/// Linux starts no program with a longer argument. A hook's whole command is one argument of a shell.
pub(super) const MAX_ARGUMENT_BYTES: usize = 128 << 10;

/// How deep `sh -c` is followed.
const MAX_DEPTH: usize = 8;

/// Ways to write the directory that the command is run from.
const SESSION_DIRECTORY: [&str; 5] = [
    "./",
    "$PWD/",
    "${PWD}/",
    "$CLAUDE_PROJECT_DIR/",
    "${CLAUDE_PROJECT_DIR}/",
];

/// A variable for a plugin's directory, as other hosts and other shells spell it.
static ROOT_VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    let name = "(?i-u:[a-z_]*plugin_?root|(?:claude_|codex_)?plugin_(?:dir|data)|extensionPath)";
    let pattern = format!(r"(?:\$env:|\$[{{(]?|\{{\{{? ?|%)({name})(?-u:\b)");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// A rule that a command breaks, and the rest of a sentence that has the command as its subject.
pub(super) type Problem = (Rule, String);

pub(super) struct CommandLine<'a> {
    root: &'a Path,
    /// The folder of the file that holds the command, relative to the root.
    folder: &'a str,
    /// Whether a relative path is still read from the session's directory.
    is_in_session_directory: bool,
    /// Whether the command itself has run `chmod`.
    has_changed_modes: bool,
    /// The variables that the command itself has set.
    assigned: Vec<String>,
    problems: Vec<Problem>,
}

impl<'a> CommandLine<'a> {
    pub(super) fn new(root: &'a Path, folder: &'a str, is_in_session_directory: bool) -> Self {
        Self {
            root,
            folder,
            is_in_session_directory,
            has_changed_modes: false,
            assigned: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// The first problem of each kind. With `is_shell`, a shell expands the words.
    pub(super) fn check(mut self, commands: &[SimpleCommand], is_shell: bool) -> Vec<Problem> {
        for command in commands {
            self.command(command, usize::from(is_shell));
        }
        self.problems
    }

    fn report(&mut self, rule: Rule, problem: String) {
        if self.problems.iter().all(|(reported, _)| *reported != rule) {
            self.problems.push((rule, problem));
        }
    }

    /// `shells` is the number of shells that read the command before it runs.
    fn command(&mut self, command: &SimpleCommand, shells: usize) {
        let invocation = Invocation::of(&command.words);
        let script = invocation.as_ref().and_then(Invocation::inline_script);
        let inner = (script.filter(|_| shells < MAX_DEPTH)).and_then(|script| shell::split(script));
        let words = command.words.iter().chain(&command.redirections);
        for word in words.filter(|word| inner.is_none() || Some(*word) != script) {
            self.word(word, shells > 0);
        }
        match (inner, invocation) {
            (Some(inner), _) => inner
                .iter()
                .for_each(|command| self.command(command, shells + 1)),
            (None, Some(invocation)) => self.invocation(&invocation),
            (None, None) => {}
        }
    }

    fn word(&mut self, word: &str, is_shell: bool) {
        if let Some(path) = missing_path(word, self.root, is_shell) {
            let hint = letter_case::hint(self.root, path);
            let problem = format!("names {PLUGIN_ROOT}{path}, which does not exist{hint}");
            self.report(Rule::PluginRoot, problem);
        }
        if let Some(name) =
            unexpanded_root(word).filter(|name| !self.assigned.iter().any(|set| set == name))
        {
            let problem = format!(
                "names the variable {name} in a way that is never expanded, so the path will be wrong; \
                 write exactly {PLUGIN_ROOT}"
            );
            self.report(Rule::Unexpanded, problem);
        }
        if holds_credential(word) {
            let problem = "holds what looks like a credential; pass it in an environment variable";
            self.report(Rule::CredentialInCommand, problem.into());
        }
        self.assigned.extend(assigned_name(word).map(String::from));
    }

    fn invocation(&mut self, invocation: &Invocation<'_>) {
        let Invocation { program, arguments } = *invocation;
        if let Some(path) = program.strip_prefix(PLUGIN_ROOT) {
            self.own_program(path.trim_start_matches('/'));
        }
        // As in `make -C ${PLUGIN_ROOT} x` and `uv run --directory ${PLUGIN_ROOT} x`.
        let names_own_folder = arguments.iter().any(|word| {
            word.split_once(PLUGIN_ROOT)
                .is_some_and(|(_, path)| self.root.join(path.trim_start_matches('/')).is_dir())
        });
        if self.is_in_session_directory && !names_own_folder {
            // A name such as README.md may well be the session's own file, unless it is run.
            let data = arguments
                .iter()
                .filter(|word| from_session_directory(word).contains('/'));
            let paths = data.chain(invocation.script_file()).map(String::as_str);
            let program = program.contains('/').then_some(program);
            paths
                .chain(program)
                .for_each(|path| self.relative_path(path));
        }
        self.is_in_session_directory &= !matches!(program, "cd" | "pushd");
        self.has_changed_modes |= program == "chmod";
    }

    /// A file of the harness that is run with no interpreter before it.
    fn own_program(&mut self, path: &str) {
        let file = self.root.join(path);
        let Ok(metadata) = file.metadata() else {
            return;
        };
        let why = if !metadata.is_file() {
            "is not a file"
        } else if metadata.permissions().mode() & 0o111 == 0 && !self.has_changed_modes {
            "has no execute bit, so it will fail with \"Permission denied\"; run `chmod +x` on it"
        } else if has_crlf_shebang(&file) {
            "has a CR at the end of its `#!` line, so its interpreter will not be found; save it with LF line ends"
        } else {
            return;
        };
        self.report(Rule::NotExecutable, format!("runs {path}, which {why}"));
    }

    fn relative_path(&mut self, word: &str) {
        let path = from_session_directory(word);
        let candidates = [PathBuf::from(path), Path::new(self.folder).join(path)];
        let is_own = |file: &&PathBuf| {
            file.is_relative() && !file.starts_with("..") && self.root.join(file).is_file()
        };
        let is_in_own_folder = !self.folder.is_empty() && candidates[0].starts_with(self.folder);
        if let Some(file) =
            (candidates.iter().find(is_own)).or(is_in_own_folder.then_some(&candidates[0]))
        {
            let problem = format!(
                "runs from the session's directory, where `{word}` is not the harness's file; write {PLUGIN_ROOT}/{}",
                file.display()
            );
            self.report(Rule::RelativePath, problem);
        }
    }
}

/// The name of a variable in `word` that is meant as the harness directory, and that nothing sets.
pub(super) fn unexpanded_root(word: &str) -> Option<&str> {
    // As in `${CLAUDE_PLUGIN_ROOT:-${PLUGIN_ROOT}}`.
    let has_right_default = |rest: &str| {
        let default = rest.strip_prefix(":-").unwrap_or_default();
        [PLUGIN_ROOT, "$KAPSO_HARNESS_ROOT", "${KAPSO_HARNESS_ROOT"]
            .iter()
            .any(|root| default.starts_with(root))
    };
    ROOT_VARIABLE.captures_iter(word).find_map(|found| {
        let (whole, name) = (found.get(0)?, found.get(1)?);
        let is_right = word[whole.start()..].starts_with(PLUGIN_ROOT)
            || has_right_default(&word[whole.end()..]);
        (!is_right).then_some(name.as_str())
    })
}

fn from_session_directory(word: &str) -> &str {
    let strip = |prefix| word.strip_prefix(prefix);
    SESSION_DIRECTORY.iter().find_map(strip).unwrap_or(word)
}

fn has_crlf_shebang(file: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(file).and_then(|file| file.take(256).read_to_end(&mut start));
    let line = start.split(|byte| *byte == b'\n').next();
    read.is_ok() && line.is_some_and(|line| line.starts_with(b"#!") && line.ends_with(b"\r"))
}
