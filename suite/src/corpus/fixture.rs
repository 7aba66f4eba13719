//! Reading `fixtures/`: the part of a case that is the same in every family.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::time::Duration;

use harnesscheck_reports::Level;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use super::case::{Case, Fitted, Script};
use super::files::File;
use super::profile::Bounds;
use super::spec::Spec;
use super::{CorpusError, Files, Profile, overlay};
use crate::Need;
use crate::family;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CaseFile {
    #[serde(rename = "format")]
    #[schemars(with = "u8", range(min = 1, max = 1))]
    _format: IgnoredAny,
    again: Option<Again>,
    cases: Vec<Value>,
}

/// Has each case of a file run a second time, in another setting.
#[derive(Deserialize, JsonSchema)]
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

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BaseFile {
    #[serde(rename = "format")]
    #[schemars(with = "u8", range(min = 1, max = 1))]
    _format: IgnoredAny,
    bases: BTreeMap<String, Value>,
}

#[derive(Clone, Deserialize, JsonSchema)]
pub(super) struct WrittenCase {
    /// Its name, in lower-case words joined by hyphens. It ends its id, and never changes.
    case: String,
    /// The ids of the rules that it tests.
    clauses: Vec<String>,
    /// The mistake that it would catch.
    why: String,
    /// The ids of the rulings that it rests on.
    #[serde(default)]
    rulings: Vec<String>,
    /// The optional features that it needs.
    #[serde(default)]
    features: Vec<String>,
    /// The declared limits that its templates use.
    #[serde(default)]
    limits: Vec<String>,
    /// The first revision that has it. By default, 1.
    since: Option<NonZero<u32>>,
    /// The first revision that no longer has it.
    retired: Option<u32>,
    /// What turns the scenario, which is then its control, into the one that `expect` is about.
    edit: Option<Map<String, Value>>,
    /// What must come of the scenario without its edit.
    control: Option<Value>,
    /// What must come of it.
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
        let mut lines = file.lines_of("case");
        let mut problems = CorpusError::default();
        let mut cases = Vec::new();
        let mut names = std::collections::BTreeSet::new();
        let CaseFile {
            again, cases: all, ..
        } = file.parse()?;
        for mut written in all {
            let name = written["case"].as_str().unwrap_or("a case").to_owned();
            let line = lines
                .get_mut(&*name)
                .and_then(|lines| lines.pop_front())
                .unwrap_or(1);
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

        let (since, retired) = (written.since.map_or(1, NonZero::get), written.retired);
        if let Some(profile) = profiles
            .iter()
            .find(|it| it.revision < retired.unwrap_or(0).max(since))
        {
            return Err(format!(
                "{} has come only to revision {}; raise `revision` in the family's profiles",
                profile.name, profile.revision
            ));
        } else if retired.is_some_and(|retired| retired <= since) {
            return Err("`retired` must come after `since`".into());
        }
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
            since,
            retired,
            advisory,
            kills: false,
            waits: Duration::ZERO,
            needs: [Need::Folder].into(),
            limits,
            control,
            script,
        };
        check_scenarios(&mut case)?;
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
            rests_on_advice |= ruling.is_advisory;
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
fn check_scenarios(case: &mut Case) -> Result<(), String> {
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
        control => {
            case.waits = scenario.waits();
            for scenario in control.iter().chain([&scenario]) {
                case.kills |= scenario.kills();
                case.needs.extend(scenario.needs());
            }
            Ok(())
        }
    }
}
