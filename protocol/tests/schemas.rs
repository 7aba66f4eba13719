//! The committed JSON Schemas are those of the message types. `UPDATE_SCHEMAS=1` rewrites them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use harnesscheck_protocol::{Initialize, Method, harness::*};
use schemars::JsonSchema;

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Exchange<P, R> {
    params: P,
    result: R,
}

fn schema<M: Method<Result: JsonSchema> + JsonSchema>() -> (String, String) {
    let mut schema = schemars::schema_for!(Exchange<M, M::Result>);
    schema.insert("title".into(), M::NAME.into());
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    (format!("{}.json", M::NAME.replace('/', ".")), text)
}

#[test]
fn committed_schemas_are_current() {
    let generated = BTreeMap::from([
        schema::<Initialize>(),
        schema::<Configure>(),
        schema::<Authorize>(),
        schema::<Recover>(),
        schema::<Close>(),
        schema::<Install>(),
        schema::<List>(),
        schema::<SetDefault>(),
        schema::<Start>(),
        schema::<Await>(),
        schema::<Approve>(),
        schema::<Cancel>(),
        schema::<ReadBinding>(),
        schema::<ReadMind>(),
        schema::<ReadAudit>(),
    ]);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas/v1");
    for (name, text) in &generated {
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(folder.join(name), text).unwrap();
        }
        let committed = fs::read_to_string(folder.join(name)).unwrap_or_default();
        assert!(
            committed == *text,
            "{name} is stale: run with UPDATE_SCHEMAS=1"
        );
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), generated.len());
}
