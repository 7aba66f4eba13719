//! Reading a record in one pass, which also proves that it is canonical and fits its schema.
//!
//! A cartridge may have very many records, and nearly all are sound. This builds no tree, and says nothing of one
//! that is not: the general reader does that.

use std::borrow::Cow;
use std::ops::Index;
use std::sync::LazyLock;

use super::FIELDS;
use crate::json::{Json, write_text};
use crate::schema::Schema;
use crate::words::has_a_control;

const MOST_ITEMS: usize = 1000;

struct Field {
    key: &'static str,
    is_optional: bool,
    schema: &'static Schema,
}

/// In canonical order, which for ASCII keys is that of their bytes.
static SORTED: LazyLock<[Field; FIELDS.len()]> = LazyLock::new(|| {
    let mut fields = std::array::from_fn(|index| {
        let (name, schema) = &FIELDS[index];
        Field {
            key: name.trim_end_matches('?'),
            is_optional: name.ends_with('?'),
            schema,
        }
    });
    fields.sort_unstable_by_key(|field| field.key);
    fields
});

/// The value of each field of [`SORTED`]. What is not there is null.
pub(super) struct FlatRecord<'a>([Json<'a>; FIELDS.len()]);

impl<'a> FlatRecord<'a> {
    pub(super) fn read(payload: &'a str) -> Option<Self> {
        let mut rest = Rest(payload);
        let (mut values, mut opening) = ([const { Json::Null }; FIELDS.len()], b'{');
        for (field, value) in SORTED.iter().zip(&mut values) {
            if rest.key(opening, field.key) {
                *value = rest.value().filter(|value| field.schema.fits(value))?;
                opening = b',';
            } else if !field.is_optional {
                return None;
            }
        }
        (rest.0 == "}" && !has_a_control(payload)).then_some(Self(values))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &Json<'a>)> {
        SORTED.iter().map(|field| field.key).zip(&self.0)
    }
}

impl<'a> Index<&str> for FlatRecord<'a> {
    type Output = Json<'a>;

    #[inline(always)]
    fn index(&self, key: &str) -> &Json<'a> {
        let found = self.entries().find(|(name, _)| *name == key);
        found.map_or(&Json::Null, |(_, value)| value)
    }
}

/// What has not been read yet. Each method takes only what RFC 8785 would have written.
struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    fn take(&mut self, word: &str) -> bool {
        self.0
            .strip_prefix(word)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn key(&mut self, opening: u8, key: &str) -> bool {
        let end = key.len() + 4;
        let is_there = matches!(self.0.as_bytes().get(..end), Some([first, b'"', name @ .., b'"', b':'])
            if *first == opening && name == key.as_bytes());
        if is_there {
            self.0 = &self.0[end..];
        }
        is_there
    }

    /// A scalar, or a list of strings.
    fn value(&mut self) -> Option<Json<'a>> {
        match self.0.as_bytes().first()? {
            b'"' => self.text(),
            b'n' => self.take("null").then_some(Json::Null),
            b't' => self.take("true").then_some(Json::Bool(true)),
            b'f' => self.take("false").then_some(Json::Bool(false)),
            b'[' => self.texts(),
            _ => self.number(),
        }
    }

    fn text(&mut self) -> Option<Json<'a>> {
        let bytes = self.0.as_bytes();
        let (mut end, mut has_an_escape) = (1, false);
        loop {
            end += memchr::memchr2(b'"', b'\\', bytes.get(end..)?)?;
            if bytes[end] == b'"' {
                break;
            }
            (end, has_an_escape) = (end + 2, true);
        }
        let written;
        (written, self.0) = self.0.split_at(end + 1);
        if !has_an_escape {
            return Some(Json::Text(Cow::Borrowed(&written[1..end])));
        }
        let text: String = serde_json::from_str(written).ok()?;
        let mut canonical = String::with_capacity(written.len());
        write_text(&text, &mut canonical);
        (canonical == written).then_some(Json::Text(text.into()))
    }

    fn texts(&mut self) -> Option<Json<'a>> {
        if self.take("[]") {
            return Some(Json::List([].into()));
        }
        let mut items = Vec::new();
        while self.take(if items.is_empty() { "[" } else { "," }) {
            // A longer list is for the general reader, which has a limit on what it holds in memory.
            if !self.0.starts_with('"') || items.len() == MOST_ITEMS {
                return None;
            }
            items.push(self.text()?);
        }
        self.take("]").then(|| Json::List(items.into()))
    }

    fn number(&mut self) -> Option<Json<'a>> {
        let written;
        (written, self.0) = self.0.split_at(self.0.find([',', '}'])?);
        if let Ok(whole) = written.parse::<u32>() {
            let is_shortest = written == "0" || !written.starts_with(['0', '+']);
            return is_shortest.then(|| Json::Number(whole.into()));
        }
        let number = written
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())?;
        (ryu_js::Buffer::new().format(number) == written).then_some(Json::Number(number))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::finding::Findings;
    use crate::memory::RECORD;

    fn payloads() -> impl Strategy<Value = String> {
        let text = || "[a\"\\\\\n\u{1}\u{7f}é,}😀]{1,4}";
        let parts = (
            text(),
            prop::collection::vec(text(), 0..3),
            prop_oneof![0.0..1e22, (0..20).prop_map(f64::from)],
            any::<bool>(),
        );
        parts.prop_map(|(text, tags, xp, has_more)| {
            let mut record = json!({
                "id": text, "title": text, "summary": "s", "sourceType": "memory", "portable": true, "tags": tags,
                "codebaseFingerprint": null, "repoId": null, "repoLabel": "", "projectLabel": "", "xpAwarded": xp,
                "timestamp": "2025-01-01T00:00:00Z", "impact": "neutral", "artifactFingerprint": "", "zone": "rom",
            });
            if has_more {
                (record["foreign"], record["similarity"]) = (json!(false), json!(-0.5));
            }
            crate::json::canonical(&record)
        })
    }

    /// The tree, if the general reader has nothing to say of it.
    fn sound_tree(payload: &str) -> Option<Json<'_>> {
        let mut findings = Findings::waiving(None);
        let tree = Json::read_canonical(payload, "", &mut findings)?;
        (findings.into_list().is_empty() && RECORD.fits(&tree)).then_some(tree)
    }

    proptest! {
        #![proptest_config(crate::seeded(2048))]

        #[test]
        fn it_reads_every_sound_record_and_no_other(
            payload in payloads(),
            at in any::<prop::sample::Index>(),
            cut in 0..3_usize,
            piece in "[ ,:\"\\\\0.e+\\-\\]\\[{}u\t]{0,2}|\\\\u0061|\\\\/",
        ) {
            prop_assert!(FlatRecord::read(&payload).is_some());
            let mut chars = Vec::from_iter(payload.chars());
            let at = at.index(chars.len());
            chars.splice(at..chars.len().min(at + cut), piece.chars());
            let edited = String::from_iter(chars);
            if let Some(flat) = FlatRecord::read(&edited) {
                let tree = sound_tree(&edited);
                prop_assert!(tree.is_some_and(|tree| flat.entries().all(|(key, value)| tree[key] == *value)));
            }
        }
    }
}
