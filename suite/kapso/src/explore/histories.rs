//! The model `histories`: pushes to git remotes, between loads and updates of references to them.
//!
//! The model is that of "The reference". A repository at a revision is cloned at its first use, and stays at that
//! commit. An update moves the clone of a branch or of `HEAD`, and no other.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_engine::{Model, with_one_less};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Map, Value, json};

const WHY: &str = "A generated history, with the commit of each load known by construction.";

// Each list has twins, but none that the page would give the same folder in the store.
const REPOSITORIES: &[&str] = &[
    "github.com/acme/harnesses",
    "github.com/acme/harnesses-2",
    "github.com/acme2/harnesses",
    "git.example.com/acme/harnesses",
];
const BRANCHES: &[&str] = &["main", "main-2", "v2", "release/1", "beef"];
const TAGS: &[&str] = &["v1", "v10", "v1.0", "stable"];
const FOLDERS: &[&str] = &["trading", "", "trading-2", "finance/trading"];

pub(crate) struct Histories;

#[derive(Debug, Clone)]
pub(crate) struct Choices {
    /// The folder of the first commit of each of the first repositories.
    remotes: Vec<&'static str>,
    events: Vec<Event>,
    /// Whether the last load is edited to name a twin that does not exist.
    twin: Option<Twin>,
}

#[derive(Debug, Clone, Copy)]
enum Event {
    Push {
        remote: Index,
        branch: &'static str,
        tag: Option<&'static str>,
        folder: &'static str,
    },
    /// Loads any reference that resolves.
    Load {
        remote: Index,
        revision: Index,
        spelling: Spelling,
    },
    /// Updates a clone, or only loads it again.
    Revisit {
        clone: Index,
        updates: bool,
        spelling: Spelling,
    },
}

#[derive(Debug, Clone, Copy)]
struct Spelling {
    folder: Index,
    is_shorthand: bool,
}

#[derive(Debug, Clone, Copy)]
enum Twin {
    Revision,
    Folder,
}

impl Model for Histories {
    const NAME: &'static str = "histories";
    const PROFILE: &'static str = "kapso-check";
    const UNIT: &'static str = "events";

    type Choices = Choices;

    fn choices() -> impl Strategy<Value = Choices> {
        let spelling = || {
            any::<(Index, bool)>().prop_map(|(folder, is_shorthand)| Spelling {
                folder,
                is_shorthand,
            })
        };
        let branch = prop_oneof![Just(BRANCHES[0]), select(BRANCHES)];
        let event = prop_oneof![
            4 => (any::<Index>(), branch, option::of(select(TAGS)), select(FOLDERS))
                .prop_map(|(remote, branch, tag, folder)| Event::Push { remote, branch, tag, folder }),
            2 => (any::<[Index; 2]>(), spelling())
                .prop_map(|([remote, revision], spelling)| Event::Load { remote, revision, spelling }),
            2 => (any::<Index>(), prop::bool::weighted(0.8), spelling())
                .prop_map(|(clone, updates, spelling)| Event::Revisit { clone, updates, spelling }),
        ];
        let remotes = prop_oneof![2 => vec(select(FOLDERS), 1), 1 => vec(select(FOLDERS), 1..=REPOSITORIES.len())];
        let twin = option::weighted(0.1, select(&[Twin::Revision, Twin::Folder][..]));
        (remotes, vec(event, 1..18), twin).prop_map(|(remotes, events, twin)| Choices {
            remotes,
            events,
            twin,
        })
    }

    fn pruned(choices: &Choices) -> Vec<Choices> {
        let fewer = with_one_less(&choices.events);
        Vec::from_iter(fewer.map(|events| Choices {
            events,
            ..choices.clone()
        }))
    }

