//! Keeping the adapter's arguments and logs, and the user's home folder, out of a report, which is published.

use std::cmp::Reverse;
use std::path::Path;

use harnesscheck_engine::redact;
use harnesscheck_reports::Report;

/// The key of a report's `environment` that names the adapter.
pub(super) const ADAPTER: &str = "adapter";

const HIDDEN: &str = "[argument]";

/// A shorter word is more likely a setting, and would turn up by chance.
const LEAST_BYTES: usize = 8;

/// Leaves of the adapter's command only the name of its program, and drops all that the adapter logged.
pub(super) fn remove(report: &mut Report) {
    let claim = &mut report.claim;
    let command = claim
        .environment
        .get(ADAPTER)
        .and_then(|command| shlex::split(command));
    let command = command.unwrap_or_default();
    let program = command
        .first()
        .and_then(|program| Path::new(program).file_name());
    let program = program.unwrap_or_default().to_string_lossy();
    let program = shlex::try_quote(&program).unwrap_or_default();
    claim
        .environment
        .insert(ADAPTER.into(), program.into_owned());

    let private = Private::of(command.get(1..).unwrap_or_default());
    let implementation = &mut claim.implementation;
    let declared = [&mut implementation.name, &mut implementation.version].into_iter();
    for text in declared
        .chain(&mut implementation.revision)
        .chain(claim.environment.values_mut())
    {
        *text = private.without_secrets(text);
    }
    if let Some(problem) = &mut claim.problem {
        // In a shard that release 0.1.0 wrote, the adapter's stderr follows.
        *problem = private.without_arguments(problem.lines().next().unwrap_or_default());
    }
    for result in &mut report.results {
        (result.stderr, result.stray_line) = (None, None);
        let mismatches = result
            .mismatches
            .iter_mut()
            .map(|mismatch| &mut mismatch.saw);
        let events = result.timeline.iter_mut().map(|event| &mut event.text);
        let own_words = result.message.iter_mut().chain(&mut result.reason);
        for text in mismatches.chain(events).chain(own_words) {
            *text = private.without_arguments(text);
        }
    }
}

struct Private {
    /// The words and values in the adapter's arguments, the longest first.
    words: Vec<String>,
    home: Option<String>,
}

impl Private {
    fn of(arguments: &[String]) -> Self {
        let words = arguments
            .iter()
            .flat_map(|argument| argument.split([' ', '\n', '=', '\'', '"']));
        let values = words.filter(|word| word.len() >= LEAST_BYTES && !word.starts_with("--"));
        let mut words = Vec::from_iter(values.map(String::from));
        words.sort_by_key(|word| Reverse(word.len()));
        let home = std::env::home_dir().filter(|home| home.parent().is_some());
        let home = home.map(|home| format!("{}/", home.to_string_lossy().trim_end_matches('/')));
        Self { words, home }
    }

    fn without_secrets(&self, text: &str) -> String {
        self.home
            .iter()
            .fold(redact(text), |text, home| text.replace(home, "~/"))
    }

    /// An adapter may repeat an argument in an answer, as when it says which database it could not open.
    fn without_arguments(&self, text: &str) -> String {
        let text = self.words.iter().fold(text.to_owned(), |text, word| {
            let text = text.replace(word, HIDDEN);
            // Text that was cut short may end in the start of one.
            let mut starts = (LEAST_BYTES / 2..word.len())
                .rev()
                .filter_map(|end| word.get(..end));
            let head = starts.find_map(|start| text.strip_suffix('…')?.strip_suffix(start));
            head.map(|head| format!("{head}{HIDDEN}…")).unwrap_or(text)
        });
        self.without_secrets(&text)
    }
}
