//! The one glob grammar for case ids, in filters and known-failures files alike.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobMatcher};
use harnesscheck_reports::source_of;

/// A glob over whole ids: `*` stays within a segment, and `**` spans any number of them.
#[derive(Debug, Clone)]
pub struct IdGlob {
    glob: Glob,
    /// How many bytes at its start stand for themselves. The corpus has hundreds of globs, and most need no more.
    literal: usize,
    matcher: OnceLock<GlobMatcher>,
}

/// Why a glob does not parse.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct IdGlobError(globset::Error);

impl IdGlob {
    pub fn matches(&self, id: &str) -> bool {
        let (literal, wild) = self.glob.glob().split_at(self.literal);
        id.strip_prefix(literal).is_some_and(|rest| match wild {
            "" => rest.is_empty(),
            "*" => !rest.contains('/'),
            "**" if literal.ends_with('/') => true,
            _ => self
                .matcher
                .get_or_init(|| self.glob.compile_matcher())
                .is_match(id),
        })
    }

    /// Whether it matches a case, or the written case from which that is derived.
    pub fn covers(&self, id: &str) -> bool {
        self.matches(id) || source_of(id).is_some_and(|source| self.matches(source))
    }
}

impl FromStr for IdGlob {
    type Err = IdGlobError;

    fn from_str(text: &str) -> Result<Self, IdGlobError> {
        let glob = GlobBuilder::new(text).literal_separator(true).build();
        Ok(Self {
            glob: glob.map_err(IdGlobError)?,
            literal: text.find(['*', '?', '[', '{', '\\']).unwrap_or(text.len()),
            matcher: OnceLock::new(),
        })
    }
}

impl fmt::Display for IdGlob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.glob.glob())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_star_stays_within_a_segment() {
        let matches = |glob: &str| glob.parse::<IdGlob>().unwrap().matches("a/b/c-d");
        let matching = [
            "a/b/c-d",
            "a/**",
            "**/c-d",
            "a/*/c-*",
            "**",
            "a/b/*",
            "a/b/c-{d,e}",
        ];
        assert!(matching.into_iter().all(matches));
        assert!(
            !["a/*", "c-d", "a/b", "*", "a/b/c", "a**"]
                .into_iter()
                .any(matches)
        );
    }
}