    fn write(choices: &Choices, _: &BTreeSet<String>) -> (Value, usize) {
        let (mut history, mut remotes) = (History::default(), Map::new());
        // The runner numbers the first commits in the order of their URLs.
        for (repository, folder) in
            BTreeMap::from_iter(REPOSITORIES.iter().copied().zip(&choices.remotes))
        {
            remotes.insert(
                format!("https://{repository}"),
                history.push(repository, BRANCHES[0], None, folder),
            );
        }
        let repositories = &REPOSITORIES[..choices.remotes.len()];
        choices
            .events
            .iter()
            .for_each(|event| history.take(*event, repositories));

        // Every clone is read back, in each of its folders. There is at least one to read.
        if history.clones.is_empty() {
            history.clone_of((repositories[0], Revision::Head));
        }
        let mut all = Vec::new();
        for (source, tree) in &history.clones {
            all.extend(
                tree.iter()
                    .map(|(folder, version)| (*source, *folder, version.clone())),
            );
        }
        let ((repository, revision), folder, version) = all.pop().expect("a clone has a folder");
        all.into_iter().for_each(|(source, folder, version)| {
            history.load(reference(source, folder, false), &version)
        });
        history.steps.push(json!("load"));

        let mut case = json!({
            "why": WHY, "since": 2, "remotes": remotes, "steps": history.steps,
            "clauses": [
                "kapso/reference/git-url", "kapso/reference/shorthand", "kapso/reference/cloned-once",
                "kapso/reference/branch-moves", "kapso/reference/pinned-never-moves",
            ],
            "reference": reference((repository, revision), folder, false), "expect": has_version(&version),
        });
        if let Some(twin) = choices.twin {
            let absent = match twin {
                Twin::Revision => reference((repository, Revision::Tag("v1.00")), folder, false),
                Twin::Folder => reference((repository, revision), "trad", false),
            };
            (case["edit"], case["control"]) = (json!({"reference": absent}), case["expect"].take());
            case["expect"] = json!({"error": {}});
        }
        (case, choices.events.len())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Revision {
    Head,
    Branch(&'static str),
    Tag(&'static str),
    /// By its number, from 1.
    Commit(usize),
}

/// A repository at a revision.
type Source = (&'static str, Revision);

/// The version of the harness in each folder of a commit.
type Tree = BTreeMap<&'static str, String>;

#[derive(Default)]
struct History {
    /// What each revision of each remote is now.
    remotes: BTreeMap<Source, Tree>,
    clones: BTreeMap<Source, Tree>,
    commits: usize,
    steps: Vec<Value>,
}

impl History {
    fn take(&mut self, event: Event, repositories: &[&'static str]) {
        let (source, updates, spelling) = match event {
            Event::Push {
                remote,
                branch,
                tag,
                folder,
            } => {
                let repository = *remote.get(repositories);
                let commits = self.push(repository, branch, tag, folder);
                return self
                    .steps
                    .push(json!({"push": {format!("https://{repository}"): commits}}));
            }
            Event::Load {
                remote,
                revision,
                spelling,
            } => {
                // Commits are many, so only the latest is among them.
                let own = self
                    .remotes
                    .keys()
                    .filter(|(repository, _)| repository == remote.get(repositories));
                let (commits, mut named): (Vec<Source>, Vec<Source>) =
                    own.partition(|(_, revision)| matches!(revision, Revision::Commit(_)));
                named.extend(commits.last());
                (*revision.get(&named), false, spelling)
            }
            Event::Revisit { .. } if self.clones.is_empty() => return,
            Event::Revisit {
                clone,
                updates,
                spelling,
            } => (
                **clone.get(&Vec::from_iter(self.clones.keys())),
                updates,
                spelling,
            ),
        };
        let folder = **spelling
            .folder
            .get(&Vec::from_iter(self.clone_of(source).keys()));
        let reference = reference(source, folder, spelling.is_shorthand);
        if updates {
            self.steps.push(json!({"update": {"reference": reference}}));
            if matches!(source.1, Revision::Head | Revision::Branch(_)) {
                self.clones.remove(&source);
            }
        }
        let version = self.clone_of(source)[folder].clone();
        self.load(reference, &version);
    }

    /// Gives the commits as a case writes them. A new branch starts from `main`, and a tag that exists is moved.
    fn push(
        &mut self,
        repository: &'static str,
        branch: &'static str,
        tag: Option<&'static str>,
        folder: &'static str,
    ) -> Value {
        self.commits += 1;
        let parents = [Revision::Branch(branch), Revision::Head];
        let parent = parents
            .iter()
            .find_map(|parent| self.remotes.get(&(repository, *parent)));
        let (mut tree, version) = (
            parent.cloned().unwrap_or_default(),
            format!("{}.0.0", self.commits),
        );
        let mut commit = json!({"version": version, "branch": branch});
        tree.insert(folder, version);
        let head = (branch == BRANCHES[0]).then_some(Revision::Head);
        let revisions = [Revision::Branch(branch), Revision::Commit(self.commits)];
        for revision in revisions
            .into_iter()
            .chain(head)
            .chain(tag.map(Revision::Tag))
        {
            self.remotes.insert((repository, revision), tree.clone());
        }
        tag.inspect(|tag| commit["tag"] = json!(tag));
        if !folder.is_empty() {
            commit["under"] = json!(folder);
        }
        json!([commit])
    }

    /// The clone, which is made if there is none.
    fn clone_of(&mut self, source: Source) -> &Tree {
        let now = &self.remotes[&source];
        self.clones.entry(source).or_insert_with(|| now.clone())
    }

    fn load(&mut self, reference: String, version: &str) {
        let steps = [
            json!({"load": {"reference": reference}}),
            json!({"expect": has_version(version)}),
        ];
        self.steps.extend(steps);
    }
}

fn has_version(version: &str) -> Value {
    json!({"result": {"harness": {"version": version}}})
}

fn reference((repository, revision): Source, folder: &str, is_shorthand: bool) -> String {
    let mut rest = match revision {
        Revision::Head => String::new(),
        Revision::Branch(name) | Revision::Tag(name) => format!("@{name}"),
        Revision::Commit(number) => format!("@{{{{ commit({number}) }}}}"),
    };
    if !folder.is_empty() {
        rest += &format!("#{folder}");
    }
    match repository.strip_prefix("github.com/") {
        Some(short) if is_shorthand && !rest.is_empty() => format!("{short}{rest}"),
        _ => format!("git+https://{repository}{rest}"),
    }
}
