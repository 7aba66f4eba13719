//! What is wrong with a corpus.

/// Every problem that was found, each with its file and line.
#[derive(Debug, Default, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct CorpusError(Vec<String>);

impl CorpusError {
    pub(crate) fn at(file: &str, line: usize, message: impl ToString) -> Self {
        Self::in_file(&format!("{file}:{line}"), message)
    }

    pub(crate) fn in_file(file: &str, message: impl ToString) -> Self {
        Self(vec![format!("{file}: {}", message.to_string())])
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(crate) fn add_at(&mut self, file: &str, line: usize, message: impl ToString) {
        self.add(Self::at(file, line, message));
    }

    /// Notes the error, if it is one, so that loading can go on to find more.
    pub(crate) fn note<T>(&mut self, result: Result<T, Self>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    pub(crate) fn or_ok<T>(self, value: T) -> Result<T, Self> {
        self.0.is_empty().then_some(value).ok_or(self)
    }
}
