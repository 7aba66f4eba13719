//! The shapes of the specification's JSON documents.
//!
//! A JSON Schema can only accept or refuse. Real cartridges need a third answer, that a part differs
//! from its schema in a known way; and constant shapes cost nothing when the program starts.

use std::cmp::Ordering;
use std::fmt;

use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use crate::digest::{Digest, is_hex};
use crate::finding::Findings;
use crate::json::Json;
use crate::rule::Rule;

/// An object's fields. A name that ends in `?` is optional.
type Fields = &'static [(&'static str, Shape)];

pub(crate) enum Shape {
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
    List(usize, &'static Shape),
    /// A list of strings that has at least these.
    Including(&'static [&'static str]),
    Closed(Fields),
    Open(Fields),
    Nullable(&'static Shape),
    /// What the schema asks for, and what real cartridges hold instead.
    Variant(&'static Shape, &'static Shape),
    /// A string of so many characters, at least and at most.
    Sized(usize, usize),
    /// A list with no repeat, with its least length.
    Set(usize, &'static Shape),
    /// An object with some field.
    Filled(&'static Shape),
    /// An object whose shape depends on the value of one key.
    Tagged(&'static str, &'static [(&'static str, Shape)]),
    /// A part that has a rule of its own.
    Under(Rule, &'static Shape),
}

pub(crate) const NUMBER: Shape = Shape::Number(f64::MIN, f64::MAX);
pub(crate) const TEXTS: Shape = Shape::List(0, &Shape::Text);
pub(crate) const FILLED: Shape = Shape::Form("a text that is not empty", |it| !it.is_empty());
pub(crate) const TIME: Shape = Shape::Form("an RFC 3339 time", |it| instant(it).is_some());
pub(crate) const HEX_DIGEST: Shape = Shape::Form("64 hex digits", |it| is_hex(it, 64));
pub(crate) const OID: Shape = Shape::Form("sha256:<hex>", |it| Digest::from_oid(it).is_some());
pub(crate) const ENGINE: Shape = Shape::Closed(&[("id", FILLED), ("dim", Shape::Integer(1))]);

pub(crate) fn instant(text: &str) -> Option<OffsetDateTime> {
    OffsetDateTime::parse(text, &Rfc3339).ok()
}

/// Lower-case words joined by single hyphens.
pub(crate) fn is_token(text: &str) -> bool {
    text.split('-').all(is_label)
}

pub(crate) fn is_reverse_dns(text: &str) -> bool {
    text.contains('.') && text.split('.').all(is_label)
}

fn is_label(text: &str) -> bool {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    !text.is_empty() && text.trim_matches('-') == text && text.bytes().all(is_allowed)
}

/// Where a value is, spelled out only if it is wrong.
enum Path<'a> {
    Root,
    Key(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => formatter.write_str("it"),
            Self::Key(Self::Root, key) => formatter.write_str(key),
            Self::Key(parent, key) => write!(formatter, "{parent}.{key}"),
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

type Sink<'a> = &'a mut dyn FnMut(Difference, fmt::Arguments<'_>);

impl Shape {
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
        self.walk(
            json,
            &Path::Root,
            &mut |difference, what| match difference {
                Difference::KnownVariant if variants.len() < 6 => variants.push(what.to_string()),
                Difference::KnownVariant => {}
                Difference::Wrong(own) => {
                    fits = false;
                    findings.report(own.unwrap_or(rule), place, what);
                }
            },
        );
        if !variants.is_empty() {
            let message = format!("it differs from its schema at {}", variants.join(", "));
            findings.report(tolerance, place, message);
        }
        fits
    }

    pub(crate) fn fits(&self, json: &Json<'_>) -> bool {
        let mut fits = true;
        self.walk(json, &Path::Root, &mut |it, _| {
            fits &= it == Difference::KnownVariant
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
            (Self::Integer(least), Json::Number(it))
                if it.fract() == 0.0 && *it >= *least as f64 => {}
            (Self::Number(least, most), Json::Number(it)) if (least..=most).contains(&it) => {}
            (Self::Including(words), Json::List(items))
                if words.iter().all(|word| items.iter().any(|it| it.is(word))) => {}
            (Self::List(least, each), Json::List(items)) if items.len() >= *least => {
                for (index, item) in items.iter().enumerate() {
                    each.walk(item, &Path::Item(path, index), sink);
                }
            }
            (Self::Closed(fields) | Self::Open(fields), Json::Object(_)) => {
                self.walk_fields(fields, json, path, sink);
            }
            (Self::Nullable(shape), _) => shape.walk(json, path, sink),
            (Self::Variant(literal, real), _) if !literal.fits(json) && real.fits(json) => {
                sink(Difference::KnownVariant, format_args!("{path}"));
            }
            (Self::Variant(Self::Never, shape) | Self::Variant(shape, _), _) => {
                shape.walk(json, path, sink);
            }
            (Self::Sized(least, most), Json::Text(text))
                if (*least..=*most).contains(&text.chars().count()) => {}
            (Self::Set(least, each), Json::List(items)) if items.len() >= *least => {
                for (index, item) in items.iter().enumerate() {
                    each.walk(item, &Path::Item(path, index), sink);
                }
                let mut order = Vec::from_iter(0..items.len());
                order.sort_by(|one, other| {
                    items[*one]
                        .partial_cmp(&items[*other])
                        .unwrap_or(Ordering::Equal)
                });
                for pair in order
                    .windows(2)
                    .filter(|pair| items[pair[0]] == items[pair[1]])
                {
                    sink(
                        WRONG,
                        format_args!("{} is a repeat", Path::Item(path, pair[1])),
                    );
                }
            }
            (Self::Filled(shape), _) if !json.fields().is_empty() => shape.walk(json, path, sink),
            (Self::Tagged(key, shapes), _)
                if let Some((_, shape)) = shapes.iter().find(|(tag, _)| json[*key].is(tag)) =>
            {
                shape.walk(json, path, sink);
            }
            (Self::Under(rule, shape), _) => shape.walk(json, path, &mut |difference, what| {
                sink(
                    if difference == WRONG {
                        Difference::Wrong(Some(*rule))
                    } else {
                        difference
                    },
                    what,
                );
            }),
            _ => sink(WRONG, format_args!("{path} must be {self}")),
        }
    }

    fn walk_fields(&self, fields: Fields, json: &Json<'_>, path: &Path<'_>, sink: Sink<'_>) {
        let mut known = 0;
        for (written, shape) in fields {
            let name = written.strip_suffix('?').unwrap_or(written);
            let path = Path::Key(path, name);
            match json.get(name) {
                Some(value) => {
                    known += 1;
                    shape.walk(value, &path, sink);
                }
                None if name.len() < written.len() => {}
                None if let Self::Under(rule, _) = shape => sink(
                    Difference::Wrong(Some(*rule)),
                    format_args!("{path} is missing"),
                ),
                None => sink(WRONG, format_args!("{path} is missing")),
            }
        }
        if matches!(self, Self::Closed(_)) && known < json.fields().len() {
            for (key, _) in json.fields() {
                if !fields
                    .iter()
                    .any(|(name, _)| name.trim_end_matches('?') == key)
                {
                    sink(
                        WRONG,
                        format_args!("{} is not a known field", Path::Key(path, key)),
                    );
                }
            }
        }
    }
}

impl fmt::Display for Shape {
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
            Self::Tagged(key, shapes) => {
                write!(
                    formatter,
                    "an object whose {key} is one of {}",
                    Vec::from_iter(shapes.iter().map(|(tag, _)| *tag)).join(", ")
                )
            }
            Self::Nullable(shape) | Self::Variant(shape, _) | Self::Under(_, shape) => {
                shape.fmt(formatter)
            }
        }
    }
}
