//! Yao's types, and which fits which (Yao Core §5).

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::effects::Effects;
use crate::environment::RUNTIME_FIELDS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Type {
    Nil,
    Bool,
    Int,
    Float,
    String,
    Bytes,
    Json,
    List(Arc<Type>),
    Map(Arc<Type>),
    Option(Arc<Type>),
    Result(Arc<Type>, Arc<Type>),
    Named(String),
    /// The record that the compiler makes for a `par`, and for `runtime`.
    Struct(Arc<Fields>),
    Ref(String),
    EvidenceCandidate,
    OutcomeCandidate,
    ContextTransaction,
    Program(Arc<Type>, Arc<Effects>),
    /// Fits everything: the element of an empty collection, and an expression that has a finding.
    Never,
}

pub(crate) type Fields = BTreeMap<String, Type>;

/// What `(types …)` declares, by name.
pub(crate) type Definitions = BTreeMap<String, Definition>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Definition {
    Record(Fields),
    Union(BTreeMap<String, Fields>),
}

impl Definition {
    pub(crate) fn parts(&self) -> Vec<&Type> {
        match self {
            Self::Record(fields) => fields.values().collect(),
            Self::Union(variants) => variants.values().flat_map(Fields::values).collect(),
        }
    }
}

pub(crate) const SCALARS: [(&str, Type); 10] = [
    ("Nil", Type::Nil),
    ("Bool", Type::Bool),
    ("Int", Type::Int),
    ("Float", Type::Float),
    ("String", Type::String),
    ("Bytes", Type::Bytes),
    ("Json", Type::Json),
    ("EvidenceCandidate", Type::EvidenceCandidate),
    ("OutcomeCandidate", Type::OutcomeCandidate),
    ("ContextTransaction", Type::ContextTransaction),
];

impl Type {
    /// The type of `runtime` (Runtime Profile §4).
    pub(crate) fn runtime() -> Self {
        let fields = RUNTIME_FIELDS.map(|(field, kind, is_optional)| {
            let reference = Self::Ref(kind.to_owned());
            match is_optional {
                true => (field.to_owned(), Self::Option(reference.into())),
                false => (field.to_owned(), reference),
            }
        });
        Self::Struct(Arc::new(fields.into()))
    }

    /// §5.4: whether a value of this type may stand where `wanted` is.
    pub(crate) fn fits(&self, wanted: &Self) -> bool {
        use Type::*;
        match (self, wanted) {
            (Never, _) | (_, Json) | (Int, Float) => true,
            (List(given), List(wanted))
            | (Map(given), Map(wanted))
            | (Option(given), Option(wanted)) => given.fits(wanted),
            (Result(ok, err), Result(wanted_ok, wanted_err)) => {
                ok.fits(wanted_ok) && err.fits(wanted_err)
            }
            (Program(result, effects), Program(wanted, bound)) => {
                result.fits(wanted) && effects.is_subset(bound)
            }
            (Struct(given), Struct(wanted)) => {
                let mut fields = given.values().zip(wanted.values());
                given.keys().eq(wanted.keys()) && fields.all(|(given, wanted)| given.fits(wanted))
            }
            _ => self == wanted,
        }
    }

    /// Whichever of the two takes the other. So it is Json only if one of them says so.
    pub(crate) fn common(&self, other: &Self) -> Option<Self> {
        let wider = [(self, other), (other, self)]
            .into_iter()
            .find(|(wide, narrow)| narrow.fits(wide));
        wider.map(|(wide, _)| wide.clone())
    }

    pub(crate) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(part) | Self::Map(part) | Self::Option(part) | Self::Program(part, _) => {
                vec![part]
            }
            Self::Result(ok, err) => vec![ok, err],
            Self::Struct(fields) => fields.values().collect(),
            _ => Vec::new(),
        }
    }

    /// Those of a record, be it declared or made by the compiler.
    pub(crate) fn fields<'a>(&'a self, definitions: &'a Definitions) -> Option<&'a Fields> {
        match self {
            Self::Struct(fields) => Some(fields),
            Self::Named(name) if let Definition::Record(fields) = definitions.get(name)? => {
                Some(fields)
            }
            _ => None,
        }
    }

    /// How many parts it has in all, and how deep they nest.
    pub(crate) fn extent(&self) -> (usize, usize) {
        let parts = self.parts().into_iter().map(Self::extent);
        parts.fold((1, 1), |(size, depth), (more, inner)| {
            (size + more, depth.max(inner + 1))
        })
    }

    /// Itself and every type that it holds, through names too. Each name is opened once.
    pub(crate) fn closure<'a>(&'a self, definitions: &'a Definitions) -> Vec<&'a Self> {
        let mut opened = std::collections::BTreeSet::new();
        let (mut found, mut next) = (vec![self], 0);
        while let Some(&ty) = found.get(next) {
            found.extend(ty.parts());
            if let Self::Named(name) = ty
                && opened.insert(name)
                && let Some(definition) = definitions.get(name)
            {
                found.extend(definition.parts());
            }
            next += 1;
        }
        found
    }

    /// §6.1: whether it holds what carries authority, and so can never be made from JSON.
    pub(crate) fn is_sealed(&self, definitions: &Definitions) -> bool {
        self.closure(definitions)
            .iter()
            .any(|ty| ty.carries_authority())
    }

    pub(crate) fn carries_authority(&self) -> bool {
        use Type::*;
        matches!(
            self,
            Ref(_) | Program(..) | EvidenceCandidate | OutcomeCandidate | ContextTransaction
        )
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(element) => write!(f, "(List {element})"),
            Self::Map(value) => write!(f, "(Map {value})"),
            Self::Option(value) => write!(f, "(Option {value})"),
            Self::Result(ok, err) => write!(f, "(Result {ok} {err})"),
            Self::Named(name) => f.write_str(name),
            Self::Ref(kind) => write!(f, "(Ref {kind})"),
            Self::Struct(fields) => {
                let names = Vec::from_iter(fields.keys().cloned());
                write!(f, "a record of {}", names.join(", "))
            }
            Self::Program(result, effects) => {
                write!(f, "(Program {result} (effects")?;
                effects
                    .iter()
                    .try_for_each(|effect| write!(f, " {effect}"))?;
                f.write_str("))")
            }
            Self::Never => f.write_str("_"),
            scalar => write!(f, "{scalar:?}"),
        }
    }
}
