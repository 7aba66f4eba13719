//! What a case does and expects. Reading that costs far more than reading its heading, so it is done on demand.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use crate::family_format::{FamilyFormat, Need, Traits, parse};
use crate::format_1::Migration;
use crate::instance::Instance;
use crate::overlay::{self, Base};
use crate::template::{Rendered, Renderer};
use crate::transform::{Facts, Transform};
use crate::written::{Heading, WrittenBody};

/// What all the cases of a family use.
pub(crate) struct Shared {
    family: &'static dyn FamilyFormat,
    pub(crate) bases: BTreeMap<String, Base>,
    migration: OnceLock<Migration>,
    rendered: Rendered,
}

impl Shared {
    pub(crate) fn new(family: &'static dyn FamilyFormat, bases: BTreeMap<String, Base>) -> Self {
        Self {
            family,
            bases,
            migration: OnceLock::new(),
            rendered: Rendered::default(),
        }
    }
}

impl fmt::Debug for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.family.name())
    }
}

#[derive(Debug)]
pub(crate) struct Body {
    pub(crate) shared: Arc<Shared>,
    /// The whole case, as its file has it.
    pub(crate) written: Arc<Value>,
    /// What the file's `again` lays over the scenario, if this is a twin.
    pub(crate) laid_over: Option<Value>,
    /// That of its file.
    pub(crate) format: u8,
    /// The least value of each limit that it uses.
    pub(crate) least: BTreeMap<String, u64>,
    /// What is done to the written case, if this one is derived.
    pub(crate) transform: Option<Arc<Transform>>,
    /// The invariants that its heading fits, in any revision. Their `when` may still leave it out.
    pub(crate) candidates: Vec<Arc<Transform>>,
    /// The revision whose invariants are run.
    pub(crate) revision: u32,
    pub(crate) cache: Cache,
}

#[derive(Debug, Default)]
pub(crate) struct Cache {
    resolved: OnceLock<Result<Resolved, String>>,
    facts: OnceLock<Facts>,
    traits: OnceLock<Result<Traits, String>>,
}

/// A body with its bases filled in and its edit made. It may still hold templates.
#[derive(Debug)]
pub(crate) struct Resolved {
    /// The control of a negative case, and then the scenario under test.
    pub(crate) instances: Vec<Instance>,
    /// The same before they were migrated from format 1, if that changed them. A lock may have their digest.
    pub(crate) unmigrated: Option<Vec<Instance>>,
    /// The names of the bases that it uses.
    bases: BTreeSet<String>,
}

impl Body {
    pub(crate) fn edit(&self) -> Option<&Value> {
        let edit = overlay::own_or_inherited(&self.written, "edit", &self.shared.bases);
        edit.ok()?.filter(|edit| !edit.is_null())
    }

    pub(crate) fn has_edit(&self) -> bool {
        self.edit().is_some()
    }

    /// What the `when` of a transform or an invariant sees.
    pub(crate) fn facts(&self) -> Result<&Facts, String> {
        let instances = &self.resolved()?.instances;
        Ok(self.cache.facts.get_or_init(|| self.facts_of(instances)))
    }

    fn facts_of(&self, instances: &[Instance]) -> Facts {
        Facts::of(&instances[instances.len() - 1], self.edit())
    }

    /// Those of every revision.
    pub(crate) fn invariants(&self) -> Result<Vec<&Transform>, String> {
        let mut fitting = Vec::new();
        for invariant in &self.candidates {
            let fits = invariant.sources.fits_body(|| self.facts());
            if fits.map_err(|why| format!("the invariant {}: {why}", invariant.name))? {
                fitting.push(&**invariant);
            }
        }
        Ok(fitting)
    }

    /// Has it stand as it did at `revision`, unless its family has not come so far.
    pub(crate) fn pin(&mut self, revision: u32) {
        self.revision = self.revision.min(revision);
        self.cache.traits.take();
    }

    pub(crate) fn standing_invariants(&self) -> Result<Vec<&Transform>, String> {
        let mut standing = self.invariants()?;
        standing.retain(|invariant| invariant.lifetime.has(self.revision));
        Ok(standing)
    }

    pub(crate) fn resolved(&self) -> Result<&Resolved, String> {
        let resolved = self.cache.resolved.get_or_init(|| self.resolve());
        resolved.as_ref().map_err(String::clone)
    }

    pub(crate) fn bases(&self) -> impl Iterator<Item = &Base> {
        let names = self
            .resolved()
            .into_iter()
            .flat_map(|resolved| &resolved.bases);
        names.map(|name| &self.shared.bases[name])
    }

