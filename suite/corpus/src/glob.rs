//! The one glob grammar for case ids, in filters and known-failures files alike.

use std::fmt;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};

/// A glob over whole ids: `*` stays within a segment, and `**` spans any number of them.
#[derive(Debug, Clone)]
pub struct IdGlob(GlobMatcher);

/// Why a glob does not parse.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct IdGlobError(globset::Error);

impl IdGlob {
    pub fn matches(&self, id: &str) -> bool {
        self.0.is_match(id)
    }
}

impl FromStr for IdGlob {
    type Err = IdGlobError;

    fn from_str(glob: &str) -> Result<Self, IdGlobError> {
        let glob = GlobBuilder::new(glob).literal_separator(true).build();
        Ok(Self(glob.map_err(IdGlobError)?.compile_matcher()))
    }
}

impl fmt::Display for IdGlob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.glob().glob())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_star_stays_within_a_segment() {
        let matches = |glob: &str| glob.parse::<IdGlob>().unwrap().matches("a/b/c-d");
        let matching = ["a/b/c-d", "a/**", "**/c-d", "a/*/c-*", "**"];
        assert!(matching.into_iter().all(matches));
        assert!(!["a/*", "c-d", "a/b", "*"].into_iter().any(matches));
    }
}
