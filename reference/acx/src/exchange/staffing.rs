//! Whether a workflow is ready: who fills its slots, and whether they can do its tasks (§14.2).

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Standard;
use super::discovery::{ID, IDS};
use crate::agent::Agent;
use crate::level::TIERS;
use crate::rule::Rule;
use crate::shape::Shape::{self, Closed, List, OneOf, Set};
use crate::shape::{FILLED, OID};
use crate::{Error, Host, Tool, documents};

#[rustfmt::skip]
pub(crate) const SKILL_SET: Shape = Closed(&[
    ("schemaVersion", OneOf(&["acx.cal-skillset/1"])),
    ("plays", List(1, &Closed(&[("role", FILLED), ("providesCapabilities?", Set(0, &FILLED)), ("canComplete?", Set(0, &FILLED))]))),
    ("references?", List(0, &Closed(&[("alias", ID), ("romDigest", OID), ("role?", FILLED)]))),
    ("processes?", IDS),
]);

#[derive(Deserialize)]
struct Team {
    participants: Vec<Participant>,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Participant {
    alias: String,
    rom_digest: Option<String>,
    #[serde(default)]
    slot: Slot,
    required: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Slot {
    role: Option<String>,
    min_level: Option<MinLevel>,
    capabilities: Vec<Wanted>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MinLevel {
    acx_level: Option<u64>,
    career_tier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wanted {
    task_type: String,
    #[serde(default)]
    stack: Vec<String>,
}

#[derive(Deserialize)]
struct Node {
    agent: Option<String>,
    #[serde(default)]
    requires: Needs,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Needs {
    skills: Vec<String>,
    capabilities: Vec<String>,
}

impl Tool {
    /// The ROM digest of the cartridge for each alias. Of several that would do, the one of the highest proven level is taken.
    pub fn staff(
        self,
        workflow: &Path,
        cartridges: &[PathBuf],
        host: &Host,
    ) -> Result<BTreeMap<String, String>, Error> {
        let team: Team = self.take_up(
            self.admit_document(workflow, Standard::Draft, host)?
                .content,
        )?;
        let mut candidates = Vec::new();
        for path in cartridges {
            match self.meet(path, host) {
                Ok(agent) => candidates.push((roles_of(&agent)?, agent)),
                // What does not verify is no candidate.
                Err(Error::Refused { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        let mut needs: BTreeMap<_, Vec<_>> = BTreeMap::new();
        team.nodes
            .iter()
            .for_each(|node| needs.entry(&node.agent).or_default().push(&node.requires));

        let (mut chosen, mut findings) = (BTreeMap::new(), self.findings());
        for participant @ Participant { alias, .. } in &team.participants {
            let covers = |agent: &Agent| {
                needs
                    .get(&Some(alias.clone()))
                    .into_iter()
                    .flatten()
                    .all(|it| it.are_met_by(agent))
            };
            let fitting = candidates
                .iter()
                .filter(|(roles, agent)| participant.takes(roles, agent));
            match fitting
                .map(|(_, agent)| agent)
                .max_by_key(|agent| (covers(agent), agent.inspection.level()))
            {
                Some(agent) => {
                    if !covers(agent) {
                        findings.report(
                            Rule::Coverage,
                            "",
                            format!(
                                "no cartridge that fits {alias} has all that its tasks require"
                            ),
                        );
                    }
                    chosen.insert(alias.clone(), agent.digest().to_owned());
                }
                None if participant.required == Some(false) => {}
                None => findings.report(Rule::Unstaffed, "", format!("no cartridge fits {alias}")),
            }
        }
        findings.or_refuse().map(|()| chosen)
    }
}

fn roles_of(agent: &Agent) -> Result<BTreeSet<String>, Error> {
    let skill_set = agent.document(documents::SKILL_SET)?;
    let played = skill_set["plays"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|it| it["role"].as_str());
    Ok(played.chain(agent.meta("role")).map(String::from).collect())
}

impl Participant {
    fn takes(&self, roles: &BTreeSet<String>, agent: &Agent) -> bool {
        let Slot {
            role,
            min_level,
            capabilities,
        } = &self.slot;
        let has = |wanted: &Wanted| {
            agent.capabilities.iter().any(|it| {
                it.task_type == wanted.task_type
                    && wanted.stack.iter().all(|purl| it.stack.contains(purl))
            })
        };
        let least = min_level.as_ref().map(|it| {
            let tier = TIERS
                .iter()
                .position(|tier| it.career_tier.as_deref() == Some(tier));
            it.acx_level.unwrap_or(0).max(5 * tier.unwrap_or(0) as u64)
        });
        self.rom_digest
            .as_ref()
            .is_none_or(|digest| digest == agent.digest())
            && role.as_ref().is_none_or(|role| roles.contains(role))
            && agent.inspection.level() >= least
            && capabilities.iter().all(has)
    }
}

impl Needs {
    fn are_met_by(&self, agent: &Agent) -> bool {
        self.skills
            .iter()
            .all(|name| agent.inspection.skills.iter().any(|it| it.name == *name))
            && self
                .capabilities
                .iter()
                .all(|name| agent.capabilities.iter().any(|it| it.task_type == *name))
    }
}
