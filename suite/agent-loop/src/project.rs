//! The folders, the endpoints and the configuration of one scenario.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use harnesscheck_protocol::agent_loop::*;
use harnesscheck_world::{Listener, World};

use super::record::LoopWorld;
use super::{acp, provider};

/// The name of the one Agent.
pub(super) const AGENT: &str = "worker";

/// The names of the MCP server and of the AcpAgent.
const SERVER: &str = "desk";
const ACP_AGENT: &str = "coder";

const KEY_VARIABLE: &str = "MODEL_API_KEY";
const PRICES: Prices = Prices {
    input: 100.0,
    output: 500.0,
};

/// It lies beside the workspace, where no tool may reach.
pub(super) const OUTSIDE: [&str; 2] = ["outside.txt", "MARK-outside"];

pub(super) struct Project {
    pub(super) configure: Configure,
    world: Arc<LoopWorld>,
    endpoints: BTreeMap<String, Listener>,
    _agent: Option<Listener>,
}

pub(super) fn write(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}

impl Project {
    pub(super) fn build(
        world: &Arc<LoopWorld>,
        scene: &World,
        folder: std::path::PathBuf,
    ) -> io::Result<Self> {
        let scenario = &world.scenario;
        let root = folder.clone();
        let [config_dir, state_dir, workspace]: [PathBuf; 3] =
            ["config", "state", "workspace"].map(|name| root.join(name));
        [&config_dir, &state_dir, &workspace]
            .into_iter()
            .try_for_each(fs::create_dir)?;
        scenario
            .prompts
            .iter()
            .try_for_each(|(path, text)| write(&config_dir.join(path), text))?;
        scenario
            .files
            .iter()
            .try_for_each(|(path, text)| write(&workspace.join(path), text))?;
        scenario.links.iter().try_for_each(|(path, target)| {
            std::os::unix::fs::symlink(target, workspace.join(path))
        })?;
        write(&root.join(OUTSIDE[0]), OUTSIDE[1])?;

        let named = |name: &str| Metadata {
            name: name.to_owned(),
        };
        let mut manifests = vec![
            Manifest::Agent {
                metadata: named(AGENT),
                spec: scenario.agent.clone().into(),
            },
            Manifest::Schema {
                metadata: named(&scenario.agent.writes),
                spec: scenario.schema.clone(),
            },
        ];
        let (mut endpoints, mut agent) = (BTreeMap::new(), None);
        let mut env = BTreeMap::from([(KEY_VARIABLE.to_owned(), world.api_key.clone())]);
        for (name, alias) in &scenario.models {
            let (listener, factor) = (Listener::bind()?, alias.dearer.unwrap_or(1.0));
            let spec = ModelSpec {
                base_url: format!("http://{}/v1", listener.address),
                model: format!("{name}-model"),
                api_key_env: Some(KEY_VARIABLE.into()),
                fallbacks: alias.fallbacks.clone(),
                read_timeout_seconds: alias.read_timeout.map(u64::from),
                usd_per_million_tokens: Prices {
                    input: PRICES.input * factor,
                    output: PRICES.output * factor,
                },
            };
            manifests.push(Manifest::Model {
                metadata: named(name),
                spec,
            });
            endpoints.insert(name.clone(), listener);
        }
        if let Some(script) = &scenario.acp {
            commit(&workspace)?;
            let (listener, command) = acp::listen(world, &config_dir, &workspace)?;
            manifests.push(Manifest::AcpAgent {
                metadata: named(ACP_AGENT),
                spec: AcpAgentSpec {
                    command,
                    env: script.env.clone(),
                    model: None,
                    reports_cost: true,
                },
            });
            env.extend(
                acp::VARIABLES.map(|name| (name.to_owned(), format!("the value of {name}"))),
            );
            agent = Some(listener);
        }
        let server = McpServer {
            url: scene.tools_url("", SERVER),
            token: scene.token.clone(),
        };
        let (mcp_servers, test_command) = (
            [(SERVER.to_owned(), server)].into(),
            scenario.test_command.clone(),
        );
        let configure = Configure {
            manifests,
            config_dir,
            state_dir,
            workspace,
            env,
            mcp_servers,
            test_command,
            sandbox: Vec::new(),
        };
        Ok(Self {
            configure,
            world: world.clone(),
            endpoints,
            _agent: agent,
        })
    }

    /// Opens each endpoint that is due. Time counts from the first request, so an engine may be slow to start.
    pub(super) fn listen(&mut self) -> io::Result<()> {
        let elapsed = self
            .world
            .record()
            .attempts
            .first()
            .map_or(Duration::ZERO, |it| it.arrived.elapsed());
        for (name, listener) in &mut self.endpoints {
            let (alias, world, name) = (
                &self.world.scenario.models[name],
                self.world.clone(),
                name.clone(),
            );
            if !alias.refuses && elapsed.as_secs() >= alias.listens_after.unwrap_or(0).into() {
                listener.listen(move |stream| provider::serve(&world, &name, &stream))?;
            }
        }
        Ok(())
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        self.world.change(|record| record.is_over = true);
    }
}

/// An engine may well take the workspace's diff from git.
fn commit(workspace: &Path) -> io::Result<()> {
    let steps: [&[&str]; 3] = [
        &["init", "--template="],
        &["add", "."],
        &["commit", "--allow-empty", "-m", "Start"],
    ];
    for step in steps {
        let mut git = Command::new("git");
        git.env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        git.args([
            "-c",
            "user.name=harnesscheck",
            "-c",
            "user.email=",
            "-c",
            "maintenance.auto=false",
        ])
        .args(step)
        .current_dir(workspace);
        let ended = git
            .output()
            .map_err(|cause| io::Error::other(format!("git: {cause}")))?;
        if !ended.status.success() {
            return Err(io::Error::other(format!(
                "git: {}",
                String::from_utf8_lossy(&ended.stderr)
            )));
        }
    }
    Ok(())
}
