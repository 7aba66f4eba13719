//! Finding the promises that a corpus breaks. One edit gives one error, which names what it changed.

use std::collections::{BTreeMap, BTreeSet};

use super::promise::{Promise, Scope};
use super::{Lock, format_1};
use crate::case::Case;
use crate::corpus::Corpus;
use crate::error::CorpusError;
use crate::item::{Item, Kind};
use crate::overlay::Base;

/// How many ids one error lists.
const MOST_IDS: usize = 10;

/// How an item differs from what was promised of it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Breach {
    /// It is in this closed revision, and was not published.
    New(u32),
    Joined(String, u32),
    Left(String, u32),
    Advisory(u32),
    Features(u32),
    Edited(u32),
    /// It has the digest of an item that is gone.
    Renamed,
}

impl Lock {
    /// Notes each promise that `corpus` breaks.
    pub(crate) fn check(&self, corpus: &Corpus, problems: &mut CorpusError) {
        let items = Vec::from_iter(corpus.items());
        let present = BTreeSet::from_iter(items.iter().map(Item::key));
        let mut gone = Vec::from_iter(self.items.iter().filter(|(key, _)| !present.contains(*key)));
        if !self.check_profiles(corpus, problems) {
            return;
        }
        let mut breaches = BTreeMap::<_, Vec<Named<'_>>>::new();
        let mut blamed = BTreeSet::new();
        for item in items.iter().filter(|_| self.format_1.is_empty()) {
            let now = Promise::of(item, corpus, &self.closed);
            let Some(mut breach) = self.breach(item, now.as_ref()) else {
                continue;
            };
            let mut label = item.id.to_owned();
            let digest = now.as_ref().map(|promise| &promise.digest);
            if matches!(breach, Breach::New(_))
                && let Some(at) = gone
                    .iter()
                    .position(|(_, old)| old.promise.as_ref().map(|old| &old.digest) == digest)
            {
                let ((_, old_id), _) = gone.remove(at);
                (breach, label) = (Breach::Renamed, format!("{label} (once {old_id})"));
            }
            // A case's scope follows from what it cites, and that has been named.
            let mut cited = item
                .case()
                .into_iter()
                .flat_map(|case| case.clauses.iter().chain(&case.rulings));
            if matches!(
                breach,
                Breach::Joined(..) | Breach::Left(..) | Breach::Advisory(_)
            ) && cited.any(|id| blamed.contains(&**id))
            {
                continue;
            }
            blamed.insert(item.id);
            breaches
                .entry((item.kind(), item.family, breach))
                .or_default()
                .push(Named { item, label });
        }
        for ((kind, _, breach), named) in breaches {
            self.report(kind, &breach, &named, problems);
        }
        format_1::check(
            &self.format_1,
            corpus,
            |case| self.has_case(&case.id),
            problems,
        );
        let folder = |id: &str| id.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        for run in gone
            .chunk_by(|(one, _), (other, _)| one.0 == other.0 && folder(&one.1) == folder(&other.1))
        {
            let ((kind, _), first) = run[0];
            let (subject, is, rest) =
                subject(*kind, &Vec::from_iter(run.iter().map(|((_, id), _)| &**id)));
            let why = format!(
                "{subject} {is} gone, and an id never changes; to drop a {kind}, mark it `retired`{rest}"
            );
            problems.add_at(Self::FILE, first.line, why);
        }
    }

    /// Says whether every profile is there, with the revisions that are closed.
    fn check_profiles(&self, corpus: &Corpus, problems: &mut CorpusError) -> bool {
        let mut are_whole = true;
        for (name, line) in &self.profiles {
            let closed = self.closed.get(name).copied().unwrap_or(0);
            let why = match corpus.profile(name) {
                None => format!("the profile {name} is gone, and an id never changes"),
                Some(profile) if profile.revision < closed => {
                    format!(
                        "revision {closed} of {name} is closed, so its `revision` cannot be lower"
                    )
                }
                Some(_) => continue,
            };
            problems.add_at(Self::FILE, *line, why);
            are_whole = false;
        }
        are_whole
    }

