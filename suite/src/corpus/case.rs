//! `fixtures/`: the part of a case that is the same in every family.

use std::collections::BTreeMap;
use std::time::Duration;

use harnesscheck_protocol::Support;
use harnesscheck_reports::Level;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use super::files::File;
use super::profile::Bounds;
use super::spec::{Spec, Standing};
use super::{CorpusError, Files, Profile, overlay, template};
use crate::family::{self, Reader, Scenario};

/// One case of the corpus.
#[derive(Debug)]
pub struct Case {
    pub id: String,
    pub family: String,
    /// Its file, inside the corpus.
    pub file: String,
    pub line: usize,
    pub clauses: Vec<String>,
    pub rulings: Vec<String>,
    /// The optional features that it needs.
    pub features: Vec<String>,
    pub why: String,
    /// An advisory case is shown, and changes neither the verdict nor the exit code.
    pub advisory: bool,
    /// Whether it kills the implementation.
    pub kills: bool,
    /// How long it must wait on the clock, as for a backoff. Nearly always nothing.
    pub waits: Duration,
    pub(crate) limits: BTreeMap<String, Bounds>,
    /// The unedited scenario of a negative case.
    control: Option<Script>,
    script: Script,
}

/// A scenario and an expectation, which may still hold templates.
#[derive(Debug)]
struct Script {
    scenario: Value,
    expect: Value,
    reader: Reader,
}

/// A case fitted to one implementation's limits.
pub(crate) struct Fitted {
    pub(crate) control: Option<Box<dyn Scenario>>,
    pub(crate) scenario: Box<dyn Scenario>,
}

impl Case {
    /// Whether it counts towards the verdict on an implementation that claims `support`.
    pub fn is_required_of(&self, support: &Support) -> bool {
        !self.advisory && self.unclaimed_feature(support).is_none()
    }

    /// Whether it passes only if its control does.
    pub fn is_negative(&self) -> bool {
        self.control.is_some()
    }

    pub(crate) fn unclaimed_feature(&self, support: &Support) -> Option<&String> {
        self.features
            .iter()
            .find(|feature| !support.features.contains(*feature))
    }

    pub(crate) fn fit(&self, limits: &BTreeMap<String, u64>) -> Result<Fitted, String> {
        let control = self.control.as_ref().map(|control| control.fit(limits));
        Ok(Fitted {
            control: control
                .transpose()
                .map_err(|why| format!("in the control, {why}"))?,
            scenario: self.script.fit(limits)?,
        })
    }
}

impl Script {
    fn fit(&self, limits: &BTreeMap<String, u64>) -> Result<Box<dyn Scenario>, String> {
        let (mut scenario, mut expect) = (self.scenario.clone(), self.expect.clone());
        template::render(&mut scenario, limits)?;
        template::render(&mut expect, limits)?;
        (self.reader)(scenario, expect)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    again: Option<Again>,
    cases: Vec<Value>,
}

/// Has each case of a file run a second time, in another setting.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Again {
    /// What the second case's name ends with.
    suffix: String,
    /// Cited as well.
    clauses: Vec<String>,
    /// Laid over the scenario.
    with: Value,
}

impl Again {
    fn of(&self, mut written: WrittenCase) -> WrittenCase {
        written.case += &self.suffix;
        written.clauses.extend_from_slice(&self.clauses);
        overlay::lay_over(&mut written.scenario, self.with.clone());
        written
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BaseFile {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    bases: BTreeMap<String, Value>,
}

#[derive(Clone, Deserialize)]
struct WrittenCase {
    case: String,
    clauses: Vec<String>,
    why: String,
    #[serde(default)]
    rulings: Vec<String>,
    #[serde(default)]
    features: Vec<String>,
    #[serde(default)]
    limits: Vec<String>,
    edit: Option<Map<String, Value>>,
    control: Option<Value>,
    expect: Value,
    /// The family's own keys.
    #[serde(flatten)]
    scenario: Value,
}

/// What the cases of one family are read against.
pub(super) struct Family<'a> {
    pub(super) name: &'a str,
    pub(super) spec: &'a Spec,
    pub(super) profiles: &'a [Profile],
}

impl Family<'_> {
    pub(super) fn load_cases(&self, files: &Files) -> Result<Vec<Case>, CorpusError> {
        let folder = format!("fixtures/{}/", self.name);
        let (base_files, case_files): (Vec<_>, Vec<_>) = files
            .under(&folder)
            .into_iter()
            .partition(|file| file.path.ends_with("/bases.yaml"));
        let mut bases = BTreeMap::new();
        for file in base_files {
            for (name, base) in file.parse::<BaseFile>()?.bases {
                if bases.insert(name.clone(), base).is_some() {
                    return Err(CorpusError::at(
                        file.path,
                        1,
                        format!("another file has a base {name} too"),
                    ));
                }
            }
        }

        let mut problems = CorpusError::default();
        let mut cases = Vec::new();
        for file in case_files {
            cases.extend(
                problems
                    .note(self.read_file(file, &bases))
                    .into_iter()
                    .flatten(),
            );
        }
        problems.or_ok(cases)
    }

