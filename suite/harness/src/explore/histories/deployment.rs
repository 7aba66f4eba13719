//! The model: what a deployment holds after each action (Harness §5, §7, §12), and the steps that led there.
//!
//! Each Evaluation is awaited before the next action, so all effects have one order. Where a runtime has a choice,
//! the model keeps every lawful outcome. It does so only for programs without an effect, and leaves the others out.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::actions::{Action, Decision, Reference, choose};
use super::catalog::{Catalog, Installed, Resolution};
use super::package::{self, CHARGE, Package, TOOLS, VERSIONS, Work};

const LIVE_REVOCATION: &str = "live-revocation";

/// The parts of a case.
pub(super) struct History {
    pub(super) scenario: Value,
    pub(super) expect: Value,
    pub(super) features: BTreeSet<&'static str>,
    pub(super) limits: BTreeSet<&'static str>,
    pub(super) size: usize,
}

struct Evaluation {
    label: String,
    /// What may be read of it. There are several only where the runtime has a choice.
    outcomes: Vec<Value>,
    /// The package whose charge waits for approval.
    pending: Option<Package>,
}

#[derive(Default)]
pub(super) struct Deployment {
    revokes_live: bool,
    catalog: Catalog,
    /// For these, `may_be_refused` means that the Objective may have no default.
    defaults: BTreeMap<&'static str, Resolution>,
    /// The tool that each of the host's lists leaves out.
    withheld: BTreeMap<&'static str, &'static str>,
    evaluations: Vec<Evaluation>,
    effects: Vec<Value>,

    packages: Map<String, Value>,
    steps: Vec<Value>,
    /// What is expected of the installs and the defaults that need not be accepted.
    doubtful_installs: Map<String, Value>,
    doubtful_defaults: Map<String, Value>,
    features: BTreeSet<&'static str>,
    limits: BTreeSet<&'static str>,
    size: usize,
}

fn failure(classes: &[&str], phases: &[&str]) -> Value {
    json!({"failure": {"class": classes, "phase": phases}})
}

fn not_bound() -> Value {
    failure(&["invalid-package", "stale"], &["start", "run"])
}

fn denied() -> Value {
    failure(&["denied-capability"], &["start", "run"])
}

impl Deployment {
    pub(super) fn new(claimed: &BTreeSet<String>) -> Self {
        Self {
            revokes_live: claimed.contains(LIVE_REVOCATION),
            ..Self::default()
        }
    }

    pub(super) fn take(&mut self, action: &Action) {
        self.size += self.try_to_take(action).map_or(0, |()| 1);
    }

    /// Gives nothing, and changes nothing, if the action is left out.
    fn try_to_take(&mut self, action: &Action) -> Option<()> {
        match *action {
            Action::Install(package) => self.install(package)?,
            Action::Upgrade(pick, work) => {
                let old = self.catalog.pick(pick)?.package;
                let version = self.catalog.0[*self.catalog.versions_of(old.id).last()?]
                    .package
                    .version
                    + 1;
                VERSIONS.get(version)?;
                self.install(Package {
                    version,
                    work,
                    ..old
                })?;
            }
            Action::Reinstall {
                package,
                is_folder,
                changed,
            } => {
                let old = self.catalog.pick(package)?.package;
                self.install(Package {
                    is_folder,
                    changed,
                    ..old
                })?;
            }
            Action::InstallInvalid(package, flaw) => {
                self.ensure_allowed(&package)?;
                let label = self.add_install(&Package {
                    is_folder: false,
                    ..package
                });
                self.packages[&label]["append"] = flaw.into();
                self.doubtful_installs
                    .insert(label, json!({"base": "invalid-package"}));
            }
            Action::SetDefault(objective, reference) => self.set_default(objective, reference)?,
            Action::Start {
                reference,
                objective,
                without,
            } => {
                let (mut request, resolution) = self.catalog.resolve(reference)?;
                if let Some(objective) = objective {
                    request["objective"] = objective.into();
                }
                self.start(request, &resolution, None, without)?;
            }
            Action::StartByDefault(pick) => {
                let objective = self
                    .defaults
                    .keys()
                    .nth(choose(pick, self.defaults.len())?)?;
                self.start_by_default(objective)?;
            }
            Action::StartUnknown(package) => {
                self.catalog.place_of(&package).is_none().then_some(())?;
                let label = self.add_package(&Package {
                    is_large: false,
                    ..package
                });
                self.add_start(json!({"package": label}), vec![not_bound()], None);
            }
            Action::Decide(pick, decision) => {
                let waiting = self.waiting();
                self.decide(waiting[choose(pick, waiting.len())?], decision)?;
            }
            Action::Rewrite(pick, with) => {
                let with = with
                    .and_then(|pick| self.catalog.pick(pick))
                    .map(|other| &other.label);
                let rewrite = json!({"package": self.catalog.pick(pick)?.label, "with": with});
                self.steps.push(json!({"rewrite": rewrite}));
            }
            Action::Withhold(list, tool) => self.withhold(list, tool)?,
            Action::Restart => self.steps.push(json!({"restart": {}})),
            Action::ReadBack => {
                self.read_back_choices();
                self.steps.push(json!({"check": self.readable()}));
            }
        }
        Some(())
    }

