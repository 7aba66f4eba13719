//! What the type of an observation says of it, read from that type's JSON Schema.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

/// The schema keyword by which a field says what its texts or keys name, as in
/// `#[schemars(extend("names" = "tool"))]`.
const NAMES: &str = "names";

/// The fields, items and values that one part of an observation can have.
#[derive(Clone, Copy)]
pub struct Outline {
    schema: &'static Value,
    /// Whether a correct implementation may leave it out.
    pub(super) is_optional: bool,
    /// The kind of thing of the scenario that its texts or its keys name.
    pub(super) names: Option<&'static str>,
}

impl Outline {
    pub fn of<T: JsonSchema + 'static>() -> Self {
        // Every command loads every case, so each type's schema is made once.
        static SCHEMAS: Mutex<BTreeMap<TypeId, &Value>> = Mutex::new(BTreeMap::new());
        let mut schemas = SCHEMAS.lock().unwrap_or_else(PoisonError::into_inner);
        Self::new(schemas.entry(TypeId::of::<T>()).or_insert_with(|| {
            let settings =
                SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
            let schema = settings.into_generator().into_root_schema_for::<T>();
            Box::leak(Box::new(schema.to_value()))
        }))
    }

    fn new(schema: &'static Value) -> Self {
        Self {
            schema,
            is_optional: false,
            names: schema[NAMES].as_str(),
        }
    }

    /// The schemas of the forms that it can take.
    fn forms(self) -> Vec<&'static Value> {
        let any_of = self.schema["anyOf"].as_array();
        let Some(forms) = any_of.or(self.schema["oneOf"].as_array()) else {
            return vec![self.schema];
        };
        Vec::from_iter(forms.iter().flat_map(|form| Self::new(form).forms()))
    }

    /// Whether it is any JSON at all, such as a document that the implementation wrote.
    pub(super) fn is_document(self) -> bool {
        self.forms().iter().any(|form| form["type"].is_null())
    }

    /// Whether it can be of this type of JSON Schema. An integer is a `number`.
    pub(super) fn can_be(self, wanted: &str) -> bool {
        let is_wanted = |name: &Value| name == wanted || (name == "integer" && wanted == "number");
        let has_it = |form: &&Value| match &form["type"] {
            Value::Array(names) => names.iter().any(is_wanted),
            name => name.is_null() || is_wanted(name),
        };
        self.forms().iter().any(has_it)
    }

    /// The only texts that it can be, if it is an enumeration.
    pub(super) fn choices(self) -> Option<Vec<&'static str>> {
        let mut choices = Vec::new();
        for form in self.forms() {
            match form["enum"].as_array() {
                _ if form["type"] == "null" => {}
                Some(listed) => choices.extend(listed.iter().filter_map(Value::as_str)),
                None => choices.push(form["const"].as_str()?),
            }
        }
        Some(choices)
    }

    /// The fields that its type declares.
    pub fn keys(self) -> BTreeSet<&'static str> {
        let forms = self.forms().into_iter();
        let declared = forms.filter_map(|form| form["properties"].as_object());
        declared.flatten().map(|(key, _)| &**key).collect()
    }

    /// Nothing, if it can have no such field.
    pub fn field(self, key: &str) -> Option<Self> {
        if self.is_document() {
            return Some(Self::new(&Value::Bool(true)));
        }
        self.forms().into_iter().find_map(|form| {
            let Some(declared) = form["properties"].get(key) else {
                let other = form.get("additionalProperties");
                return other.filter(|other| **other != false).map(Self::new);
            };
            let mut required = form["required"].as_array().into_iter().flatten();
            Some(Self {
                is_optional: !required.any(|name| name == key),
                ..Self::new(declared)
            })
        })
    }

    pub(super) fn item(self) -> Self {
        let items = self.forms().into_iter().find_map(|form| form.get("items"));
        Self {
            names: self.names,
            ..Self::new(items.unwrap_or(&Value::Bool(true)))
        }
    }
}
