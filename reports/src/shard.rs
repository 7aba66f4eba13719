//! Spreading a run over machines.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// One of `of` parts of the cases, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    pub index: u16,
    pub of: u16,
}

impl Shard {
    /// By the first four bytes of the id's SHA-256, so a new case moves no other.
    pub fn has(self, case: &str) -> bool {
        let hash = Sha256::digest(case);
        let place =
            u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]).checked_rem(self.of.into());
        place.is_some_and(|place| place + 1 == u32::from(self.index))
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, of)| {
            Some(Self {
                index: index.parse().ok()?,
                of: of.parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.index))
            .ok_or("expected I/N, with I from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}