    /// No method reads a default, so each is read by starting it.
    pub(super) fn finish(mut self) -> History {
        for objective in Vec::from_iter(self.defaults.keys().copied()) {
            self.start_by_default(objective);
        }
        self.read_back_choices();
        let mut expect = self.readable();
        expect["mind"] = "unchanged".into();
        for (key, doubtful) in [
            ("installs", self.doubtful_installs),
            ("defaults", self.doubtful_defaults),
        ] {
            if !doubtful.is_empty() {
                expect[key] = doubtful.into();
            }
        }
        if self.catalog.0.len() > 1 {
            expect["distinct_hash"] = expect["catalog"].clone();
        }
        History {
            scenario: json!({"packages": self.packages, "world": package::world(), "steps": self.steps}),
            expect,
            features: self.features,
            limits: self.limits,
            size: self.size,
        }
    }

    fn readable(&self) -> Value {
        let evaluations = self.evaluations.iter().map(|evaluation| {
            let outcome = match &evaluation.outcomes[..] {
                [only] => only.clone(),
                _ => json!({"state": "any"}),
            };
            (evaluation.label.clone(), outcome)
        });
        json!({
            "catalog": Vec::from_iter(self.catalog.0.iter().map(|installed| &installed.label)),
            "evaluations": Map::from_iter(evaluations),
            "effects": self.effects,
        })
    }

    /// One expectation has one list of alternatives, so each Evaluation with several outcomes has a check of its own.
    fn read_back_choices(&mut self) {
        for Evaluation {
            label, outcomes, ..
        } in &self.evaluations
        {
            if outcomes.len() > 1 {
                let alternatives = outcomes
                    .iter()
                    .map(|outcome| json!({"evaluations": {label: outcome}}));
                self.steps
                    .push(json!({"check": {"any_of": Value::from_iter(alternatives)}}));
            }
        }
    }

    fn is_withheld(&self, tool: &str) -> bool {
        self.withheld.values().any(|withheld| *withheld == tool)
    }

    /// A runtime may refuse to install or to select a package that it could not run.
    fn ensure_allowed(&self, package: &Package) -> Option<()> {
        let mut tools = package.work.tools().iter();
        tools.all(|tool| !self.is_withheld(tool)).then_some(())
    }

    fn add_package(&mut self, package: &Package) -> String {
        let label = format!("p{}", self.packages.len() + 1);
        self.limits
            .extend(package.is_large.then_some("source_bytes"));
        self.packages.insert(label.clone(), package.written());
        label
    }

    fn add_install(&mut self, package: &Package) -> String {
        let label = self.add_package(package);
        self.steps.push(json!({"install": label}));
        label
    }

    fn install(&mut self, package: Package) -> Option<()> {
        self.ensure_allowed(&package)?;
        let Some(place) = self.catalog.place_of(&package) else {
            // A runtime may refuse a version that is lower than one it has.
            let mut versions = self.catalog.versions_of(package.id).into_iter();
            versions
                .all(|place| self.catalog.0[place].package.version < package.version)
                .then_some(())?;
            let label = self.add_install(&package);
            self.catalog.0.push(Installed {
                label,
                package,
                is_repeated: false,
            });
            return Some(());
        };
        let (label, first) = (self.add_install(&package), &mut self.catalog.0[place]);
        let mut outcome = failure(&["invalid-package", "invalid-entry"], &["install"]);
        if package.has_the_content_of(&first.package) {
            (first.is_repeated, outcome) = (true, "any".into());
            self.steps
                .push(json!({"check": {"same_hash": [first.label, label]}}));
        }
        self.doubtful_installs.insert(label, outcome);
        Some(())
    }

    fn set_default(&mut self, objective: &'static str, reference: Reference) -> Option<()> {
        let (mut request, mut new) = self.catalog.resolve(reference)?;
        // A wrong hash may be found only when the default is used.
        new.packages.first()?;
        new.packages
            .iter()
            .try_for_each(|place| self.ensure_allowed(&self.catalog.0[*place].package))?;
        if new.may_be_refused {
            self.doubtful_defaults
                .insert(objective.into(), "any".into());
            if let Some(old) = self.defaults.get(objective) {
                new.packages.extend(&old.packages);
                new.may_be_refused = old.may_be_refused;
            }
            new.packages.sort_unstable();
            new.packages.dedup();
        }
        request["objective"] = objective.into();
        self.steps.push(json!({"default": request}));
        self.defaults.insert(objective, new);
        Some(())
    }

