//! Putting the subject into a message, so that it can be read without its place.

use crate::tables;

/// What a place is called, by its prefix.
const PREFIXES: [(&str, &str); 7] = [
    ("cartridge:", "the meta key "),
    ("memory:", "the record "),
    ("capability:", "the capability "),
    ("acx_skill:", "the index row of the skill "),
    ("signatures:", "the signature "),
    ("attestations:", "the attestation "),
    ("sha256:", "the blob sha256:"),
];

/// A rule says "it" or "its" of its place, or says neither. `whole` stands for the place "".
pub(crate) fn name_in(message: &str, place: &str, whole: &str) -> String {
    let subject = match place {
        "" => whole.to_owned(),
        _ => subject_at(place),
    };
    if let Some(predicate) = message.strip_prefix("it ") {
        format!("{subject} {predicate}")
    } else if let Some(part) = message.strip_prefix("its ") {
        format!("in {subject}, the {part}")
    } else if place.is_empty() || message.contains(&subject) {
        message.to_owned()
    } else {
        format!("in {subject}, {message}")
    }
}

fn subject_at(place: &str) -> String {
    let prefixed = PREFIXES
        .iter()
        .find_map(|(prefix, noun)| Some(format!("{noun}{}", place.strip_prefix(prefix)?)));
    match prefixed {
        Some(subject) => subject,
        None if place == "integrity" => "the integrity block".to_owned(),
        None if tables::is_table(place) => format!("the table {place}"),
        None => place.to_owned(),
    }
}
