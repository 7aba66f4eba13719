//! Reading parameters so that a part of the wrong type counts as absent. A mock service can then say which part is
//! wrong, and go on, where a strict parser would refuse the whole message.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Reads a struct, but only from an object: serde would also take a list of its fields.
pub(crate) fn read<T: DeserializeOwned + Default>(value: &Value) -> T {
    let object = Some(value).filter(|value| value.is_object());
    let parsed = object.and_then(|object| T::deserialize(object).ok());
    parsed.unwrap_or_default()
}

/// For a field that is not a struct.
pub(crate) fn plain<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(field)?).unwrap_or_default())
}

/// For a field that is a struct.
pub(crate) fn object<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    Value::deserialize(field).map(|value| read(&value))
}

/// For a field that is a list of structs.
pub(crate) fn objects<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<Vec<T>, D::Error> {
    plain(field).map(|items: Vec<Value>| items.iter().map(read).collect())
}
