//! Scaffolds of a case, a clause and a ruling. Files are edited as text, so comments and layout stay.

use std::collections::BTreeMap;

use crate::case::Case;
use crate::corpus::Corpus;
use crate::files::Files;
use crate::ids::{is_name, section_of};
use crate::lock::Lock;

/// It marks what its author must still write.
pub(crate) const PLACEHOLDER: &str = "TODO:";

/// The keys of a model case that are not carried over.
const OWN_KEYS: [&str; 5] = ["case", "clauses", "why", "since", "retired"];

/// Changes to a corpus, with which it still loads.
#[derive(Debug, Default)]
pub struct Draft {
    /// The whole new text of each file that changes.
    pub files: BTreeMap<String, String>,
}

impl Draft {
    /// A copy of the case `like`, or else of the smallest that is near the first of `clauses`.
    /// If the family's revision is closed, it opens the next.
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
        let (family, first) = (
            topic.split('/').next().unwrap_or_default(),
            clauses.first().ok_or("it needs a clause")?,
        );
        let distance = |case: &&Case| {
            let is_far = |part: fn(&str) -> &str| {
                case.clauses
                    .iter()
                    .all(|clause| part(clause) != part(first))
            };
            (
                is_far(|id| id),
                is_far(section_of),
                case.advisory,
                case.size(),
            )
        };
        // A YAML alias would lead nowhere in another file.
        let candidates = corpus
            .cases()
            .iter()
            .filter(|case| case.family == family && !corpus.text_of(case).contains(" *"));
        let like = like
            .or(candidates.min_by_key(distance))
            .ok_or(format!("there is no family {family}"))?;

        let (mut draft, profiles) = (
            Self::default(),
            Vec::from_iter(
                corpus
                    .profiles()
                    .iter()
                    .filter(|profile| profile.family == family),
            ),
        );
        let mut since = profiles.first().map_or(1, |profile| profile.revision);
        if profiles.iter().any(|profile| lock.is_closed(profile)) {
            since += 1;
            for profile in profiles {
                let raise = |line: &str| {
                    if line.starts_with("revision:") {
                        format!("revision: {since}\n")
                    } else {
                        format!("{line}\n")
                    }
                };
                let path = format!("profiles/{}.yaml", profile.name);
                draft.files.insert(
                    path.clone(),
                    text(corpus, &path)
                        .unwrap_or_default()
                        .lines()
                        .map(raise)
                        .collect(),
                );
            }
        }
        let mut item = format!(
            "- case: {name}\n  clauses: [{}]\n  why: \"{PLACEHOLDER} the mistake that it would catch\"\n",
            clauses.join(", ")
        );
        item.extend((since > 1).then(|| format!("  since: {since}\n")));
        item += &format!(
            "  # {PLACEHOLDER} the rest is copied from {}; make it this case's own.\n",
            like.id
        );
        let mut is_own = true;
        for line in corpus.text_of(like).lines().skip(1) {
            if let Some((key, _)) = line
                .get(2..)
                .filter(|rest| !rest.starts_with([' ', '-']))
                .and_then(|rest| rest.split_once(':'))
            {
                is_own = OWN_KEYS.contains(&key);
            }
            item.extend((!is_own).then(|| format!("{line}\n")));
        }
        let path = format!("fixtures/{topic}.yaml");
        // A new file takes the format in which the copied text is written.
        draft.append(corpus, path, like.format, "cases", &item);
        draft.checked(corpus)
    }

    /// A MUST, in the file of the other clauses of its section, and in `profile`.
    pub fn clause(corpus: &Corpus, id: &str, profile: &str) -> Result<Self, String> {
        let family = &corpus
            .profiles()
            .iter()
            .find(|known| known.name == profile)
            .ok_or(format!("there is no profile {profile}"))?
            .family;
        let name = id
            .rsplit_once('/')
            .map(|(_, name)| name)
            .filter(|name| is_name(name));
        let name = name.ok_or(
            "a clause's id is DOCUMENT/SECTION/name, in lower-case words joined by hyphens",
        )?;
        let neighbour = corpus
            .clauses()
            .find(|clause| section_of(&clause.id) == section_of(id))
            .and_then(|clause| corpus.place_of(&clause.id));
        let path = neighbour.map_or(
            format!("spec-text/{family}/clauses/{name}.yaml"),
            |(file, _)| file.to_owned(),
        );
        let item = format!(
            "- id: {id}\n  level: must\n  source: \"{PLACEHOLDER} where it is stated\"\n  \
             rule: \"{PLACEHOLDER} the rule, in your own words\"\n"
        );
        let mut draft = Self::default();
        draft.append(corpus, path, 1, "clauses", &item);
        draft.append(
            corpus,
            format!("profiles/{profile}.yaml"),
            1,
            "clauses",
            &format!("- {id}\n"),
        );
        draft.checked(corpus)
    }

    /// One that is proposed, so that its cases are advisory until it says otherwise.
    pub fn ruling(corpus: &Corpus, id: &str, clauses: &[String]) -> Result<Self, String> {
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
        draft.append(
            corpus,
            format!("spec-text/{family}/rulings.yaml"),
            1,
            "rulings",
            &item,
        );
        draft.checked(corpus)
    }

    /// Adds `item` to the list `key`, which ends its file, as far in as the items before it.
    fn append(&mut self, corpus: &Corpus, path: String, format: u8, key: &str, item: &str) {
        let heading = format!("{key}:");
        let old = text(corpus, &path).map_or(format!("format: {format}\n{heading}"), |old| {
            old.trim_end().to_owned()
        });
        let first = old
            .lines()
            .skip_while(|line| !line.starts_with(&heading))
            .find(|line| line.trim_start().starts_with("- "));
        let indent = first
            .and_then(|line| line.split_once('-'))
            .map_or("  ", |(indent, _)| indent);
        let gap = if first.is_some() && item.lines().count() > 1 {
            "\n"
        } else {
            ""
        };
        let new = format!(
            "{old}\n{gap}{}",
            String::from_iter(item.lines().map(|line| format!("{indent}{line}\n")))
        );
        self.files.insert(path, new);
    }

    fn checked(self, corpus: &Corpus) -> Result<Self, String> {
        let changed = self.files.iter().map(|(path, text)| (&**path, &**text));
        Corpus::load(
            &Files::new(corpus.files.iter().chain(changed)),
            corpus.families.clone(),
        )
        .map_err(|problems| format!("it would not load, so nothing was written:\n{problems}"))?;
        Ok(self)
    }
}

fn text<'a>(corpus: &'a Corpus, path: &str) -> Option<&'a str> {
    corpus.files.get(path).map(|file| file.text)
}
