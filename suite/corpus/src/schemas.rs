//! JSON Schemas of the corpus's files, for editors.

use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};

use crate::anchors::AnchorFile;
use crate::family_format::{Families, FamilyFormat, Schemas};
use crate::profile::Profile;
use crate::spec::{ClauseFile, RulingFile, SpecFile};
use crate::transform::WrittenTransform;
use crate::written::{CaseFile, WrittenCase};

/// Keywords that would refuse a part that a base completes, a shorthand or a template.
const STRICT: [&str; 9] = [
    "required",
    "type",
    "format",
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
    "uniqueItems",
    "default",
];

/// Each schema's name, the glob of the files that it describes, and the schema.
pub fn schemas(families: &Families) -> Vec<(String, String, Value)> {
    let named = |name: &str, glob: &str, schema| (name.to_owned(), glob.to_owned(), schema);
    let mut all = vec![
        named("profile", "profiles/*.yaml", root::<Profile>()),
        named("spec", "spec-text/*/spec.yaml", root::<SpecFile>()),
        named(
            "clauses",
            "spec-text/*/clauses/*.yaml",
            root::<ClauseFile>(),
        ),
        named("rulings", "spec-text/*/rulings.yaml", root::<RulingFile>()),
        named(
            "anchors",
            "spec-text/*/anchors/*.yaml",
            root::<AnchorFile>(),
        ),
    ];
    for family in families {
        let name = family.name();
        let glob = format!("fixtures/{name}/**/*.yaml");
        all.push((format!("cases-{name}"), glob, cases(*family)));
    }
    all
}

fn generator() -> SchemaGenerator {
    SchemaSettings::draft07().into_generator()
}

fn root<T: JsonSchema>() -> Value {
    generator().into_root_schema_for::<T>().to_value()
}

/// The shared keys of a case are checked. The family's own are only offered, and `lint` checks them.
fn cases(family: &dyn FamilyFormat) -> Value {
    let mut generator = generator();
    let Schemas { scenarios, expect } = family.schemas(&mut generator);
    let mut definitions = generator.take_definitions(true);
    let base = json!({"description": "The base that it is laid over."});
    let scenario = json!({"anyOf": scenarios, "properties": {"base": base}});
    definitions.insert("scenario".into(), scenario);
    definitions.insert("expect".into(), expect.to_value());
    definitions.values_mut().for_each(loosen);

    let (mut file, mut case) = (root::<CaseFile>(), root::<WrittenCase>());
    let refer = |name: &str| json!([{"$ref": format!("#/definitions/{name}")}]);
    case.as_object_mut().map(|fields| fields.remove("$schema"));
    (case["allOf"], case["required"]) = (refer("scenario"), json!(["case"]));
    case["properties"]["expect"]["allOf"] = refer("expect");
    case["properties"]["control"]["allOf"] = refer("expect");
    case["properties"]["edit"]["allOf"] = refer("scenario");
    file["properties"]["cases"]["items"] = case;
    let description = "In a bases.yaml: the parts that cases share, by name.";
    file["properties"]["bases"] = json!({"type": "object", "description": description});
    for key in ["transform", "invariant"] {
        let mut item = root::<WrittenTransform>();
        if let Some(fields) = item.as_object_mut() {
            fields.remove("$schema");
            if let Some(Value::Object(more)) = fields.remove("definitions") {
                definitions.extend(more);
            }
        }
        item["properties"][key] = json!({"type": "string", "description": "Its name."});
        file["properties"][format!("{key}s")] = json!({"type": "array", "items": item});
    }
    file["required"] = json!(["format"]);
    for (name, schema) in definitions {
        file["definitions"][name] = schema;
    }
    file
}

fn loosen(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        *schema = true.into();
        return;
    };
    keywords.retain(|keyword, _| !STRICT.contains(&&**keyword));
    for (strict, loose) in [
        ("oneOf", "anyOf"),
        ("enum", "examples"),
        ("const", "default"),
    ] {
        keywords
            .remove(strict)
            .map(|value| keywords.insert(loose.into(), value));
    }
    for (keyword, value) in keywords {
        match (&**keyword, value) {
            ("properties", Value::Object(parts)) => parts.values_mut().for_each(loosen),
            ("anyOf" | "allOf" | "items", Value::Array(parts)) => parts.iter_mut().for_each(loosen),
            ("items" | "additionalProperties", part) => loosen(part),
            _ => {}
        }
    }
}
