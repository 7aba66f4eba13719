//! The tools that a deployment has, and their schemas (Yao Core §9.1).

use std::collections::BTreeMap;

use harnesscheck_protocol::harness::{self as wire, Configure};
use jsonschema::Validator;
use serde_json::Value;

use crate::{Error, Result};

pub(crate) struct Tool {
    pub(crate) declared: wire::Tool,
    input: Validator,
    output: Option<Validator>,
}

impl Tool {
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
            let (name, path) = (&self.declared.name, misfit.instance_path());
            format!(
                "the schema of {name} does not allow its {what}, at \"{path}\": {}",
                misfit.masked()
            )
        })
    }
}

pub(crate) fn tools(configuration: &Configure) -> Result<BTreeMap<String, Tool>> {
    let tools = configuration.tools.iter().map(|tool| {
        let wrong = |why: String| Error::Configuration(format!("the tool {} {why}", tool.name));
        if configuration
            .targets
            .iter()
            .all(|target| target.id != tool.target)
        {
            return Err(wrong(format!("is on the unknown target {}", tool.target)));
        }
        let compile = |schema| {
            jsonschema::validator_for(schema)
                .map_err(|cause| wrong(format!("has an invalid schema: {cause}")))
        };
        let (input, output) = (
            compile(&tool.input_schema)?,
            tool.output_schema.as_ref().map(compile).transpose()?,
        );
        Ok((
            tool.name.clone(),
            Tool {
                declared: tool.clone(),
                input,
                output,
            },
        ))
    });
    tools.collect()
}
