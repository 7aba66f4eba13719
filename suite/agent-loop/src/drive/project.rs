//! The folders, the endpoints and the configuration of one scenario.

use std::collections::BTreeMap;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use harnesscheck_protocol::agent_loop::{
    AcpAgentSpec, Configure, Manifest, McpServer, Metadata, ModelSpec,
};
use harnesscheck_world::{AcpAgent, AcpConfig, Endpoints, World, write_file};

use super::world_config::acp_config;
use crate::scenario::{Alias, OUTSIDE_TEXT, Scenario};

/// The name of the Agent that is started.
pub(super) const AGENT: &str = "worker";

/// The names of the first MCP server and of the AcpAgent, as cases write them.
const MCP_SERVER: &str = "desk";
const ACP_AGENT: &str = "coder";

const KEY_VARIABLE: &str = "MODEL_API_KEY";

pub(super) struct Project {
    pub(super) configure: Configure,
    pub(super) endpoints: Endpoints,
    _agent: Option<AcpAgent>,
}

impl Project {
    /// `patience` is how long the engine may take over something that it must do.
    pub(super) fn build(
        scenario: &Scenario,
        world: &Arc<World>,
        root: &Path,
        patience: Duration,
    ) -> io::Result<Self> {
        let [config_dir, state_dir, workspace] =
            ["config", "state", "workspace"].map(|name| root.join(name));
        fs::create_dir(&state_dir)?;
        write_folder(&config_dir, &scenario.prompts)?;
        write_folder(&workspace, &scenario.files)?;
        for (path, target) in &scenario.links {
            std::os::unix::fs::symlink(target, workspace.join(path))?;
        }
        write_file(&root.join(scenario.outside_file()), OUTSIDE_TEXT)?;

        let endpoints = Endpoints::bind(world)?;
        let (mut manifests, mut env) = (agents_and_schemas(scenario), BTreeMap::new());
        for (place, (name, alias)) in scenario.models.iter().enumerate() {
            let variable = match scenario.audit.secrets {
                true => format!("{KEY_VARIABLE}_{place}"),
                false => KEY_VARIABLE.to_owned(),
            };
            env.insert(variable.clone(), world.key_of(name).to_owned());
            manifests.push(model(name, alias, variable, &endpoints));
        }
        let mut agent = None;
        if let Some(acp) = &scenario.acp {
            commit(&workspace)?;
            let config = acp_config(acp, &workspace, patience);
            let relay = config_dir.join(ACP_AGENT);
            let agent = agent.insert(AcpAgent::listen(world, config, &relay)?);
            manifests.extend(acp_agents(acp, &agent.command, &scenario.other_acp_agents));
            env.extend(
                AcpAgent::VARIABLES.map(|name| (name.to_owned(), format!("the value of {name}"))),
            );
        }
        let servers = scenario.other_servers().into_iter();
        let servers = servers.chain([MCP_SERVER.to_owned()]).map(|name| {
            let (url, token) = (world.tools_url("", &name), world.token_of(&name).to_owned());
            (name, McpServer { url, token })
        });
        let configure = Configure {
            manifests,
            config_dir,
            state_dir,
            workspace,
            env,
            mcp_servers: servers.collect(),
            test_command: scenario.test_command.clone(),
            sandbox: Vec::new(),
        };
        Ok(Self {
            configure,
            endpoints,
            _agent: agent,
        })
    }
}

fn write_folder(folder: &Path, files: &BTreeMap<String, String>) -> io::Result<()> {
    fs::create_dir(folder)?;
    files
        .iter()
        .try_for_each(|(path, text)| write_file(&folder.join(path), text))
}

fn named(name: &str) -> Metadata {
    Metadata { name: name.into() }
}

/// Each kind in the order of its names, so that the one which is meant may be neither the first nor the last.
fn agents_and_schemas(scenario: &Scenario) -> Vec<Manifest> {
    let (mut agents, mut schemas) = (
        scenario.other_agents.clone(),
        scenario.other_schemas.clone(),
    );
    agents.insert(AGENT.into(), scenario.agent.clone());
    schemas.insert(scenario.agent.writes.clone(), scenario.schema.clone());
    let agents = agents.into_iter().map(|(name, spec)| Manifest::Agent {
        metadata: named(&name),
        spec: spec.into(),
    });
    let schemas = schemas.into_iter().map(|(name, spec)| Manifest::Schema {
        metadata: named(&name),
        spec,
    });
    agents.chain(schemas).collect()
}

fn model(name: &str, alias: &Alias, key_variable: String, endpoints: &Endpoints) -> Manifest {
    Manifest::Model {
        metadata: named(name),
        spec: ModelSpec {
            base_url: endpoints.url(name),
            model: format!("{name}-model"),
            api_key_env: Some(key_variable),
            fallbacks: alias.fallbacks.clone(),
            read_timeout_seconds: alias.read_timeout.map(u64::from),
            usd_per_million_tokens: alias.prices(),
        },
    }
}

/// In the order of their names, so that the Agent's own may be neither the first nor the last.
fn acp_agents(acp: &AcpConfig, command: &[String], others: &[String]) -> Vec<Manifest> {
    let mut commands = BTreeMap::from([(ACP_AGENT, command.to_vec())]);
    for name in others {
        let mut command = command.to_vec();
        command.pop();
        command.push(name.clone());
        commands.insert(name, command);
    }
    let manifests = commands
        .into_iter()
        .map(|(name, command)| Manifest::AcpAgent {
            metadata: named(name),
            spec: AcpAgentSpec {
                command,
                env: acp.env.clone(),
                model: acp.model.clone(),
                reports_cost: acp.reports_cost.unwrap_or(true),
            },
        });
    manifests.collect()
}

/// An engine may well take the workspace's diff from git.
fn commit(workspace: &Path) -> io::Result<()> {
    let settings = "-c user.name=harnesscheck -c user.email= -c maintenance.auto=false";
    let failed = |cause: String| io::Error::other(format!("git: {cause}"));
    for step in ["init --template=", "add .", "commit --allow-empty -m Start"] {
        let ended = Command::new("git")
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .args(settings.split(' ').chain(step.split(' ')))
            .current_dir(workspace)
            .process_group(0)
            .output()
            .map_err(|cause| failed(cause.to_string()))?;
        if !ended.status.success() {
            return Err(failed(String::from_utf8_lossy(&ended.stderr).into()));
        }
    }
    Ok(())
}
