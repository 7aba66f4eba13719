//! The model `trees`: a valid harness, and either one defect in it or changes to its files.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_corpus::lay_over;
use harnesscheck_engine::{Defect, Model, edit_between, with_one_less};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use serde_json::{Value, json};

use super::attachments::{self, Attachment, Kind, MODULES};
use super::{defects, hashes};

const WHY: &str =
    "A generated harness, with its findings and the changes of its hash known by construction.";
const LISTS: [&str; 4] = ["skills", "agents", "mcp_servers", "hooks"];

pub(crate) struct Trees;

#[derive(Debug, Clone)]
pub(crate) struct Choices {
    attachments: Vec<Attachment>,
    /// The modules that have a page of their own.
    pages: Vec<&'static str>,
    folder: &'static str,
    then: Then,
}

#[derive(Debug, Clone)]
enum Then {
    /// The harness has these other files too, and they change.
    Changes(Vec<(&'static str, &'static str)>, Vec<hashes::Change>),
    Defect([Index; 2]),
}

impl Model for Trees {
    const NAME: &'static str = "trees";
    const PROFILE: &'static str = "kapso-check";
    const UNIT: &'static str = "attachments and changes";

    type Choices = Choices;

    fn choices() -> impl Strategy<Value = Choices> {
        let then = prop_oneof![
            1 => (vec(hashes::file(), 0..4), vec(hashes::change(), 0..5))
                .prop_map(|(files, changes)| Then::Changes(files, changes)),
            2 => any::<[Index; 2]>().prop_map(Then::Defect),
        ];
        let folder = select(&["harness", "my harnéss", "skills/review"][..]);
        (
            vec(attachments::attachment(), 0..12),
            subsequence(MODULES, 0..3),
            folder,
            then,
        )
            .prop_map(|(attachments, pages, folder, then)| Choices {
                attachments,
                pages,
                folder,
                then,
            })
    }

    fn pruned(choices: &Choices) -> Vec<Choices> {
        let all = &choices.attachments;
        let alone = all
            .iter()
            .filter(|_| all.len() > 1)
            .map(|one| vec![one.clone()]);
        let fewer = alone.chain(with_one_less(all));
        Vec::from_iter(fewer.map(|attachments| Choices {
            attachments,
            ..choices.clone()
        }))
    }

    fn write(choices: &Choices, _: &BTreeSet<String>) -> (Value, usize) {
        let (mut all, mut names) = (choices.attachments.clone(), BTreeSet::new());
        all.retain(|one| names.insert((one.list(), one.name)));
        let harness = Harness::new(&all, &choices.pages);
        let mut case = json!({
            "why": WHY, "since": 2, "rulings": ["kapso/ruling/secrets"], "at": choices.folder,
            "clauses": [
                "kapso/check/summary-line", "kapso/check/need-modules", "kapso/check/warns-unlisted",
                "kapso/check/warns-unmentioned-skill",
            ],
            "programs": ["guard", "my guard", "serve"], "env": {"API_KEY": "abc"}, "files": {".env": "IN_DOTENV=abc\n"},
            "expect": harness.report,
        });
        lay_over(&mut case, harness.listed.clone());
        lay_over(&mut case, harness.unlisted);
        let mut size = all.len();
        match &choices.then {
            Then::Defect(place) => {
                if let Some(defective) = Defect::pick(&defects::all(), &harness.listed, *place) {
                    (case["control"], case["clauses"]) =
                        (case["expect"].take(), json!([defective.clause]));
                    case["edit"] = edit_between(&harness.listed, &defective.value, &Value::Null);
                    case["expect"] = json!({"fail": [defects::finding(&defective)]});
                }
            }
            Then::Changes(files, changes) => {
                let files = BTreeMap::from_iter(files.iter().copied());
                lay_over(&mut case["harness"], json!(files));
                let mut steps = vec![
                    json!("check"),
                    json!({"expect": case["expect"]}),
                    json!("load"),
                ];
                let mut expect = loaded(&all, &choices.pages);
                for (write, next) in hashes::steps(choices.folder, files, changes) {
                    steps.extend([json!({"expect": expect}), write, json!("load")]);
                    expect = next;
                }
                let more = [
                    "kapso/records/hash",
                    "kapso/python/manifest",
                    "kapso/python/has-content",
                ];
                case["clauses"]
                    .as_array_mut()
                    .into_iter()
                    .for_each(|clauses| clauses.extend(more.map(Value::from)));
                (case["steps"], case["expect"]) = (steps.into(), expect);
                size += changes.len();
            }
        }
        (case, size)
    }
}

