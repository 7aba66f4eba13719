//! I-JSON (RFC 7493), and its canonical form (RFC 8785).
//!
//! `serde_json::Value` keeps the last of two equal keys, so that two readers of one signed text could
//! see two documents. This tree refuses them, and borrows its strings from the row that it is read from.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Index;

use serde::de::{
    Deserialize, DeserializeOwned, Deserializer, Error, MapAccess, SeqAccess, Visitor,
};

use crate::finding::Findings;
use crate::rule::Rule;
use crate::words::has_a_control;

/// A value takes up to 64 bytes in a tree. A text may hold this many, and one more for each
/// [`BYTES_A_VALUE`] of its length, so that no tree is more than 16 times as large as its text.
const FREE_VALUES: usize = 100_000;
const BYTES_A_VALUE: usize = 4;

#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub(crate) enum Json<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    List(Box<[Json<'a>]>),
    /// In canonical order.
    Object(Box<[(Cow<'a, str>, Json<'a>)]>),
}

impl<'a> Json<'a> {
    pub(crate) fn parse(bytes: &'a [u8]) -> serde_json::Result<Self> {
        if bytes.starts_with("\u{feff}".as_bytes()) {
            return Err(Error::custom("it starts with a byte-order mark"));
        }
        if is_too_dense(bytes) {
            return Err(Error::custom(format!(
                "it has more than {FREE_VALUES} values and one for each {BYTES_A_VALUE} bytes"
            )));
        }
        serde_json::from_str(str::from_utf8(bytes).map_err(serde_json::Error::custom)?)
    }

    /// A tree that borrows from `value`.
    pub(crate) fn of(value: &'a serde_json::Value) -> Self {
        Self::deserialize(value).expect("a `Value` has no two equal keys")
    }

    /// Parses the document at `place`, or reports why it cannot.
    pub(crate) fn read(bytes: &'a [u8], place: &str, findings: &mut Findings) -> Option<Self> {
        Self::read_under(Rule::Json, bytes, place, findings)
    }

    /// As [`read`](Self::read), with the rule that a malformed text breaks.
    pub(crate) fn read_under(
        rule: Rule,
        bytes: &'a [u8],
        place: &str,
        findings: &mut Findings,
    ) -> Option<Self> {
        let report = |cause: serde_json::Error| {
            let line = Some(cause.line()).filter(|line| *line > 0);
            match is_too_dense(bytes) {
                true => findings.report(Rule::Limit, place, cause),
                false => {
                    findings.report_at(rule, place, line, format!("it is not valid JSON: {cause}"))
                }
            }
        };
        Self::parse(bytes).map_err(report).ok()
    }

    /// As [`read`](Self::read), for a text that is stored in canonical form.
    pub(crate) fn read_canonical(
        text: &'a str,
        place: &str,
        findings: &mut Findings,
    ) -> Option<Self> {
        let json = Self::read(text.as_bytes(), place, findings)?;
        let mut canonical = String::with_capacity(text.len());
        // With no backslash in the text, no string in it needs an escape.
        match memchr::memchr(b'\\', text.as_bytes()) {
            Some(_) => json.write(&mut canonical),
            None => json.write_with(quote, &mut canonical),
        }
        if canonical != text {
            findings.report(Rule::Canonical, place, "it is not in the form of RFC 8785");
        }
        Some(json)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let is_key = |name: &str| name.as_bytes().last() == key.as_bytes().last() && name == key;
        let found = self.fields().iter().find(|(name, _)| is_key(name));
        found.map(|(_, value)| value)
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        self.text() == Some(text)
    }

    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The strings of a list.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Self::text)
    }

    /// Gives `visit` each string with the key that it is under, and each key with none.
    pub(crate) fn each_text(&self, key: &str, visit: &mut impl FnMut(Option<&str>, &str)) {
        self.text().inspect(|text| visit(Some(key), text));
        for item in self.items() {
            item.each_text(key, visit);
        }
        for (key, value) in self.fields() {
            visit(None, key);
            value.each_text(key, visit);
        }
    }

    /// The canonical form of this object with one key set to `value`, or left out. No tree is copied.
    pub(crate) fn canonical_with(&self, key: &str, value: Option<&Self>) -> String {
        let others = self.entries().filter(|(name, _)| *name != key);
        let is_before = |(name, _): &(&str, &Self)| name.encode_utf16().lt(key.encode_utf16());
        let fields = (others.clone().take_while(is_before))
            .chain(value.map(|value| (key, value)))
            .chain(others.skip_while(is_before));
        let mut text = String::new();
        Self::write_fields(fields, write_text, &mut text);
        text
    }

    /// A valid document as its type. Numbers are in canonical form, so `5.0` is an integer.
    ///
    /// A `Value` takes up to 700 bytes for each object, so it is not for a text that is only being checked.
    pub(crate) fn to_typed<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(&self.to_string())
    }

    pub(crate) fn fields(&self) -> &[(Cow<'a, str>, Self)] {
        match self {
            Self::Object(fields) => fields,
            _ => &[],
        }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Self)> + Clone {
        self.fields().iter().map(|(key, value)| (&**key, value))
    }

    /// Appends its canonical form.
    pub(crate) fn write(&self, out: &mut String) {
        self.write_with(write_text, out);
    }

    fn write_with(&self, write_text: impl Fn(&str, &mut String) + Copy, out: &mut String) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
            Self::Number(number) => write_number(*number, out),
            Self::Text(text) => write_text(text, out),
            Self::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.extend((index > 0).then_some(','));
                    item.write_with(write_text, out);
                }
                out.push(']');
            }
            Self::Object(_) => Self::write_fields(self.entries(), write_text, out),
        }
    }

    fn write_fields<'j>(
        fields: impl Iterator<Item = (&'j str, &'j Self)>,
        write_text: impl Fn(&str, &mut String) + Copy,
        out: &mut String,
    ) where
        'a: 'j,
    {
        out.push('{');
        for (index, (key, value)) in fields.enumerate() {
            out.extend((index > 0).then_some(','));
            write_text(key, out);
            out.push(':');
            value.write_with(write_text, out);
        }
        out.push('}');
    }
}

