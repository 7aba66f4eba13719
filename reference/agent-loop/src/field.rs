//! Where each field of an `acp` agent's artifact comes from.

use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Field {
    Files,
    Summary,
    Extracted,
}

impl Field {
    /// Each property of the artifact's JSON Schema: its name, its own schema and where it comes from.
    pub(crate) fn all(schema: &Value) -> impl Iterator<Item = (&String, &Value, Self)> {
        let properties = schema.get("properties").and_then(Value::as_object);
        properties
            .into_iter()
            .flatten()
            .map(|(name, schema)| match &**name {
                "files" | "paths" => (name, schema, Self::Files),
                "summary" | "message" => (name, schema, Self::Summary),
                _ => (name, schema, Self::Extracted),
            })
    }
}
