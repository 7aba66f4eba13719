//! Keeps the committed JSON Schemas those of the message types. `UPDATE_SCHEMAS=1` rewrites them.

use std::fs;
use std::path::Path;

use schemars::JsonSchema;

use crate::Method;

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Exchange<P, R> {
    params: P,
    result: R,
}

pub(crate) fn assert_current<M: Method<Result: JsonSchema> + JsonSchema>() {
    let mut schema = schemars::schema_for!(Exchange<M, M::Result>);
    schema.insert("title".into(), M::NAME.into());
    assert_committed(&M::NAME.replace('/', "."), schema);
}

pub(crate) fn assert_committed(name: &str, schema: schemars::Schema) {
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    let name = format!("schemas/v1/{name}.json");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&name);
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(&path, &text).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap_or_default();
    assert!(
        committed == text,
        "{name} is stale: run with UPDATE_SCHEMAS=1"
    );
}
