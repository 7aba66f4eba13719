//! Telling which `infer` a model request is for, whatever the layout of the prompt.

const PREFIX: &str = "MARK-";

/// The markers in `text`, in order.
pub fn markers_in(text: &str) -> Vec<&str> {
    let markers = text.match_indices(PREFIX).map(|(start, _)| {
        let rest = &text[start..];
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        rest[..end.unwrap_or(rest.len())].trim_end_matches('-')
    });
    markers
        .filter(|marker| marker.len() > PREFIX.len())
        .collect()
}

/// What has been learnt of a runtime's prompts in one scenario.
#[derive(Default)]
pub(crate) struct Layout {
    /// Whether a copy of the program follows the running body. Only the first request can tell:
    /// in a later one, history and the running body together can look like that copy.
    program_trails: Option<bool>,
}

impl Layout {
    /// The marker of the running body: the last, not counting a whole program at the end.
    pub(crate) fn running<'a>(
        &mut self,
        text: &'a str,
        programs: &[Vec<String>],
    ) -> Option<&'a str> {
        let markers = markers_in(text);
        let last = *markers.last()?;
        let mut programs = programs.iter().filter(|program| !program.is_empty());
        let before_program = programs.find_map(|program| {
            let (before, tail) = markers.split_at(markers.len().checked_sub(program.len())?);
            before.last().filter(|_| tail == &program[..])
        });
        let trails = *self.program_trails.get_or_insert(before_program.is_some());
        before_program.filter(|_| trails).copied().or(Some(last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn running(requests: &[&str]) -> String {
        let programs = [vec!["MARK-a".to_owned(), "MARK-b".to_owned()]];
        let mut layout = Layout::default();
        let found = requests.iter().map(|request| {
            let text: String = request
                .chars()
                .map(|c| format!("\"MARK-{c}\\n\" "))
                .collect();
            layout
                .running(&text, &programs)
                .map_or("-".into(), |found| found.replace(PREFIX, ""))
        });
        found.collect()
    }

    #[test]
    fn every_layout_gives_the_running_body() {
        assert_eq!(running(&["a", "b"]), "ab", "the body alone");
        assert_eq!(running(&["aba", "abb"]), "ab", "the program first");
        assert_eq!(running(&["aab", "bab"]), "ab", "the program last");
        assert_eq!(running(&["a", "aa", "aab"]), "aab", "with history");
        assert_eq!(running(&["aba", "abab"]), "ab", "the program, then history");
        assert_eq!(
            running(&["", "aab", "abab"]),
            "-ab",
            "history, then the program"
        );
    }
}
