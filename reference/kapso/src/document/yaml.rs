//! YAML, with lines, and with plain scalars typed as YAML 1.1 types them, since Kapso reads that.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Field, Literal, MAX_VALUES, Node, Value};
use crate::findings::Findings;
use crate::rule::Rule;

const MAX_DEPTH: usize = 64;

/// How much a document may hold once its aliases are written out: a byte of text is 1.
const MAX_WEIGHT: usize = 4 << 20;
const VALUE_WEIGHT: usize = MAX_WEIGHT / MAX_VALUES;

/// Every token has one of these in it or next to it. The parser holds all the tokens of a `[…]` or
/// a `{…}` before it gives the first, so they are counted in the text.
const INDICATORS: &[u8] = b",[]{}:?&*!\"'#-";
const MAX_INDICATORS: usize = 5 * MAX_VALUES;

struct Refusal(Rule, usize, String);

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// Each with its weight.
    anchors: HashMap<usize, (Value, usize)>,
    weight: usize,
}

/// An empty text is null.
pub(crate) fn parse(text: &str, out: &mut Findings<'_>) -> Option<Node> {
    let mut builder = Builder {
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        weight: 0,
    };
    let indicators = text.bytes().filter(|byte| INDICATORS.contains(byte));
    // The parser would take a NUL for the end of the text.
    let document = match text.split_once('\0') {
        Some((before, _)) => Err(syntax(before.split('\n').count(), "it holds a NUL")),
        None if indicators.count() > MAX_INDICATORS => {
            let why = format!("it holds more than {MAX_INDICATORS} of YAML's punctuation marks");
            Err(Refusal(Rule::TooLarge, 1, why))
        }
        None => builder.document(),
    };
    document
        .map_err(|Refusal(rule, line, why)| out.add(rule, line, why))
        .ok()
}

fn syntax(line: usize, why: &str) -> Refusal {
    let hint = match why.starts_with("mapping values are not allowed") {
        true => "; put a value that holds `: ` in quotes",
        false => "",
    };
    Refusal(Rule::Syntax, line, format!("not valid YAML: {why}{hint}"))
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, usize), Refusal> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, span.start.line())),
            Some(Err(cause)) => Err(syntax(cause.marker().line(), cause.info())),
            None => Ok((Event::StreamEnd, 1)),
        }
    }

    fn document(&mut self) -> Result<Node, Refusal> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => break,
                (Event::DocumentStart(_), line) if root.is_some() => {
                    return Err(syntax(line, "a second document starts here"));
                }
                (Event::DocumentStart(_), _) => root = self.node(0)?,
                _ => {}
            }
        }
        Ok(root.unwrap_or(Node {
            line: 1,
            value: Value::Null,
        }))
    }

    /// The next node, or nothing at the end of a collection.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Refusal> {
        let (event, line) = self.next()?;
        if depth > MAX_DEPTH {
            let why = format!("it nests deeper than {MAX_DEPTH} levels");
            return Err(Refusal(Rule::TooLarge, line, why));
        }
        let before = self.weight;
        self.weight += VALUE_WEIGHT;
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                self.weight += text.len();
                let is_text =
                    style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                match is_text {
                    true => (Value::Text(text.as_ref().into()), anchor),
                    false => (plain(&text), anchor),
                }
            }
            Event::SequenceStart(anchor, _) => (Value::List(self.children(depth)?.into()), anchor),
            Event::MappingStart(anchor, _) => {
                let children = self.children(depth)?;
                let fields = children.as_chunks().0.iter().map(|[key, node]| Field {
                    key: key.written().unwrap_or("?").into(),
                    line: key.line,
                    // An absent value has no place of its own.
                    node: Node {
                        line: if node.is_null() { key.line } else { node.line },
                        value: node.value.clone(),
                    },
                });
                (Value::Map(fields.collect()), anchor)
            }
            Event::Alias(anchor) => {
                let (value, weight) = (self.anchors.get(&anchor))
                    .ok_or_else(|| syntax(line, "an alias is inside its own anchor"))?;
                self.weight += weight;
                (value.clone(), 0)
            }
            _ => return Ok(None),
        };
        if self.weight > MAX_WEIGHT {
            let why = format!(
                "with any aliases written out, it holds more than {MAX_VALUES} values or {} MiB",
                MAX_WEIGHT >> 20
            );
            return Err(Refusal(Rule::TooLarge, line, why));
        }
        if anchor != 0 {
            self.anchors
                .insert(anchor, (value.clone(), self.weight - before));
        }
        Ok(Some(Node { line, value }))
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Node>, Refusal> {
        std::iter::from_fn(|| self.node(depth + 1).transpose()).collect()
    }
}

fn plain(text: &str) -> Value {
    let literal = match text {
        "" | "~" | "null" | "Null" | "NULL" => return Value::Null,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => {
            Literal::Bool(true)
        }
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
            Literal::Bool(false)
        }
        _ if is_number(text) => Literal::Number,
        _ if is_date(text) => Literal::Date,
        _ => return Value::Text(text.into()),
    };
    Value::Literal(literal, text.into())
}

fn is_number(text: &str) -> bool {
    let is_in = |radix, digits: &str| {
        !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix) || c == '_')
    };
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return false;
    }
    match (text.split_at_checked(2), text.split_once('.')) {
        (Some(("0x", digits)), _) => is_in(16, digits),
        (Some(("0b", digits)), _) => is_in(2, digits),
        (_, Some((whole, fraction))) => is_in(10, &format!("{whole}{fraction}")),
        _ if text.starts_with('0') => is_in(8, text),
        _ => text.split(':').all(|digits| is_in(10, digits)),
    }
}

fn is_date(text: &str) -> bool {
    let masked = text
        .bytes()
        .map(|byte| if byte.is_ascii_digit() { b'9' } else { byte });
    masked.eq(*b"9999-99-99")
}
