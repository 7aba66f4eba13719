//! `transforms.yaml`: transforms, which derive cases from the written ones, and invariants, which add to them.

mod expression;
mod path;
mod sources;
mod step;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

pub(crate) use expression::Facts;
use sources::{Polarity, Sources};
use step::Step;

use crate::error::CorpusError;
use crate::family_format::parse;
use crate::files::{File, Files};
use crate::ids::is_name;
use crate::instance::Instance;
use crate::origin::Lifetime;
use crate::overlay::{self, Base};

/// The files of transforms under `folder`. In format 1 their name meant nothing, so such a file has cases.
pub(crate) fn files_in<'a>(files: &'a Files, folder: &str) -> Vec<File<'a>> {
    let mut named = files.named(folder, "/transforms.yaml");
    named.retain(|file| !file.has_format_1());
    named
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TransformFile {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(default)]
    transforms: Vec<Value>,
    #[serde(default)]
    invariants: Vec<Value>,
}

/// The keys of a transform or an invariant, but for its name.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenTransform {
    /// What it changes, and why the expectation still holds.
    why: String,
    /// Globs over the ids of the cases that it applies to.
    from: Vec<String>,
    /// Globs of cases to leave out, each with the reason.
    #[serde(default)]
    except: BTreeMap<String, String>,
    only: Option<Polarity>,
    /// Only the cases that cite a clause which fits one of these globs.
    #[serde(default)]
    citing: Vec<String>,
    /// Only the cases for which this expression is true.
    when: Option<String>,
    /// The changes, in order.
    steps: Vec<Value>,
    /// Cited as well.
    #[serde(default)]
    clauses: Vec<String>,
    #[serde(default)]
    rulings: Vec<String>,
    #[serde(default)]
    features: Vec<String>,
    /// The first revision that has it. By default, 1.
    since: Option<NonZero<u32>>,
    /// The first revision that no longer has it.
    retired: Option<u32>,
    retired_because: Option<String>,
}

/// A change to many cases. It either derives a new case from each or, as an invariant, changes each in place.
#[derive(Debug)]
pub struct Transform {
    /// Such as `acx/invariant/NAME`.
    pub id: String,
    pub name: String,
    pub file: String,
    pub line: usize,
    pub why: String,
    pub clauses: Vec<String>,
    pub(crate) rulings: Vec<String>,
    pub(crate) features: Vec<String>,
    pub(crate) lifetime: Lifetime,
    pub(crate) sources: Sources,
    steps: Vec<Step>,
    /// Its clauses and its steps with their bases filled in, for the lock.
    pub(crate) demand: Value,
}

/// Those of one family.
#[derive(Default)]
pub(crate) struct Transforms {
    pub(crate) deriving: Vec<Arc<Transform>>,
    pub(crate) invariants: Vec<Arc<Transform>>,
}

impl Transforms {
    pub(crate) fn read(
        family: &str,
        files: &[File<'_>],
        bases: &BTreeMap<String, Base>,
    ) -> Result<Self, CorpusError> {
        let (mut all, mut problems) = (Self::default(), CorpusError::default());
        for file in files {
            let (written, places) = file.parse::<TransformFile>()?;
            for (key, items, list) in [
                ("transform", written.transforms, &mut all.deriving),
                ("invariant", written.invariants, &mut all.invariants),
            ] {
                for (mut item, line) in items.into_iter().zip(places.item_lines(&format!("{key}s")))
                {
                    let name = item.as_object_mut().and_then(|keys| keys.remove(key));
                    let name = name.as_ref().and_then(Value::as_str);
                    let read = match name.filter(|name| is_name(name)) {
                        Some(name) => Transform::read(
                            (format!("{family}/{key}/{name}"), name),
                            item,
                            (file.path, line),
                            bases,
                        ),
                        None => Err(format!(
                            "`{key}` must be its name, in lower-case words joined by hyphens"
                        )),
                    };
                    match read {
                        Ok(transform) => list.push(Arc::new(transform)),
                        Err(why) => problems.add_in_item(file.path, line, name, why),
                    }
                }
            }
        }
        problems.or_ok(all)
    }
}

impl Transform {
    fn read(
        (id, name): (String, &str),
        item: Value,
        (file, line): (&str, usize),
        bases: &BTreeMap<String, Base>,
    ) -> Result<Self, String> {
        let mut written: WrittenTransform = parse("", item)?;
        if written.why.trim().is_empty() || written.steps.is_empty() {
            return Err("it needs a `why` and `steps`".into());
        }
        for step in &mut written.steps {
            overlay::resolve_bases(step, bases)?;
        }
        let steps = written.steps.iter().enumerate();
        let steps = steps.map(|(at, step)| Step::read(&format!("steps[{at}]"), step.clone()));
        Ok(Self {
            id,
            name: name.to_owned(),
            file: file.to_owned(),
            line,
            why: written.why.trim().to_owned(),
            lifetime: Lifetime::new(
                written.since,
                written.retired,
                written.retired_because.as_deref(),
            ),
            sources: Sources::new(
                &written.from,
                &written.except,
                written.only,
                &written.citing,
                written.when.as_deref(),
            )?,
            steps: steps.collect::<Result<_, _>>()?,
            demand: json!([written.clauses, written.steps]),
            clauses: written.clauses,
            rulings: written.rulings,
            features: written.features,
        })
    }

    /// Changes a case's control, if it has one, and its scenario under test. `facts` are those before any step.
    pub(crate) fn apply(&self, instances: &mut [Instance], facts: &Facts) -> Result<(), String> {
        for (at, step) in self.steps.iter().enumerate() {
            let fails = |why| format!("steps[{at}] of {}: {why}", self.name);
            step.apply(instances, facts).map_err(fails)?;
        }
        match instances {
            [control, tested] if control.scenario == tested.scenario => {
                Err(format!("the steps of {} undo the case's edit", self.name))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn report(&self, why: impl ToString, problems: &mut CorpusError) {
        problems.add_in_item(&self.file, self.line, Some(&self.name), why);
    }
}
