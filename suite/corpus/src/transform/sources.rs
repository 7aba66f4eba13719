//! Which cases a transform applies to.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::expression::{Expression, Facts};
use crate::glob::IdGlob;

/// Only the cases that have an `edit`, or only those that have none.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Polarity {
    Negative,
    Positive,
}

#[derive(Debug)]
pub(crate) struct Sources {
    from: Vec<IdGlob>,
    except: Vec<IdGlob>,
    only: Option<Polarity>,
    citing: Vec<IdGlob>,
    when: Option<Expression>,
}

impl Sources {
    pub(super) fn new(
        from: &[String],
        except: &BTreeMap<String, String>,
        only: Option<Polarity>,
        citing: &[String],
        when: Option<&str>,
    ) -> Result<Self, String> {
        if let Some((glob, _)) = except.iter().find(|(_, reason)| reason.trim().is_empty()) {
            return Err(format!("except: `{glob}` needs a reason"));
        }
        Ok(Self {
            from: globs("from", from)?,
            except: globs("except", except.keys())?,
            only,
            citing: globs("citing", citing)?,
            when: when
                .map(|text| Expression::compile("when", text))
                .transpose()?,
        })
    }

    /// Whether a case fits in all that can be told without reading its scenario.
    ///
    /// A glob that fits a written case also stands for those that are derived from it.
    pub(crate) fn fits_heading(&self, id: &str, clauses: &[String], is_negative: bool) -> bool {
        let polarity = if is_negative {
            Polarity::Negative
        } else {
            Polarity::Positive
        };
        let is_cited = |glob: &IdGlob| clauses.iter().any(|clause| glob.matches(clause));
        self.only.is_none_or(|only| only == polarity)
            && self.from.iter().any(|glob| glob.covers(id))
            && !self.except.iter().any(|glob| glob.covers(id))
            && (self.citing.is_empty() || self.citing.iter().any(is_cited))
    }

    /// `facts` is called only if there is a `when`.
    pub(crate) fn fits_body<'a>(
        &self,
        facts: impl FnOnce() -> Result<&'a Facts, String>,
    ) -> Result<bool, String> {
        self.when
            .as_ref()
            .map_or(Ok(true), |when| when.holds(facts()?))
    }

    /// What is said of each glob that has no effect, given the ids of `all` cases and of the `chosen` ones.
    pub(crate) fn idle_globs(&self, all: &[&str], chosen: &[&str]) -> Vec<String> {
        let is_idle = |glob: &IdGlob, ids: &[&str]| !ids.iter().any(|id| glob.covers(id));
        let is_named = |id: &&str| self.from.iter().any(|glob| glob.covers(id));
        let named = Vec::from_iter(all.iter().copied().filter(is_named));
        let from = self.from.iter().filter(|glob| is_idle(glob, chosen));
        let except = self.except.iter().filter(|glob| is_idle(glob, &named));
        let from =
            from.map(|glob| format!("from: `{glob}` gives no case that fits the other keys"));
        from.chain(except.map(|glob| format!("except: `{glob}` leaves out no case of `from`")))
            .collect()
    }
}

fn globs<'a>(
    key: &str,
    texts: impl IntoIterator<Item = &'a String>,
) -> Result<Vec<IdGlob>, String> {
    let parsed = texts
        .into_iter()
        .map(|text| text.parse().map_err(|cause| format!("{key}: {cause}")));
    parsed.collect()
}