    /// With no default, a runtime may run a loop of its own, of which the model knows nothing.
    fn start_by_default(&mut self, objective: &'static str) -> Option<()> {
        let mut default = self
            .defaults
            .get(objective)
            .filter(|default| !default.may_be_refused)?
            .clone();
        default.may_be_refused = default
            .packages
            .iter()
            .any(|place| self.catalog.is_superseded(*place));
        self.start(
            json!({"objective": objective}),
            &default,
            Some(objective),
            None,
        )
    }

    fn start(
        &mut self,
        mut request: Value,
        resolution: &Resolution,
        inherited_from: Option<&str>,
        without: Option<&str>,
    ) -> Option<()> {
        let is_certain = resolution.packages.len() == 1 && !resolution.may_be_refused;
        let candidates = Vec::from_iter(
            resolution
                .packages
                .iter()
                .map(|place| self.catalog.0[*place].clone()),
        );
        let has_effects = |installed: &Installed| !installed.package.work.tools().is_empty();
        (is_certain || !candidates.iter().any(has_effects)).then_some(())?;
        if without.is_some() {
            request["lease"] = TOOLS
                .into_iter()
                .filter(|tool| Some(*tool) != without)
                .collect();
        }
        let (mut outcomes, mut pending) = (Vec::new(), None);
        for Installed { label, package, .. } in candidates {
            let mut outcome = self.run(&package, without);
            outcome["binding"] = json!({"package": label});
            if let Some(objective) = inherited_from {
                outcome["binding"]["inherited_from"] = objective.into();
            }
            pending = (outcome["state"] == "waiting").then_some(package);
            outcomes.push(outcome);
        }
        outcomes.extend(resolution.may_be_refused.then(not_bound));
        self.add_start(request, outcomes, pending);
        Some(())
    }

    /// Adds the effects of a program up to where it ends or waits, and says which it does.
    fn run(&mut self, package: &Package, without: Option<&str>) -> Value {
        let tools = package.work.tools();
        if tools
            .iter()
            .any(|tool| self.is_withheld(tool) || Some(*tool) == without)
        {
            // Yao Core §8.2: before any effect.
            return denied();
        }
        let unapproved = tools.iter().filter(|tool| **tool != CHARGE);
        self.effects
            .extend(unapproved.map(|tool| package.effect(tool)));
        match package.work {
            Work::Return | Work::Read => json!({"value": package.value()}),
            Work::Charge => json!({"state": "waiting"}),
            Work::CallWhatIsDown => failure(&["tool"], &["run"]),
            Work::DivideByZero => failure(&["value"], &["run"]),
        }
    }

    fn add_start(&mut self, mut request: Value, outcomes: Vec<Value>, pending: Option<Package>) {
        let label = format!("e{}", self.evaluations.len() + 1);
        request["as"] = json!(label);
        self.steps
            .extend([json!({"start": request}), json!({"await": label})]);
        self.evaluations.push(Evaluation {
            label,
            outcomes,
            pending,
        });
    }

    fn waiting(&self) -> Vec<usize> {
        let places = 0..self.evaluations.len();
        places
            .filter(|place| self.evaluations[*place].pending.is_some())
            .collect()
    }

    fn decide(&mut self, place: usize, decision: Decision) -> Option<()> {
        let is_withheld = self.is_withheld(CHARGE);
        let Evaluation {
            label,
            outcomes,
            pending,
        } = &mut self.evaluations[place];
        let package = pending.take()?;
        let (step, mut outcome) = match decision {
            Decision::Approve if is_withheld => ("approve", denied()),
            Decision::Approve => {
                self.effects.push(package.effect(CHARGE));
                ("approve", json!({"value": package.value()}))
            }
            Decision::Deny => ("deny", denied()),
            Decision::Cancel => ("cancel", json!({"state": "cancelled"})),
        };
        outcome["binding"] = outcomes.first()?["binding"].clone();
        *outcomes = vec![outcome];
        self.steps
            .extend([json!({step: label}), json!({"await": label})]);
        Some(())
    }

    fn withhold(&mut self, list: &'static str, tool: Option<&'static str>) -> Option<()> {
        match tool {
            Some(tool) => drop(self.withheld.insert(list, tool)),
            None => drop(self.withheld.remove(list)?),
        }
        let allowed = Vec::from_iter(TOOLS.into_iter().filter(|other| Some(*other) != tool));
        let step = if self.revokes_live {
            "authorize"
        } else {
            "restart"
        };
        self.features
            .extend(self.revokes_live.then_some(LIVE_REVOCATION));
        self.steps.push(json!({step: {list: allowed}}));
        // A runtime may fail what waits at once, or when it is approved. So it is approved at once.
        for place in self.waiting().into_iter().filter(|_| tool == Some(CHARGE)) {
            self.decide(place, Decision::Approve);
        }
        Some(())
    }
}