    /// What running it involves, once the family has read it at the least limits.
    pub(crate) fn traits(&self) -> Result<&Traits, String> {
        let traits = self.cache.traits.get_or_init(|| self.describe());
        traits.as_ref().map_err(String::clone)
    }

    pub(crate) fn render(&self, limits: &BTreeMap<String, u64>) -> Result<Vec<Instance>, String> {
        let renderer = Renderer {
            limits,
            variables: self.shared.family.variables(),
            rendered: &self.shared.rendered,
        };
        let render = |instance: &Instance| {
            let render = |value| renderer.render(value).map_err(|why| instance.locate(why));
            Ok(Instance {
                scenario: render(&instance.scenario)?,
                expect: render(&instance.expect)?,
                ..*instance
            })
        };
        self.with_invariants()?.iter().map(render).collect()
    }

    /// What is run, with its templates not yet rendered.
    pub(crate) fn with_invariants(&self) -> Result<Cow<'_, [Instance]>, String> {
        let mut instances = Cow::from(&self.resolved()?.instances);
        for invariant in self.standing_invariants()? {
            invariant.apply(instances.to_mut(), self.facts()?)?;
        }
        Ok(instances)
    }

    fn resolve(&self) -> Result<Resolved, String> {
        let mut whole = Value::clone(&self.written);
        let used = overlay::resolve_bases(&mut whole, &self.shared.bases)?;
        if let Some(keys) = whole.as_object_mut() {
            keys.retain(|key, _| !Heading::KEYS.contains(&&**key));
        }
        let mut written: WrittenBody = parse("", whole)?;
        if let Some(top) = &self.laid_over {
            overlay::lay_over(&mut written.scenario, top.clone());
        }
        let as_written = instances_of(written)?;
        let is_format_1 = self.format == 1 || used.iter().any(|base| base.format == 1);
        let migrated = is_format_1.then(|| self.migrate(&as_written));
        let (mut instances, mut unmigrated) =
            match migrated.filter(|migrated| *migrated != as_written) {
                Some(migrated) => (migrated, Some(as_written)),
                None => (as_written, None),
            };
        if let Some(transform) = &self.transform {
            let facts = self.facts_of(&instances);
            transform.apply(&mut instances, &facts)?;
            unmigrated = None;
        }
        Ok(Resolved {
            instances,
            unmigrated,
            bases: used.iter().map(|base| base.name.clone()).collect(),
        })
    }

    fn migrate(&self, instances: &[Instance]) -> Vec<Instance> {
        let new = || Migration::new(self.shared.family.variables());
        let migration = self.shared.migration.get_or_init(new);
        let apply = |value: &Value| migration.apply(value, !self.least.is_empty());
        let migrate = |old: &Instance| Instance {
            scenario: apply(&old.scenario),
            expect: apply(&old.expect),
            ..*old
        };
        instances.iter().map(migrate).collect()
    }

    fn describe(&self) -> Result<Traits, String> {
        let mut all = Traits {
            needs: BTreeSet::from([Need::Folder]),
            ..Traits::default()
        };
        for mut instance in self.render(&self.least)? {
            let (scenario, expect) = (instance.scenario.take(), instance.expect.take());
            let traits = self.shared.family.describe(scenario, expect);
            let traits = traits.map_err(|why| instance.locate(why))?;
            if traits.is_negative && instance.is_control {
                return Err("its control accepts a refusal".into());
            } else if traits.is_negative && !self.has_edit() {
                return Err(
                    "a refusal can pass it, so it needs a control: write it with an `edit`".into(),
                );
            }
            all.waits = traits.waits;
            all.kills |= traits.kills;
            all.needs.extend(traits.needs);
        }
        Ok(all)
    }
}

fn instances_of(written: WrittenBody) -> Result<Vec<Instance>, String> {
    let tested = |scenario| Instance {
        scenario,
        expect: written.expect,
        is_control: false,
    };
    match (written.edit, written.control) {
        (Some(edit), control) => {
            let edited = tested(overlay::apply_edit(&written.scenario, edit)?);
            let control = Instance {
                scenario: written.scenario,
                expect: control.unwrap_or(json!({})),
                is_control: true,
            };
            Ok(vec![control, edited])
        }
        (None, None) => Ok(vec![tested(written.scenario)]),
        (None, Some(_)) => Err("`control` needs an `edit`".into()),
    }
}
