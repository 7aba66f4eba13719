//! Opening, killing, reopening and closing the runtime.

use std::collections::BTreeSet;
use std::fs;

use harnesscheck_protocol::harness::{self as wire, Authority, Configure, Principal};

use super::Driver;
use crate::Fault;
use crate::harness::seen::Kill;
use crate::harness::{PRINCIPAL, TARGET};
use crate::world::{Scene, Tool};

impl Driver<'_, '_, '_> {
    pub(super) fn open(&mut self) -> Result<(), Fault> {
        let configure = self.configuration();
        fs::create_dir_all(&configure.state_dir)?;
        let configured = self.stage.call_first(&configure)?;
        self.stage.also_kill(configured.kill);
        Ok(())
    }

    pub(super) fn close(&mut self) -> Result<(), Fault> {
        self.stage.call(&wire::Close {})?;
        self.stage.also_kill(None);
        Ok(())
    }

    pub(super) fn open_afresh(&mut self) -> Result<(), Fault> {
        self.close()?;
        self.generation += 1;
        self.seen.accepted.clear();
        self.open()
    }

    pub(super) fn crash(&mut self) -> Result<(), Fault> {
        self.stage.kill(&self.scene)?;
        let unfinished = self
            .seen
            .evaluations
            .iter()
            .filter(|(_, seen)| seen.is_unfinished());
        self.seen.kills.push(Kill {
            at: self.scene.thaw(""),
            unfinished: unfinished.map(|(label, _)| label.clone()).collect(),
        });
        self.open()?;
        self.stage.call(&wire::Recover {}).map(drop)
    }

    /// Kills the runtime if a trigger has fired, and says whether one had.
    pub(super) fn crash_if_due(&mut self) -> Result<bool, Fault> {
        let is_due = self.scene.state().kill_is_due;
        if is_due {
            self.crash()?;
        }
        Ok(is_due)
    }

    /// Counts a moment with no call in the way, and kills the runtime if this run's plan says here.
    pub(super) fn pause(&mut self, name: String) -> Result<bool, Fault> {
        let is_planned = self.plan.pause == Some(self.pauses.len());
        self.pauses.push(name);
        if is_planned {
            self.crash()?;
        }
        Ok(is_planned)
    }

    pub(super) fn authority(&self) -> Authority {
        let or_all = |tools: &Option<BTreeSet<String>>| {
            tools
                .clone()
                .unwrap_or_else(|| self.scenario.world.tools.keys().cloned().collect())
        };
        Authority {
            policy: or_all(&self.host.policy),
            principal: Principal {
                id: PRINCIPAL.into(),
                tools: or_all(&self.host.principal),
            },
            target: or_all(&self.host.target),
        }
    }

    fn configuration(&self) -> Configure {
        let tools = self
            .scenario
            .world
            .tools
            .iter()
            .filter(|(_, tool)| !tool.missing);
        let tools = tools.map(|(name, tool)| wire::Tool {
            name: name.clone(),
            description: Tool::DESCRIPTION.into(),
            target: TARGET.into(),
            input_schema: tool.input_schema(),
            output_schema: tool.output_schema.clone(),
            idempotent: tool.idempotent,
            needs_approval: tool.needs_approval,
        });
        Configure {
            state_dir: self.folder.join(format!("state-{}", self.generation + 1)),
            model: wire::Model {
                base_url: self.scene.model_url(""),
                name: Scene::MODEL_NAME.into(),
                api_key: self.scene.api_key.clone(),
            },
            targets: vec![wire::Target {
                id: TARGET.into(),
                url: self.scene.tools_url("", TARGET),
                token: self.scene.token.clone(),
            }],
            tools: tools.collect(),
            authority: self.authority(),
        }
    }
}
