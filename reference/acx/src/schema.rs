//! The schemas of the specification's JSON documents, as constants.
//!
//! A JSON Schema can only accept or refuse. Real cartridges need a third answer, that a part differs
//! from its schema in a known way; and constant schemas cost nothing when the program starts.

use std::cmp::Ordering;
use std::fmt;

use crate::digest::{Digest, is_hex};
use crate::finding::Findings;
use crate::forms::{instant, is_name, is_reverse_dns, is_spdx};
use crate::json::Json;
use crate::rule::Rule;

/// An object's fields. A name that ends in `?` is optional.
type Fields = &'static [(&'static str, Schema)];

pub(crate) enum Schema {
    Any,
    Never,
    Bool,
    Text,
    OneOf(&'static [&'static str]),
    /// A string that passes a test, and what such a string is called.
    Form(&'static str, fn(&str) -> bool),
    /// With its least value.
    Integer(i64),
    /// With its least and greatest values.
    Number(f64, f64),
    /// With its least length.
    List(usize, &'static Schema),
    /// A list of strings that has at least these.
    Including(&'static [&'static str]),
    Closed(Fields),
    Open(Fields),
    Nullable(&'static Schema),
    /// What the schema asks for, and what real cartridges hold instead.
    Variant(&'static Schema, &'static Schema),
    /// A string of so many characters, at least and at most.
    Sized(usize, usize),
    /// A list with no repeat, with its least length.
    Set(usize, &'static Schema),
    /// An object with some field.
    Filled(&'static Schema),
    /// An object whose schema depends on the value of one key.
    Tagged(&'static str, &'static [(&'static str, Schema)]),
    /// A part that has a rule of its own.
    Under(Rule, &'static Schema),
}

pub(crate) const NUMBER: Schema = Schema::Number(f64::MIN, f64::MAX);
pub(crate) const TEXTS: Schema = Schema::List(0, &Schema::Text);
pub(crate) const FILLED: Schema = Schema::Form("a text that is not empty", |text| !text.is_empty());
pub(crate) const TIME: Schema = Schema::Form("an RFC 3339 time", |text| instant(text).is_some());
pub(crate) const SPDX: Schema = Schema::Form("an SPDX license expression", is_spdx);
pub(crate) const HEX_DIGEST: Schema = Schema::Form("64 hex digits", |text| is_hex(text, 64));
pub(crate) const OID: Schema =
    Schema::Form("sha256:<hex>", |text| Digest::from_oid(text).is_some());
pub(crate) const ENGINE: Schema = Schema::Closed(&[("id", FILLED), ("dim", Schema::Integer(1))]);

pub(crate) const ID: Schema = Schema::Form("a lower-case id of at most 128 characters", |text| {
    is_name(text, 128) && text.starts_with(|c: char| c.is_ascii_lowercase())
});
pub(crate) const IDS: Schema = Schema::Set(0, &ID);
pub(crate) const SOME_IDS: Schema = Schema::Set(1, &ID);
pub(crate) const VERSION: Schema = Schema::Form("a SemVer version", |text| {
    semver::Version::parse(text).is_ok()
});
pub(crate) const PUBLISHER: Schema = Schema::Form("a reverse-DNS name", |text| {
    text.split('/').next().is_some_and(is_reverse_dns)
});

/// Where a value is, spelled out only if it is wrong.
enum Path<'a> {
    Root,
    Key(&'a Path<'a>, &'a str),
    /// A key that the schema does not have.
    Unknown(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl Path<'_> {
    /// Its keys alone, as [`Findings::report_field`] takes them.
    fn write_keys(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parent, key) = match self {
            Self::Root => return Ok(()),
            Self::Item(parent, _) => return parent.write_keys(formatter),
            Self::Key(parent, key) => (parent, *key),
            Self::Unknown(parent, _) => (parent, "?"),
        };
        parent.write_keys(formatter)?;
        let dot = if matches!(parent, Self::Root) {
            ""
        } else {
            "."
        };
        write!(formatter, "{dot}{key}")
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => formatter.write_str("it"),
            Self::Key(Self::Root, key) | Self::Unknown(Self::Root, key) => formatter.write_str(key),
            Self::Key(parent, key) | Self::Unknown(parent, key) => {
                write!(formatter, "{parent}.{key}")
            }
            Self::Item(Self::Root, index) => write!(formatter, "item {index}"),
            Self::Item(parent, index) => write!(formatter, "{parent}[{index}]"),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Difference {
    KnownVariant,
    /// With its own rule, if it has one.
    Wrong(Option<Rule>),
}

const WRONG: Difference = Difference::Wrong(None);

/// Takes each difference, where it is, and what is said of that place.
type Sink<'a> = &'a mut dyn FnMut(Difference, &Path<'_>, fmt::Arguments<'_>);

impl Schema {
    /// Reports each difference under `rule`, and says whether there was none.
    pub(crate) fn check(
        &self,
        json: &Json<'_>,
        rule: Rule,
        place: &str,
        findings: &mut Findings,
    ) -> bool {
        self.check_tolerating(json, [rule, rule], place, findings)
    }

    /// As [`check`](Self::check), with the known variants together under the second rule.
    pub(crate) fn check_tolerating(
        &self,
        json: &Json<'_>,
        [rule, tolerance]: [Rule; 2],
        place: &str,
        findings: &mut Findings,
    ) -> bool {
        let (mut fits, mut variants) = (true, Vec::new());
        let mut sink = |difference, path: &Path<'_>, what: fmt::Arguments<'_>| match difference {
            Difference::KnownVariant if variants.len() < 6 => variants.push(path.to_string()),
            Difference::KnownVariant => {}
            Difference::Wrong(own) => {
                fits = false;
                let field = fmt::from_fn(|formatter| path.write_keys(formatter));
                let message = format_args!("{path} {what}");
                findings.report_field(own.unwrap_or(rule), place, field, message);
            }
        };
        self.walk(json, &Path::Root, &mut sink);
        if !variants.is_empty() {
            let message = format!("it differs from its schema at {}", variants.join(", "));
            findings.report(tolerance, place, message);
        }
        fits
    }

    pub(crate) fn fits(&self, json: &Json<'_>) -> bool {
        let mut fits = true;
        self.walk(json, &Path::Root, &mut |difference, _, _| {
            fits &= difference == Difference::KnownVariant
        });
        fits
    }

    fn walk(&self, json: &Json<'_>, path: &Path<'_>, sink: Sink<'_>) {
        match (self, json) {
            (Self::Any, _)
            | (Self::Bool, Json::Bool(_))
            | (Self::Text, Json::Text(_))
            | (Self::Nullable(_), Json::Null) => {}
            (Self::OneOf(words), Json::Text(text)) if words.contains(&&**text) => {}
            (Self::Form(_, test), Json::Text(text)) if test(text) => {}
            (Self::Integer(least), Json::Number(number))
                if number.fract() == 0.0 && *number >= *least as f64 => {}
            (Self::Number(least, most), Json::Number(number))
                if (least..=most).contains(&number) => {}
            (Self::Including(words), Json::List(items))
                if words
                    .iter()
                    .all(|word| items.iter().any(|item| item.is(word))) => {}
            (Self::List(least, each) | Self::Set(least, each), Json::List(items))
                if items.len() >= *least =>
            {
                for (index, item) in items.iter().enumerate() {
                    each.walk(item, &Path::Item(path, index), sink);
                }
                if let Self::Set(..) = self {
                    find_repeats(items, path, sink);
                }
            }
            (Self::Closed(fields) | Self::Open(fields), Json::Object(_)) => {
                self.walk_fields(fields, json, path, sink);
            }
            (Self::Nullable(schema), _) => schema.walk(json, path, sink),
            (Self::Variant(literal, real), _) if !literal.fits(json) && real.fits(json) => {
                sink(Difference::KnownVariant, path, format_args!("differs"));
            }
            (Self::Variant(Self::Never, schema) | Self::Variant(schema, _), _) => {
                schema.walk(json, path, sink);
            }
            (Self::Sized(least, most), Json::Text(text))
                if (*least..=*most).contains(&text.chars().count()) => {}
            (Self::Filled(schema), _) if !json.fields().is_empty() => schema.walk(json, path, sink),
            (Self::Tagged(key, schemas), _)
                if let Some((_, schema)) = schemas.iter().find(|(tag, _)| json[*key].is(tag)) =>
            {
                schema.walk(json, path, sink);
            }
            (Self::Under(rule, schema), _) => {
                schema.walk(json, path, &mut |difference, path, what| match difference {
                    WRONG => sink(Difference::Wrong(Some(*rule)), path, what),
                    _ => sink(difference, path, what),
                })
            }
            _ => sink(WRONG, path, format_args!("must be {self}")),
        }
    }

    fn walk_fields(&self, fields: Fields, json: &Json<'_>, path: &Path<'_>, sink: Sink<'_>) {
        let mut known = 0;
        for (written, schema) in fields {
            let name = written.strip_suffix('?').unwrap_or(written);
            let path = Path::Key(path, name);
            match json.get(name) {
                Some(value) => {
                    known += 1;
                    schema.walk(value, &path, sink);
                }
                None if name.len() < written.len() => {}
                None if let Self::Under(rule, _) = schema => sink(
                    Difference::Wrong(Some(*rule)),
                    &path,
                    format_args!("is missing"),
                ),
                None => sink(WRONG, &path, format_args!("is missing")),
            }
        }
        if matches!(self, Self::Closed(_)) && known < json.fields().len() {
            for (key, _) in json.fields() {
                let mut names = fields.iter().map(|(name, _)| name.trim_end_matches('?'));
                if !names.any(|name| name == key) {
                    let path = Path::Unknown(path, key);
                    sink(WRONG, &path, format_args!("is not a known field"));
                }
            }
        }
    }
}

fn find_repeats(items: &[Json<'_>], path: &Path<'_>, sink: Sink<'_>) {
    let mut order = Vec::from_iter(0..items.len());
    let compare = |one: usize, other: usize| items[one].partial_cmp(&items[other]);
    order.sort_by(|one, other| compare(*one, *other).unwrap_or(Ordering::Equal));
    for pair in order.windows(2) {
        if items[pair[0]] == items[pair[1]] {
            let path = Path::Item(path, pair[1]);
            sink(WRONG, &path, format_args!("is a repeat"));
        }
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => write!(formatter, "present"),
            Self::Never => write!(formatter, "absent"),
            Self::Bool => write!(formatter, "true or false"),
            Self::Text => write!(formatter, "a string"),
            Self::OneOf([word]) => write!(formatter, "{word:?}"),
            Self::OneOf(words) => write!(formatter, "one of {}", words.join(", ")),
            Self::Form(name, _) => write!(formatter, "{name}"),
            Self::Integer(i64::MIN) => write!(formatter, "an integer"),
            Self::Integer(least) => write!(formatter, "an integer of at least {least}"),
            Self::Number(f64::MIN, _) => write!(formatter, "a number"),
            Self::Number(least, f64::MAX) => write!(formatter, "a number of at least {least}"),
            Self::Number(least, most) => write!(formatter, "a number from {least} to {most}"),
            Self::List(0, _) => write!(formatter, "a list"),
            Self::List(least, _) => write!(formatter, "a list of at least {least}"),
            Self::Including(words) => write!(formatter, "a list with {}", words.join(" and ")),
            Self::Closed(_) | Self::Open(_) => write!(formatter, "an object"),
            Self::Sized(least, most) => {
                write!(formatter, "a string of {least} to {most} characters")
            }
            Self::Set(least, each) => Self::List(*least, each).fmt(formatter),
            Self::Filled(_) => write!(formatter, "an object that is not empty"),
            Self::Tagged(key, schemas) => {
                let tags = Vec::from_iter(schemas.iter().map(|(tag, _)| *tag)).join(", ");
                write!(formatter, "an object whose {key} is one of {tags}")
            }
            Self::Nullable(schema) | Self::Variant(schema, _) | Self::Under(_, schema) => {
                schema.fmt(formatter)
            }
        }
    }
}
