//! The lock as a file. It reads formats 1 and 2, and writes format 2.

use std::fmt;
use std::str::FromStr;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::promise::{Promise, Scope};
use super::{Correction, Entry, Lock};
use crate::error::CorpusError;
use crate::item::Kind;

const HEADER: &str = "# Written by `harnesscheck lint --update`. No id is ever removed.\nformat 2";

/// Begins the word for a feature that a case needs.
const NEEDS: char = '+';

/// A feature, a base or a ruling may have any name, so these are percent-encoded in it.
const BREAKS_A_WORD: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'"').add(b'%');

impl FromStr for Lock {
    type Err = CorpusError;

    fn from_str(text: &str) -> Result<Self, CorpusError> {
        let mut lock = Self::default();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let why = "this is no line of format 1 or 2, the ones that this version reads";
            lock.read_line(line, number)
                .ok_or_else(|| CorpusError::at(Self::FILE, number, why))?;
        }
        Ok(lock)
    }
}

impl Lock {
    /// As [`has_corpus`](Self::has_corpus), for a lock that was written by this version, and is not yet parsed.
    pub fn text_has_corpus(text: &str, digest: &str) -> bool {
        text.lines()
            .any(|line| line.strip_prefix("corpus ") == Some(digest))
    }

    fn read_line(&mut self, text: &str, line: usize) -> Option<()> {
        // A comment, or a reason in quotes, ends a line.
        let (words, rest) = text.split_at(text.find(['#', '"']).unwrap_or(text.len()));
        match Vec::from_iter(words.split_whitespace())[..] {
            ["amended", kind, id, revision] => self.corrections.push(Correction {
                item: (Kind::named(kind)?, decode(id)?),
                revision: revision.parse().ok()?,
                reason: serde_json::from_str(rest).ok()?,
            }),
            _ if rest.starts_with('"') => return None,
            [] | ["format", "1" | "2"] => {}
            ["corpus", digest] => self.digests.push(digest.into()),
            ["closed", profile, revision, ref digests @ ..] => {
                let revision = revision.parse().ok()?;
                let newest = self.closed.entry(profile.into()).or_default();
                *newest = u32::max(*newest, revision);
                if !digests.is_empty() {
                    let digests = <[&str; 2]>::try_from(digests).ok()?.map(String::from);
                    self.format_1.insert((profile.into(), revision), digests);
                }
            }
            ["base", family, name, digest] => {
                self.bases
                    .insert((family.into(), decode(name)?), digest.into());
            }
            ["acknowledged", id] => drop(self.acknowledged.insert(id.into())),
            ["profile", name] => drop(self.profiles.insert(name.into(), line)),
            [kind, id, ref promised @ ..] => {
                let promise = match promised {
                    [] => None,
                    [digest, scope @ ..] => Some(Promise {
                        digest: (*digest).into(),
                        scope: read_scope(scope)?,
                    }),
                };
                self.items
                    .insert((Kind::named(kind)?, decode(id)?), Entry { line, promise });
            }
            _ => return None,
        }
        Some(())
    }
}

fn encode(name: &str) -> impl fmt::Display {
    utf8_percent_encode(name, BREAKS_A_WORD)
}

fn decode(word: &str) -> Option<String> {
    Some(percent_decode_str(word).decode_utf8().ok()?.into())
}

/// From words such as `loop-basic:1-2`, `loop-deep:2` and `+fallbacks`.
fn read_scope(words: &[&str]) -> Option<Scope> {
    let mut scope = Scope::default();
    for word in words {
        if let Some(feature) = word.strip_prefix(NEEDS) {
            scope.features.insert(decode(feature)?);
            continue;
        }
        let (profile, revisions) = word.split_once(':')?;
        let (first, last) = revisions.split_once('-').unwrap_or((revisions, revisions));
        scope
            .revisions
            .insert(profile.into(), first.parse().ok()?..=last.parse().ok()?);
    }
    (!scope.revisions.is_empty()).then_some(scope)
}

impl fmt::Display for Promise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.digest)?;
        for (profile, revisions) in &self.scope.revisions {
            write!(f, " {profile}:{}", revisions.start())?;
            if revisions.end() > revisions.start() {
                write!(f, "-{}", revisions.end())?;
            }
        }
        let mut features = self.scope.features.iter();
        features.try_for_each(|feature| write!(f, " {NEEDS}{}", encode(feature)))
    }
}

/// Only an updated lock is written, so nothing of format 1 is left in it.
impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        for digest in &self.digests {
            writeln!(f, "corpus {digest}")?;
        }
        for name in self.profiles.keys() {
            writeln!(f, "profile {name}")?;
        }
        for (profile, revision) in &self.closed {
            writeln!(f, "closed {profile} {revision}")?;
        }
        for Correction {
            item: (kind, id),
            revision,
            reason,
        } in &self.corrections
        {
            let reason = serde_json::Value::from(&**reason);
            writeln!(f, "amended {kind} {} {revision} {reason}", encode(id))?;
        }
        for id in &self.acknowledged {
            writeln!(f, "acknowledged {id}")?;
        }
        for ((family, name), digest) in &self.bases {
            let name = encode(name);
            writeln!(f, "base {family} {name} {digest}")?;
        }
        for ((kind, id), entry) in &self.items {
            let id = encode(id);
            match &entry.promise {
                Some(promise) => writeln!(f, "{kind} {id} {promise}")?,
                None => writeln!(f, "{kind} {id}")?,
            }
        }
        Ok(())
    }
}
