//! Scaffolds of a case, a clause and a ruling. Files are edited as text, so comments and layout stay.

use std::collections::BTreeMap;

use crate::case::Case;
use crate::corpus::Corpus;
use crate::files::Files;
use crate::ids::{is_name, section_of};
use crate::lock::Lock;
use crate::profile::Profile;

/// It marks what its author must still write.
pub(crate) const PLACEHOLDER: &str = "TODO:";

/// The keys of a model case that are not carried over.
const OWN_KEYS: [&str; 6] = [
    "case",
    "clauses",
    "why",
    "since",
    "retired",
    "retired_because",
];

/// Changes to a corpus, with which it still loads. If the family's revision is closed, they open the next.
#[derive(Debug, Default)]
pub struct Draft {
    /// The whole new text of each file that changes.
    pub files: BTreeMap<String, String>,
    /// The revision that they open, if any.
    pub opens: Option<u32>,
}

impl Draft {
    /// A copy of the case `like`, or else of the smallest that is near the first of `clauses`.
    pub fn case(
        corpus: &Corpus,
        lock: &Lock,
        id: &str,
        clauses: &[String],
        like: Option<&Case>,
    ) -> Result<Self, String> {
        let (topic, name) = id
            .rsplit_once('/')
            .filter(|(topic, _)| topic.contains('/'))
            .ok_or("a case's id is FAMILY/TOPIC/name")?;
        let family = topic.split('/').next().unwrap_or_default();
        let first = clauses.first().ok_or("it needs a clause")?;
        let distance = |case: &&Case| {
            let mut sections = case.clauses.iter().map(|clause| section_of(clause));
            let shares_section = sections.any(|section| section == section_of(first));
            let shares_clause = case.clauses.contains(first);
            (!shares_clause, !shares_section, case.advisory, case.size())
        };
        // A YAML alias would lead nowhere in another file.
        let can_copy = |case: &&Case| {
            case.family == family && !case.is_derived() && !corpus.text_of(case).contains(" *")
        };
        let nearest = corpus.cases().iter().filter(can_copy).min_by_key(distance);
        let like = like
            .or(nearest)
            .ok_or(format!("there is no family {family}"))?;

        let mut draft = Self::default();
        let since = draft.open_revision(corpus, lock, family);
        let mut item = format!(
            "- case: {name}\n  clauses: [{}]\n  \
             why: \"{PLACEHOLDER} what is special about its input, and what must therefore happen\"\n",
            clauses.join(", ")
        );
        item += &since;
        item += &format!(
            "  # {PLACEHOLDER} the rest is copied from {}; make it this case's own.\n",
            like.id
        );
        let mut is_own = true;
        for line in corpus.text_of(like).lines().skip(1) {
            if let Some(rest) = line.get(2..)
                && !rest.starts_with([' ', '-'])
                && let Some((key, _)) = rest.split_once(':')
            {
                is_own = OWN_KEYS.contains(&key);
            }
            item.extend((!is_own).then(|| format!("{line}\n")));
        }
        let path = format!("fixtures/{topic}.yaml");
        // A new file takes the format in which the copied text is written.
        draft.append(corpus, path, like.body().format, "cases", &item);
        draft.checked(corpus)
    }

    /// A MUST, in the file of the other clauses of its section, and in `profile`.
    pub fn clause(corpus: &Corpus, lock: &Lock, id: &str, profile: &str) -> Result<Self, String> {
        let Some(Profile { family, .. }) = corpus.profile(profile) else {
            return Err(format!("there is no profile {profile}"));
        };
        let form = "a clause's id is DOCUMENT/SECTION/name, in lower-case words joined by hyphens";
        let parts = id.rsplit_once('/').filter(|(_, name)| is_name(name));
        let (_, name) = parts.ok_or(form)?;
        let neighbour = corpus
            .clauses()
            .find(|clause| section_of(&clause.id) == section_of(id))
            .and_then(|clause| corpus.place_of(&clause.id));
        let path = neighbour.map_or(
            format!("spec-text/{family}/clauses/{name}.yaml"),
            |(file, _)| file.to_owned(),
        );
        let mut draft = Self::default();
        let since = draft.open_revision(corpus, lock, family);
        let item = format!(
            "- id: {id}\n  level: must\n  source: \"{PLACEHOLDER} where it is stated\"\n  \
             rule: \"{PLACEHOLDER} the rule, in your own words\"\n{since}"
        );
        draft.append(corpus, path, 1, "clauses", &item);
        let path = format!("profiles/{profile}.yaml");
        draft.append(corpus, path, 1, "clauses", &format!("- {id}\n"));
        draft.checked(corpus)
    }