/// A valid harness as the keys of a case, in two parts since only what is listed is certain to be checked.
struct Harness {
    listed: Value,
    unlisted: Value,
    /// What `check` must report.
    report: Value,
}

impl Harness {
    fn new(all: &[Attachment], pages: &[&str]) -> Self {
        let (mut listed, mut unlisted) = (json!({"harness": {"run.sh": "true\n"}}), json!({}));
        let (mut needs, mut warnings) = (Vec::new(), Vec::new());
        for (number, one) in all.iter().enumerate() {
            let (keys, lacking) = one.write(number);
            needs.extend(
                lacking
                    .iter()
                    .map(|name| json!({"about": name, "modules": one.modules})),
            );
            if one.modules.is_empty() {
                warnings.push(json!({"about": one.name}));
                lay_over(&mut unlisted, keys);
            } else {
                lay_over(&mut listed, keys);
            }
            for module in &one.modules {
                listed["modules"][module][one.list()] = json!(names(all, module, one.list()));
            }
        }
        // A module's own page mentions only its own skills, and the guardrails those of all other modules.
        for page in pages.iter().copied().chain(["guardrails"]) {
            let is_its_reader = |module: &&str| {
                *module == page || (page == "guardrails" && !pages.contains(module))
            };
            let skills = all
                .iter()
                .filter(|one| one.list() == "skills" && one.modules.iter().any(is_its_reader));
            let mentioned = skills
                .clone()
                .filter(|one| matches!(one.kind, Kind::Skill(_, true)));
            let text = format!(
                "Use: {}.\n",
                Vec::from_iter(mentioned.map(|one| one.name)).join(", ")
            );
            warnings.extend(
                skills
                    .filter(|one| !text.contains(one.name))
                    .map(|one| json!({"about": one.name})),
            );
            listed["harness"][format!("instructions/{page}.md")] = json!(text);
        }
        let mut report = json!({"needs": needs});
        if !warnings.is_empty() {
            report["warn"] = warnings.into();
        }
        // The page does not say whether what is not listed is counted, nor how a count of one is written.
        if all.iter().all(|one| !one.modules.is_empty()) {
            let counts = LISTS.map(|list| {
                let count = all.iter().filter(|one| one.list() == list).count();
                format!(
                    "{count} {}",
                    list.trim_start_matches("mcp_").trim_end_matches('s')
                )
            });
            report["result"] = json!({"summary": {"$in_order": counts}});
        }
        Self {
            listed,
            unlisted,
            report,
        }
    }
}

/// What `module` has under `list`.
fn names(all: &[Attachment], module: &str, list: &str) -> Vec<&'static str> {
    let own = all
        .iter()
        .filter(|one| one.list() == list && one.modules.contains(&module));
    own.map(|one| one.name).collect()
}

/// What a load must give.
fn loaded(all: &[Attachment], pages: &[&str]) -> Value {
    let mut modules = json!({});
    for module in MODULES {
        for list in LISTS {
            modules[module][list] = json!(names(all, module, list));
        }
    }
    let has_content = |module: &&&str| {
        pages.contains(module) || all.iter().any(|one| one.modules.contains(module))
    };
    let has_content = Vec::from_iter(MODULES.iter().filter(has_content));
    let has_content = if has_content.is_empty() {
        json!([])
    } else {
        json!({"$set": has_content})
    };
    json!({"result": {"harness": {"modules": modules, "has_content": has_content}}})
}