/// Each value but the outermost is followed by a comma or a closing bracket.
fn is_too_dense(bytes: &[u8]) -> bool {
    let most = FREE_VALUES + bytes.len() / BYTES_A_VALUE;
    if bytes.len() <= most {
        return false;
    }
    let (mut values, mut is_in_text, mut bytes) = (0, false, bytes.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_text = !is_in_text,
            b'\\' => _ = bytes.next(),
            b',' | b']' | b'}' if !is_in_text => values += 1,
            _ => {}
        }
    }
    values > most
}

/// Without spare room. Shrinking a short vector in place would leave a gap that is too small to be used again.
fn exact<T>(mut items: Vec<T>) -> Box<[T]> {
    if items.len() < items.capacity() && items.len() < 1024 {
        let mut fitted = Vec::with_capacity(items.len());
        fitted.append(&mut items);
        return fitted.into();
    }
    items.into()
}

/// The canonical form of a value that the tool made itself.
pub(crate) fn canonical(value: &serde_json::Value) -> String {
    Json::of(value).to_string()
}

fn write_number(number: f64, out: &mut String) {
    match number as u32 {
        whole if f64::from(whole) == number => {
            write!(out, "{whole}").expect("a string takes any text")
        }
        _ => out.push_str(ryu_js::Buffer::new().format(number)),
    }
}

pub(crate) fn write_text(text: &str, out: &mut String) {
    if has_a_control(text) || memchr::memchr2(b'"', b'\\', text.as_bytes()).is_some() {
        // RFC 8785 §3.2.2.2 escapes just as serde_json does.
        write!(out, "{}", serde_json::Value::from(text)).expect("a string takes any text");
    } else {
        quote(text, out);
    }
}

fn quote(text: &str, out: &mut String) {
    out.push('"');
    out.push_str(text);
    out.push('"');
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        formatter.write_str(&text)
    }
}

/// What is not there is null.
impl Index<&str> for Json<'_> {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&Json::Null)
    }
}

impl<'de> Deserialize<'de> for Json<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Tree)
    }
}

struct Tree;

impl<'de> Visitor<'de> for Tree {
    type Value = Json<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'de>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'de>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Json<'de>, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'de>, E> {
        Ok(Json::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Json<'de>, A::Error> {
        let items = std::iter::from_fn(|| access.next_element().transpose());
        items.collect::<Result<_, _>>().map(exact).map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Json<'de>, A::Error> {
        let mut fields = Vec::new();
        while let Some((key, value)) = access.next_entry()? {
            let Json::Text(key) = key else {
                return Err(Error::custom("a key is not a string"));
            };
            fields.push((key, value));
        }
        // Among ASCII keys, the order of bytes is that of UTF-16.
        if fields.is_sorted_by(|one, other| one.0.is_ascii() && one.0.bytes().lt(other.0.bytes())) {
            return Ok(Json::Object(exact(fields)));
        }
        fields.sort_unstable_by(|one, other| one.0.encode_utf16().cmp(other.0.encode_utf16()));
        if let Some([(key, _), _]) = fields.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::custom(format!("the key {key:?} occurs twice")));
        }
        Ok(Json::Object(exact(fields)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;

    fn values() -> impl Strategy<Value = Value> {
        let text = || "[a\"\\\\\u{0}-\u{20}\u{7f}é\u{2028}\u{ff5e}😀]{0,4}";
        let leaf = prop_oneof![
            any::<f64>().prop_map(Value::from),
            any::<i32>().prop_map(Value::from),
            any::<Option<bool>>().prop_map(Value::from),
            text().prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 20, 5, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..5).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn another_canonicaliser_agrees(value in values()) {
            let theirs = serde_json_canonicalizer::to_string(&value).unwrap();
            prop_assert_eq!(canonical(&value), theirs);
        }
    }

    #[test]
    fn what_i_json_forbids_is_refused() {
        let deep = "[".repeat(100_000);
        for text in [
            r#"{"a":1,"\u0061":2}"#,
            r#""\ud800""#,
            "1e999",
            "\u{feff}1",
            &deep,
        ] {
            assert!(Json::parse(text.as_bytes()).is_err(), "{text:.20}");
        }
    }
}