    /// One that is proposed, so that its cases are advisory until it says otherwise.
    pub fn ruling(
        corpus: &Corpus,
        lock: &Lock,
        id: &str,
        clauses: &[String],
    ) -> Result<Self, String> {
        let family = id
            .split_once("/ruling/")
            .filter(|(family, name)| corpus.has_family(family) && is_name(name));
        let (family, _) = family
            .ok_or("a ruling's id is FAMILY/ruling/name, in lower-case words joined by hyphens")?;
        let asks = [
            ("question", "what the text leaves open"),
            ("decision", "what the suite takes it to mean"),
            ("why", "the reason"),
        ];
        let mut item = format!(
            "- id: {id}\n  status: proposed\n  cases: advisory\n  clauses: [{}]\n",
            clauses.join(", ")
        );
        item.extend(asks.map(|(key, what)| format!("  {key}: \"{PLACEHOLDER} {what}\"\n")));
        let mut draft = Self::default();
        item += &draft.open_revision(corpus, lock, family);
        let path = format!("spec-text/{family}/rulings.yaml");
        draft.append(corpus, path, 1, "rulings", &item);
        draft.checked(corpus)
    }

    /// Gives the `since` line of a new item, which is empty in the first revision.
    fn open_revision(&mut self, corpus: &Corpus, lock: &Lock, family: &str) -> String {
        let profiles = Vec::from_iter(corpus.profiles_of(family));
        let mut since = corpus.revision_of(family);
        if profiles
            .iter()
            .any(|profile| lock.is_closed(profile, since))
        {
            since += 1;
            self.opens = Some(since);
            let raise = |line: &str| {
                if line.starts_with("revision:") {
                    format!("revision: {since}\n")
                } else {
                    format!("{line}\n")
                }
            };
            for profile in profiles {
                let path = format!("profiles/{}.yaml", profile.name);
                let lines = text(corpus, &path).unwrap_or_default().lines();
                self.files.insert(path, lines.map(raise).collect());
            }
        }
        String::from_iter((since > 1).then(|| format!("  since: {since}\n")))
    }

    /// Adds `item` to the list `key`, which ends its file, as far in as the items before it.
    fn append(&mut self, corpus: &Corpus, path: String, format: u8, key: &str, item: &str) {
        let heading = format!("{key}:");
        let empty = format!("format: {format}\n{heading}");
        let drafted = self.files.get(&path).map(String::as_str);
        let old = drafted.or(text(corpus, &path));
        let old = old.map_or(&*empty, str::trim_end);
        let (before, list) = old.split_once(&format!("\n{heading}")).unwrap_or_default();
        let in_brackets = list
            .trim()
            .strip_prefix('[')
            .and_then(|list| list.strip_suffix(']'));
        if let Some(items) = in_brackets.map(|items| items.trim_end().trim_end_matches(','))
            && !items.is_empty()
            && let Some(name) = item
                .trim_end()
                .strip_prefix("- ")
                .filter(|name| !name.contains('\n'))
        {
            let new = format!("{before}\n{heading} [{items}, {name}]\n");
            self.files.insert(path, new);
            return;
        }
        let without_brackets = format!("{before}\n{heading}");
        let old = if in_brackets.is_some_and(|items| items.trim().is_empty()) {
            &without_brackets
        } else {
            old
        };
        let first = old
            .lines()
            .skip_while(|line| !line.starts_with(&heading))
            .find(|line| line.trim_start().starts_with("- "));
        let indent = first
            .and_then(|line| line.split_once('-'))
            .map_or("  ", |(indent, _)| indent);
        let needs_a_gap = first.is_some() && item.lines().count() > 1;
        let mut new = old.to_owned() + if needs_a_gap { "\n\n" } else { "\n" };
        new.extend(item.lines().map(|line| format!("{indent}{line}\n")));
        self.files.insert(path, new);
    }

    fn checked(self, corpus: &Corpus) -> Result<Self, String> {
        let changed = self.files.iter().map(|(path, text)| (&**path, &**text));
        let files = Files::new(corpus.files.iter().chain(changed));
        let refuse = |problems| format!("it would not load, so nothing was written:\n{problems}");
        Corpus::load_cases_of(&files, corpus.families.clone(), &corpus.files, None, |_| {
            true
        })
        .map_err(refuse)?;
        Ok(self)
    }
}

fn text<'a>(corpus: &'a Corpus, path: &str) -> Option<&'a str> {
    corpus.files.get(path).map(|file| file.text)
}
