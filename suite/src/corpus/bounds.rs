//! Refusing YAML that would cost far more to read than its size suggests.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser};

const MAX_DEPTH: usize = 64;

/// With each alias written out, and each node counted as one byte more than its text.
const MAX_EXPANDED_BYTES: usize = 4 << 20;

/// An error is a line and a message.
pub(super) fn check(text: &str) -> Result<(), (usize, String)> {
    // For each open list or mapping, its anchor and the size before it.
    let (mut open, mut anchors, mut size) = (Vec::new(), HashMap::new(), 0);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| match error.info() {
            // The parser looks ahead, so it may meet its own limit first.
            why if why.contains("recursion") => (error.marker().line(), too_deep()),
            why => (error.marker().line(), why.to_owned()),
        })?;
        match event {
            Event::Scalar(text, _, anchor, _) => {
                anchors.insert(anchor, text.len() + 1);
                size += text.len() + 1;
            }
            Event::Alias(anchor) => size += anchors.get(&anchor).unwrap_or(&1),
            Event::SequenceStart(anchor, ..) | Event::MappingStart(anchor, ..) => {
                open.push((anchor, size));
                size += 1;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                anchors.extend(open.pop().map(|(anchor, before)| (anchor, size - before)))
            }
            _ => {}
        }
        if open.len() > MAX_DEPTH {
            return Err((span.start.line(), too_deep()));
        } else if size > MAX_EXPANDED_BYTES {
            return Err((
                span.start.line(),
                format!(
                    "with its aliases written out, it is larger than {} MiB",
                    MAX_EXPANDED_BYTES >> 20
                ),
            ));
        }
    }
    Ok(())
}

fn too_deep() -> String {
    format!("it nests more than {MAX_DEPTH} deep")
}