    fn read_file(
        &self,
        file: File<'_>,
        bases: &BTreeMap<String, Value>,
    ) -> Result<Vec<Case>, CorpusError> {
        let lines = file.lines_of("case");
        let mut problems = CorpusError::default();
        let mut cases = Vec::new();
        let mut names = std::collections::BTreeSet::new();
        let CaseFile {
            again, cases: all, ..
        } = file.parse()?;
        for mut written in all {
            let name = written["case"].as_str().unwrap_or("a case").to_owned();
            let line = lines.get(&*name).copied().unwrap_or(1);
            let mut read = |written: WrittenCase| match names.insert(written.case.clone()) {
                true => self.read_case(written, file.path, line),
                false => Err("there are two cases of this name".into()),
            };
            let read: Result<Vec<Case>, _> = overlay::resolve_bases(&mut written, bases)
                .and_then(|()| family::parse("", written))
                .and_then(|written: WrittenCase| {
                    let second = again.as_ref().map(|again| again.of(written.clone()));
                    [written].into_iter().chain(second).map(&mut read).collect()
                })
                .map_err(|why| CorpusError::at(file.path, line, format!("{name}: {why}")));
            cases.extend(problems.note(read).into_iter().flatten());
        }
        problems.or_ok(cases)
    }

    fn read_case(&self, written: WrittenCase, file: &str, line: usize) -> Result<Case, String> {
        let topic = &file["fixtures/".len()..file.len() - ".yaml".len()];
        let id = format!("{topic}/{}", written.case);
        if !super::is_name(&written.case) || !topic.split('/').all(super::is_name) {
            return Err(format!(
                "each part of {id} must be lower-case words joined by hyphens"
            ));
        }
        if written.why.trim().is_empty() {
            return Err("`why` is empty".into());
        }
        let advisory = self.is_advisory(&written)?;
        let profiles: Vec<&Profile> = (self.profiles.iter())
            .filter(|profile| profile.family == self.name && profile.has_all(&written.clauses))
            .collect();
        let limits = limits_in(&profiles, &written)?;

        let reader = family::reader(self.name).ok_or("its family is unknown")?;
        let script = |scenario, expect| Script {
            scenario,
            expect,
            reader,
        };
        let (control, script) = match (written.edit, written.control) {
            (Some(edit), control) => {
                let edited = overlay::apply_edit(&written.scenario, edit)?;
                let control = script(written.scenario, control.unwrap_or(json!({})));
                (Some(control), script(edited, written.expect))
            }
            (None, None) => (None, script(written.scenario, written.expect)),
            (None, Some(_)) => return Err("`control` needs an `edit`".into()),
        };
        let mut case = Case {
            id,
            family: self.name.to_owned(),
            file: file.to_owned(),
            line,
            clauses: written.clauses,
            rulings: written.rulings,
            features: written.features,
            why: written.why.trim().to_owned(),
            advisory,
            kills: false,
            waits: Duration::ZERO,
            limits,
            control,
            script,
        };
        (case.kills, case.waits) = check_scenarios(&case)?;
        match profiles.iter().find(|profile| case.kills && !profile.kills) {
            Some(profile) => Err(format!(
                "it kills the implementation, so it must cite a clause that is outside {}",
                profile.name
            )),
            None => Ok(case),
        }
    }

    fn is_advisory(&self, written: &WrittenCase) -> Result<bool, String> {
        if written.clauses.is_empty() {
            return Err("it cites no clause".into());
        }
        let mut cites_a_must = false;
        for id in &written.clauses {
            let clause = self
                .spec
                .clauses
                .get(id)
                .ok_or(format!("there is no clause {id}"))?;
            if clause.untestable.is_some() {
                return Err(format!("it cites {id}, which is marked untestable"));
            }
            cites_a_must |= clause.level == Level::Must;
        }
        let mut rests_on_advice = false;
        for id in &written.rulings {
            let ruling = self
                .spec
                .rulings
                .get(id)
                .ok_or(format!("there is no ruling {id}"))?;
            rests_on_advice |= ruling.cases == Standing::Advisory;
        }
        Ok(rests_on_advice || !cites_a_must)
    }
}

/// The bounds of the case's limits. Each profile that has the case must list its features and limits.
fn limits_in(
    profiles: &[&Profile],
    written: &WrittenCase,
) -> Result<BTreeMap<String, Bounds>, String> {
    if profiles.is_empty() {
        return Err("no profile has all of its clauses".into());
    }
    let mut limits = BTreeMap::new();
    for profile in profiles {
        let name = &profile.name;
        if let Some(feature) = written
            .features
            .iter()
            .find(|f| !profile.features.contains_key(*f))
        {
            return Err(format!("{name} has no feature {feature}"));
        }
        for limit in &written.limits {
            let bounds = profile
                .limits
                .get(limit)
                .ok_or(format!("{name} has no limit {limit}"))?;
            limits.insert(limit.clone(), *bounds);
        }
    }
    Ok(limits)
}

/// Has the family read the case, at the least limits, and says whether it kills and how long it waits.
fn check_scenarios(case: &Case) -> Result<(bool, Duration), String> {
    let least = case
        .limits
        .iter()
        .map(|(name, bounds)| (name.clone(), bounds.least));
    let Fitted { control, scenario } = case.fit(&least.collect())?;
    match control {
        None if scenario.is_negative() => {
            Err("a refusal can pass it, so it needs a control: write it with an `edit`".into())
        }
        Some(control) if control.is_negative() => Err("its control accepts a refusal".into()),
        control => Ok((
            scenario.kills() || control.is_some_and(|control| control.kills()),
            scenario.waits(),
        )),
    }
}
