//! The tools that a model is offered, in the order of their names.

use std::collections::BTreeMap;
use std::rc::Rc;

use harnesscheck_clients::chat::Tool;
use harnesscheck_clients::{Endpoint, mcp};
use serde_json::{Map, Value, json};

use crate::config::{Harness, Role};
use crate::halt::Halt;
use crate::turn::Turn;
use crate::workspace;

pub(super) enum Action {
    Submit,
    Plan,
    Task,
    Workspace(&'static workspace::Tool),
    Mcp {
        server: Rc<mcp::Client>,
        name: String,
    },
}

struct Entry {
    tool: Tool,
    action: Action,
    /// The item of `tools` that brings it. With none, it is the agent's own.
    listed_as: Option<String>,
    is_offered: bool,
}

pub(super) struct Toolbox(BTreeMap<String, Entry>);

fn object(properties: Map<String, Value>) -> Value {
    json!({"type": "object", "required": Vec::from_iter(properties.keys()), "properties": properties})
}

fn strings(names: &[&str]) -> Value {
    object(
        names
            .iter()
            .map(|name| ((*name).to_owned(), json!({"type": "string"})))
            .collect(),
    )
}

impl Toolbox {
    /// Every tool of the agent, and so of its subagents.
    pub(super) fn open(turn: &Turn<'_>) -> Result<Self, Halt> {
        let (agent, mut toolbox) = (turn.agent, Self(BTreeMap::new()));
        let mut submitted = Map::from_iter([("artifact".to_owned(), agent.schema.clone())]);
        if let Some(choose) = &turn.start.choose {
            let target = json!({"type": "string", "enum": choose.targets});
            let route = json!({"type": "array", "minItems": choose.min.max(1), "items": target});
            submitted.insert("route".into(), route);
        }
        let mut parameters = object(submitted);
        // The Schema's references start from the root, which is now one level up.
        if let Some(definitions) = agent.schema.get("$defs")
            && let Value::Object(root) = &mut parameters
        {
            root.insert("$defs".into(), definitions.clone());
        }
        toolbox.add(
            "submit",
            "Finishes the task.",
            parameters,
            Action::Submit,
            None,
        )?;

        if let Harness::Deep = agent.harness {
            let todos = object(Map::from_iter([(
                "todos".to_owned(),
                json!({"type": "array", "items": strings(&["content", "status"])}),
            )]));
            toolbox.add(
                "write_todos",
                "Replaces your plan.",
                todos,
                Action::Plan,
                None,
            )?;
        }
        if !agent.subagents.is_empty() {
            let listed = agent
                .spec
                .subagents
                .iter()
                .map(|subagent| format!("\n- {}: {}", subagent.name, subagent.description));
            let description = format!(
                "Hands work to one of these subagents, and gives its answer.{}",
                String::from_iter(listed)
            );
            toolbox.add(
                "task",
                &description,
                strings(&["subagent", "instructions"]),
                Action::Task,
                None,
            )?;
        }
        for listed in &agent.role.tools {
            if let Some(tool) = workspace::Tool::named(listed) {
                toolbox.add(
                    listed,
                    tool.description,
                    strings(tool.arguments),
                    Action::Workspace(tool),
                    Some(listed),
                )?;
            } else if let Some((prefix, at)) = listed
                .strip_prefix("mcp:")
                .and_then(|server| turn.config.project.mcp_servers.get_key_value(server))
            {
                let server = Rc::new(mcp::Client::new(Endpoint::new(&at.url, &at.token)));
                for Tool {
                    name,
                    description,
                    parameters,
                } in server
                    .tools()
                    .map_err(|cause| Halt::failed(format!("{listed}: {cause}")))?
                {
                    toolbox.add(
                        &format!("{prefix}__{name}"),
                        &description,
                        parameters,
                        Action::Mcp {
                            server: server.clone(),
                            name,
                        },
                        Some(listed),
                    )?;
                }
            }
        }
        Ok(toolbox)
    }

    fn add(
        &mut self,
        name: &str,
        description: &str,
        parameters: Value,
        action: Action,
        listed_as: Option<&String>,
    ) -> Result<(), Halt> {
        // Providers allow no other characters in a name.
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        let tool = Tool {
            name: name.clone(),
            description: description.to_owned(),
            parameters,
        };
        match self.0.insert(
            name,
            Entry {
                tool,
                action,
                listed_as: listed_as.cloned(),
                is_offered: false,
            },
        ) {
            Some(other) => Err(Halt::failed(format!(
                "two tools would be called {}",
                other.tool.name
            ))),
            None => Ok(()),
        }
    }

    /// From now on only the tools of `role` are offered, or can be called.
    pub(super) fn offer(&mut self, role: &Role, is_the_agent: bool) {
        for entry in self.0.values_mut() {
            entry.is_offered = entry
                .listed_as
                .as_ref()
                .map_or(is_the_agent, |listed| role.tools.contains(listed));
        }
    }

    pub(super) fn offered(&self) -> Vec<Tool> {
        self.0
            .values()
            .filter(|entry| entry.is_offered)
            .map(|entry| entry.tool.clone())
            .collect()
    }

    pub(super) fn find(&self, name: &str) -> Option<&Action> {
        self.0
            .get(name)
            .filter(|entry| entry.is_offered)
            .map(|entry| &entry.action)
    }
}
