//! Splitting a command line as a POSIX shell does, far enough to tell which programs it runs.

use std::iter::Peekable;
use std::mem::take;
use std::str::Chars;

/// How deep `$(…)` is followed.
const MAX_DEPTH: usize = 16;

/// One program with its arguments. Quotes are removed, and nothing is expanded.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct SimpleCommand {
    pub(crate) words: Vec<String>,
    /// What follows each `<` or `>`.
    pub(crate) redirections: Vec<String>,
}

impl SimpleCommand {
    pub(crate) fn of(words: Vec<String>) -> Self {
        Self {
            words,
            redirections: Vec::new(),
        }
    }
}

/// Every simple command of `script`, those inside `$(…)` included. Nothing if a quote is never closed.
pub(crate) fn split(script: &str) -> Option<Vec<SimpleCommand>> {
    let mut lexer = Lexer {
        chars: script.chars().peekable(),
        commands: Vec::new(),
        depth: 0,
    };
    lexer.list(None)?;
    Some(lexer.commands)
}

struct Lexer<'a> {
    chars: Peekable<Chars<'a>>,
    commands: Vec<SimpleCommand>,
    depth: usize,
}

impl Lexer<'_> {
    /// Reads commands up to `closer`, or to the end.
    fn list(&mut self, closer: Option<char>) -> Option<()> {
        let (mut command, mut is_redirection) = (SimpleCommand::default(), false);
        while let Some(&next) = self.chars.peek() {
            if !ends_word(next, closer) && next != '#' {
                let word = self.word(closer)?;
                let is_descriptor =
                    word.parse::<u8>().is_ok() && matches!(self.chars.peek(), Some('<' | '>'));
                if take(&mut is_redirection) {
                    command.redirections.push(word);
                } else if !is_descriptor {
                    command.words.push(word);
                }
                continue;
            }
            self.chars.next();
            match next {
                _ if Some(next) == closer => break,
                ' ' | '\t' => {}
                '#' => while self.chars.next_if(|c| *c != '\n').is_some() {},
                '<' | '>' => is_redirection = true,
                // As in `2>&1` and `>|`.
                '&' | '|' if is_redirection => {}
                _ => {
                    is_redirection = false;
                    self.finish(take(&mut command));
                }
            }
        }
        self.finish(command);
        Some(())
    }

    fn finish(&mut self, command: SimpleCommand) {
        if command != SimpleCommand::default() {
            self.commands.push(command);
        }
    }

    fn word(&mut self, closer: Option<char>) -> Option<String> {
        let (mut word, mut is_quoted) = (String::new(), false);
        while let Some(next) = self.chars.next_if(|c| is_quoted || !ends_word(*c, closer)) {
            match next {
                '"' => is_quoted = !is_quoted,
                '\'' if !is_quoted => {
                    word.extend(std::iter::from_fn(|| self.chars.next_if(|c| *c != '\'')));
                    self.chars.next()?;
                }
                '\\' => match self.chars.next()? {
                    '\n' => {}
                    escaped if is_quoted && !"$`\"\\".contains(escaped) => {
                        word.extend(['\\', escaped])
                    }
                    escaped => word.push(escaped),
                },
                '$' if self.chars.next_if_eq(&'(').is_some() => {
                    self.substitution(')', &mut word)?
                }
                '`' => self.substitution('`', &mut word)?,
                _ => word.push(next),
            }
        }
        (!is_quoted).then_some(word)
    }

    /// What a substitution prints is not known, so `$()` stands for it.
    fn substitution(&mut self, closer: char, word: &mut String) -> Option<()> {
        word.push_str("$()");
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            self.list(Some(closer))?;
            self.depth -= 1;
        }
        Some(())
    }
}

fn ends_word(next: char, closer: Option<char>) -> bool {
    " \t\n;&|<>()".contains(next) || Some(next) == closer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_split_into_its_commands() {
        let scripts: [(&str, &[&[&str]]); 5] = [
            (
                r#"a 'b c'"d\"" e\ f '' # g'"#,
                &[&["a", "b cd\"", "e f", ""]],
            ),
            ("a;b&&(c|d)\ne", &[&["a"], &["b"], &["c"], &["d"], &["e"]]),
            ("a 2>&1 >>log b <in", &[&["a", "b"]]),
            (
                r#"a "x$(b "c d")" `e`"#,
                &[&["b", "c d"], &["e"], &["a", "x$()", "$()"]],
            ),
            ("a#b ';'", &[&["a#b", ";"]]),
        ];
        for (script, expected) in scripts {
            let commands = split(script)
                .unwrap()
                .into_iter()
                .map(|command| command.words);
            assert_eq!(Vec::from_iter(commands), expected, "{script}");
        }
        assert_eq!(split("a 'b"), None);
        assert!(split(&"$(".repeat(100_000)).is_some());
    }
}
