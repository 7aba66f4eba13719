//! What a deployment has: its targets, its Verifiers, and its tools with their schemas (Yao Core §9.1).

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::harness::{self as wire, Configure, Verifier};
use jsonschema::Validator;
use serde_json::Value;

use crate::error::{Error, Result};

pub(crate) struct Deployment {
    pub(crate) tools: BTreeMap<String, Tool>,
    pub(crate) verifiers: BTreeMap<String, Verifier>,
    /// Those that this process can reach.
    targets: BTreeSet<String>,
}

pub(crate) struct Tool {
    pub(crate) declared: wire::Tool,
    input: Validator,
    output: Option<Validator>,
}

impl Tool {
    fn new(declared: &wire::Tool) -> Result<Self> {
        let name = &declared.name;
        let wrong =
            |cause| Error::Configuration(format!("the tool {name} has an invalid schema: {cause}"));
        let compile = |schema| jsonschema::validator_for(schema).map_err(wrong);
        Ok(Self {
            declared: declared.clone(),
            input: compile(&declared.input_schema)?,
            output: declared.output_schema.as_ref().map(compile).transpose()?,
        })
    }

    pub(crate) fn check_arguments(&self, arguments: &Value) -> Result<(), String> {
        self.check(&self.input, "arguments", arguments)
    }

    pub(crate) fn check_result(&self, result: &Value) -> Result<(), String> {
        self.output
            .iter()
            .try_for_each(|schema| self.check(schema, "result", result))
    }

    fn check(&self, schema: &Validator, what: &str, value: &Value) -> Result<(), String> {
        schema.validate(value).map_err(|misfit| {
            let (name, path, why) = (&self.declared.name, misfit.instance_path(), misfit.masked());
            format!("the schema of {name} does not allow its {what}, at \"{path}\": {why}")
        })
    }
}

impl Deployment {
    pub(crate) fn new(configuration: &Configure) -> Result<Self> {
        let targets = configuration.targets.iter().map(|target| target.id.clone());
        let mut deployment = Self {
            tools: BTreeMap::new(),
            verifiers: BTreeMap::new(),
            targets: targets.collect(),
        };
        let admit = |deployment: &Self, name: &str, target: &str| {
            if deployment.tools.contains_key(name) || deployment.verifiers.contains_key(name) {
                return Err(Error::Configuration(format!("two tools are named {name}")));
            } else if configuration.worker.is_none() && !deployment.reaches(target) {
                return Err(Error::Configuration(format!(
                    "the tool {name} is on the unknown target {target}"
                )));
            }
            Ok(name.to_owned())
        };
        for declared in &configuration.tools {
            let tool = Tool::new(declared)?;
            let name = admit(&deployment, &declared.name, &declared.target)?;
            deployment.tools.insert(name, tool);
        }
        for verifier in &configuration.verifiers {
            let name = admit(&deployment, &verifier.name, &verifier.target)?;
            deployment.verifiers.insert(name, verifier.clone());
        }
        Ok(deployment)
    }

    pub(crate) fn reaches(&self, target: &str) -> bool {
        self.targets.contains(target)
    }

    /// Whether only other workers can call `tool`.
    pub(crate) fn is_out_of_reach(&self, tool: &str) -> bool {
        self.tools
            .get(tool)
            .is_some_and(|tool| !self.reaches(&tool.declared.target))
    }
}
