//! Where a clause or a ruling is written, and which revisions have it or a case.

use std::num::NonZero;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) lifetime: Lifetime,
}

impl Origin {
    pub(crate) fn new(file: &str, line: usize, lifetime: Lifetime) -> Self {
        let file = file.to_owned();
        Self {
            file,
            line,
            lifetime,
        }
    }
}

/// The revisions that have a clause, a ruling or a case.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Lifetime {
    /// The first that has it.
    pub(crate) since: u32,
    /// The first that no longer does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retired: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retired_because: Option<String>,
}

impl Lifetime {
    pub(crate) fn new(
        since: Option<NonZero<u32>>,
        retired: Option<u32>,
        retired_because: Option<&str>,
    ) -> Self {
        let retired_because = retired_because
            .map(str::trim)
            .filter(|reason| !reason.is_empty());
        Self {
            since: since.map_or(1, NonZero::get),
            retired,
            retired_because: retired_because.map(String::from),
        }
    }

    pub(crate) fn has(&self, revision: u32) -> bool {
        self.since <= revision && self.retired.is_none_or(|retired| revision < retired)
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.has(other.since) || other.has(self.since)
    }

    /// Checks it for a family that has come to the revision `newest`.
    pub(crate) fn check(&self, newest: u32) -> Result<(), String> {
        for (key, revision) in [("since", Some(self.since)), ("retired", self.retired)] {
            if revision.is_some_and(|revision| revision > newest) {
                return Err(format!(
                    "{key}: the family has come only to revision {newest}; raise `revision` in its profiles"
                ));
            }
        }
        match self.retired {
            Some(retired) if retired <= self.since => {
                Err("`retired` must come after `since`".into())
            }
            None if self.retired_because.is_some() => {
                Err("`retired_because` needs `retired`".into())
            }
            _ => Ok(()),
        }
    }

    /// Checks that it ends no later than `cited`, which is the lifetime of `id`.
    pub(crate) fn check_ends_with(&self, id: &str, cited: &Self) -> Result<(), String> {
        match cited.retired {
            Some(end) if self.retired.is_none_or(|own| own > end) => {
                Err(format!("it cites {id}, so it needs `retired: {end}`"))
            }
            _ => Ok(()),
        }
    }
}