    fn breach(&self, item: &Item<'_>, now: Option<&Promise>) -> Option<Breach> {
        let Some(entry) = self.items.get(&item.key()) else {
            return Some(Breach::New(now?.scope.first_revision()));
        };
        let nobody = Scope::default();
        let [old, new] = [entry.promise.as_ref(), now]
            .map(|promise| promise.map_or(&nobody, |promise| &promise.scope));
        if entry.promise.is_some() && item.case().is_some_and(|case| case.advisory) {
            Some(Breach::Advisory(old.first_revision()))
        } else if let Some((profile, revision)) = old.beyond(new) {
            Some(Breach::Left(profile.into(), revision))
        } else if let Some((profile, revision)) = new.beyond(old) {
            Some(Breach::Joined(profile.into(), revision))
        } else if old.features != new.features {
            Some(Breach::Features(old.first_revision()))
        } else {
            (entry.promise.as_ref() != now).then(|| Breach::Edited(old.first_revision()))
        }
    }
}

struct Named<'a> {
    item: &'a Item<'a>,
    label: String,
}

impl Lock {
    /// Notes one problem for the items that one edit changed: those of one base, one renamed file, or one place.
    fn report(&self, kind: Kind, breach: &Breach, named: &[Named<'_>], problems: &mut CorpusError) {
        let mut causes = BTreeMap::<(&str, Option<usize>, Option<&str>), Vec<&Named<'_>>>::new();
        for named in named {
            let item = named.item;
            let cause = match breach {
                Breach::Edited(_)
                    if let Some(base) = item.case().and_then(|case| self.edited_base(case)) =>
                {
                    (&*base.file, Some(base.line), Some(&*base.name))
                }
                Breach::Renamed => (item.file, None, None),
                _ => (item.file, Some(item.line), None),
            };
            causes.entry(cause).or_default().push(named);
        }
        for ((file, line, base), named) in causes {
            let labels = Vec::from_iter(named.iter().map(|named| &*named.label));
            let base = String::from_iter(base.map(|name| format!("the base {name}: ")));
            problems.add_at(
                file,
                line.unwrap_or(named[0].item.line),
                base + &breach.describe(kind, &labels),
            );
        }
    }

    fn edited_base<'a>(&self, case: &'a Case) -> Option<&'a Base> {
        case.body().bases().find(|base| {
            let old = self.bases.get(&(case.family.clone(), base.name.clone()));
            old.is_some_and(|old| *old != base.digest())
        })
    }
}

/// The subject of a sentence, its verb, and the lines that follow it.
fn subject(kind: Kind, ids: &[&str]) -> (String, &'static str, String) {
    if let [only] = ids {
        return (format!("the {kind} {only}"), "is", String::new());
    }
    let mut lines = String::from_iter(ids.iter().take(MOST_IDS).map(|id| format!("\n    {id}")));
    if ids.len() > MOST_IDS {
        lines += &format!("\n    and {} more", ids.len() - MOST_IDS);
    }
    (format!("{} {kind}s", ids.len()), "are", lines)
}

impl Breach {
    fn describe(&self, kind: Kind, ids: &[&str]) -> String {
        let (subject, is, rest) = subject(kind, ids);
        let (has, needs) = if ids.len() == 1 {
            ("has", "needs")
        } else {
            ("have", "need")
        };
        let binding = if kind == Kind::Case {
            "required in"
        } else {
            "in"
        };
        let replace = if ids.len() == 1 {
            "retire it and add another"
        } else {
            "retire them and add others"
        };
        let sentence = match self {
            Self::New(revision) => {
                format!("revision {revision} is closed, so {subject} {needs} a later `since`")
            }
            Self::Joined(profile, revision) => {
                format!(
                    "revision {revision} is closed, but {subject} {is} now {binding} {profile}; {replace}"
                )
            }
            Self::Left(profile, revision) => {
                format!(
                    "revision {revision} is closed, but {subject} {is} no longer {binding} {profile}; use `retired`"
                )
            }
            Self::Advisory(revision) => format!(
                "revision {revision} is closed, but {subject} {is} now advisory; to correct a mistake, \
                 use --update --amend ID=REASON with the whole id"
            ),
            Self::Features(revision) => {
                format!(
                    "revision {revision} is closed, but {subject} now {needs} other `features`; {replace}"
                )
            }
            Self::Edited(revision) => {
                let what = match kind {
                    Kind::Clause => "another `rule` or `level`",
                    Kind::Ruling => "another `decision` or `cases`",
                    Kind::Invariant => "other steps or other cases",
                    Kind::Case => "been edited",
                };
                format!(
                    "revision {revision} is closed, but {subject} {has} {what}; {replace} or, to correct a mistake, \
                     use --update --amend ID=REASON"
                )
            }
            Self::Renamed => format!("{subject} {has} been renamed, and an id never changes"),
        };
        sentence + &rest
    }
}
