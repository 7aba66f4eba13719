//! What the words of one command start: through wrappers such as `env`, and through interpreters.

/// Each comes before a command without being its program.
const KEYWORDS: [&str; 9] = [
    "!", "{", "if", "then", "elif", "else", "while", "until", "do",
];

/// Each runs the command that follows its own options.
const WRAPPERS: [&str; 12] = [
    "env", "exec", "command", "nohup", "time", "timeout", "nice", "setsid", "stdbuf", "sudo",
    "xargs", "busybox",
];

const SHELLS: [&str; 11] = [
    "sh", "bash", "dash", "ash", "zsh", "ksh", "mksh", "fish", "csh", "tcsh", "su",
];

/// Each reads a script that is named among its arguments.
const INTERPRETERS: [&str; 15] = [
    ".", "source", "python", "pypy", "node", "deno", "bun", "tsx", "npx", "uv", "ruby", "perl",
    "php", "pwsh", "Rscript",
];

pub(super) struct Invocation<'a> {
    pub(super) program: &'a str,
    pub(super) arguments: &'a [String],
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The `NAME` of `NAME=value`.
pub(super) fn assigned_name(word: &str) -> Option<&str> {
    let (name, _) = word.split_once('=')?;
    is_identifier(name).then_some(name)
}

/// The words from the first one that a shell takes for a program.
pub(super) fn from_program(words: &[String]) -> &[String] {
    let is_prefix =
        |word: &&String| assigned_name(word).is_some() || KEYWORDS.contains(&word.as_str());
    &words[words.iter().take_while(is_prefix).count()..]
}

/// `python` for `/usr/bin/python3.12`.
fn plain_name(program: &str) -> &str {
    let name = program.rsplit('/').next().unwrap_or(program);
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if unversioned.is_empty() {
        name
    } else {
        unversioned
    }
}

impl<'a> Invocation<'a> {
    pub(super) fn of(words: &'a [String]) -> Option<Self> {
        let (mut program, mut arguments) = from_program(words).split_first()?;
        while WRAPPERS.contains(&plain_name(program)) {
            let is_wrappers_own = |word: &&String| {
                word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                    || assigned_name(word).is_some()
            };
            let own = arguments.iter().take_while(is_wrappers_own).count();
            (program, arguments) = arguments[own..].split_first()?;
        }
        Some(Self { program, arguments })
    }

    /// The argument that is itself a shell script, as in `bash -ec SCRIPT` and `uv run sh -c SCRIPT`.
    pub(super) fn inline_script(&self) -> Option<&'a String> {
        let is_shell = |word: &str| SHELLS.contains(&plain_name(word));
        let arguments = match plain_name(self.program) {
            "eval" => return self.arguments.first(),
            "flock" => self.arguments.get(1..)?,
            name if is_shell(name) => self.arguments,
            _ => &self.arguments[self.arguments.iter().position(|word| is_shell(word))? + 1..],
        };
        let is_command_option = |word: &String| {
            word == "--command"
                || (word.starts_with('-') && !word.starts_with("--") && word.contains('c'))
        };
        let (before, rest) = arguments.split_at(arguments.iter().position(is_command_option)?);
        // In `sh run.sh -c x`, the option is the script's.
        let follows_a_file = before.iter().any(|word| word.contains(['/', '.']));
        rest.iter()
            .find(|word| !word.starts_with('-'))
            .filter(|_| !follows_a_file)
    }

    /// The file that an interpreter is given to run, as in `python3 -u run.py`.
    pub(super) fn script_file(&self) -> Option<&'a String> {
        let name = plain_name(self.program);
        let is_operand = |word: &&String| !word.starts_with('-') && *word != "run";
        let operand = self.arguments.iter().find(is_operand);
        operand.filter(|_| SHELLS.contains(&name) || INTERPRETERS.contains(&name))
    }
}
