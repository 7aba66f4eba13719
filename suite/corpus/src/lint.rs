//! What may be wrong with a corpus that loads.

use std::collections::{BTreeSet, HashMap};

use harnesscheck_reports::Level;

use crate::corpus::Corpus;
use crate::draft::PLACEHOLDER;
use crate::error::CorpusError;
use crate::lock::Lock;
use crate::mistakes;

impl Corpus {
    /// Finds unfinished drafts, duplicate cases, clauses that nothing tests, and breaches of `lock`.
    pub fn lint(&self, lock: &Lock) -> Result<(), CorpusError> {
        let mut problems = CorpusError::default();
        for (path, text) in self.files.iter() {
            for (number, line) in (1..).zip(text.lines()) {
                if line.contains(PLACEHOLDER) {
                    problems.add_at(path, number, "this is still to be written");
                }
            }
        }
        let mut current = Vec::from_iter(self.cases().iter().filter(|case| case.retired.is_none()));
        // Of two that are the same, the new one is to blame.
        current.sort_by_key(|case| !lock.has_case(&case.id));
        let mut seen = HashMap::new();
        for case in &current {
            if let Some(other) = seen.insert(case.substance(), &case.id) {
                let why = format!("{} does and expects the same as {other}", case.id);
                problems.add_at(&case.file, case.line, why);
            }
        }
        let required = current
            .iter()
            .filter(|case| !case.advisory && !case.is_derived());
        let cited = BTreeSet::from_iter(required.flat_map(|case| &case.clauses));
        for clause in self.clauses() {
            let mut profiles = self.profiles().iter();
            let is_current = self
                .profiles()
                .iter()
                .any(|profile| profile.has_clause(&clause.id));
            let needs_a_case =
                is_current && clause.level == Level::Must && clause.untestable.is_none();
            let problem = if !profiles.any(|profile| profile.clauses.contains(&clause.id)) {
                "is in no profile"
            } else if needs_a_case && !cited.contains(&clause.id) {
                "is a MUST with no required case; add one, or say why it is `untestable`"
            } else {
                continue;
            };
            let (file, line) = self.place_of(&clause.id).unwrap_or(("spec-text", 1));
            problems.add_at(file, line, format!("{} {problem}", clause.id));
        }
        for item in self
            .items()
            .filter(|item| item.lifetime.retired_because.is_none())
        {
            // An item that was retired before there was such a key has none, and its revision is closed.
            if let Some(retired) = item.lifetime.retired
                && !self
                    .profiles_of(item.family)
                    .any(|profile| lock.is_closed(profile, retired))
            {
                problems.add_in_item(
                    item.file,
                    item.line,
                    None,
                    "`retired` needs a `retired_because`, for the changelog",
                );
            }
        }
        self.lint_anchors(&mut problems);
        lock.check(self, &mut problems);
        problems
            .or_ok(())
            .map_err(|problems| mistakes::locate(problems, &self.files))
    }
}
