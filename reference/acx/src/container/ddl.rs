//! Comparing a cartridge's tables with their definitions, word by word so that layout and comments do not matter.

use std::collections::BTreeMap;

use rusqlite::Connection;

use crate::finding::Findings;
use crate::rule::Rule;
use crate::tables::{DEFINITIONS, DIMENSION, SIGNATURES_WITH_KEY};

/// The dimension that a vec0 table is declared with.
pub(crate) fn dimension(sql: &str) -> Option<u64> {
    let words = words(sql);
    let at = words.iter().position(|word| word == "float")?;
    words.get(at + 1)?.parse().ok()
}

/// Gives the definitions of the known tables that are safe to read.
pub(super) fn check(
    db: &Connection,
    findings: &mut Findings,
) -> rusqlite::Result<BTreeMap<String, String>> {
    let mut statement =
        db.prepare("SELECT lower(name), sql FROM sqlite_schema WHERE sql NOT NULL")?;
    let (mut tables, mut seen) = (BTreeMap::new(), Vec::new());
    for row in statement.query_map([], |row| row.try_into())? {
        let (name, sql): (String, String) = row?;
        let mut found = words(&sql);
        let definition = DEFINITIONS.iter().find(|table| table.name == name);
        let is_vec0 = name == "vectors" && found.iter().any(|word| word == "vec0");
        if let Some(at) = found.iter().position(|word| is_vec0 && word == "float")
            && let Some(dimension) = found.get_mut(at + 1)
        {
            *dimension = DIMENSION.into();
        }
        if !is_vec0 && runs_code(&found) {
            let message = "it is a trigger, a view, a virtual table or a computed value, which \
                would run unsigned code in the host";
            findings.report(Rule::ActiveSchema, &name, message);
            continue;
        }
        let Some(definition) = definition else {
            if !is_internal(&name) {
                let message = "it is no part of the format, and is not signed";
                findings.report(Rule::UnknownTable, &name, message);
            }
            continue;
        };
        seen.push(definition.name);
        match definition.variant {
            _ if found == words(definition.verbatim) => {}
            _ if name == "signatures" && found == words(SIGNATURES_WITH_KEY) => {}
            Some((how, variant)) if found == words(variant) => {
                findings.report(Rule::DdlVariant, &name, format!("it {how}"));
            }
            _ => {
                let rule = match &*name {
                    "sqlar" => Rule::StockSqlar,
                    _ => Rule::Ddl,
                };
                findings.report(rule, &name, format!("it must be `{}`", definition.verbatim));
            }
        }
        if found.get(1).is_some_and(|word| word != "index") {
            tables.insert(name, sql);
        }
    }
    for table in DEFINITIONS {
        if table.is_required && !seen.contains(&table.name) {
            findings.report(Rule::Ddl, table.name, "it is missing from the database");
        }
    }
    Ok(tables)
}

/// Whether SQLite or sqlite-vec makes a table of this name for itself.
fn is_internal(name: &str) -> bool {
    const SHADOWS: [&str; 5] = ["info", "chunks", "rowids", "auxiliary", "vector_chunks00"];
    let shadow = name.strip_prefix("vectors_");
    name.starts_with("sqlite_") || shadow.is_some_and(|rest| SHADOWS.contains(&rest))
}

fn runs_code(words: &[String]) -> bool {
    let count = |word: &str| words.iter().filter(|found| *found == word).count();
    match words.get(1).map(String::as_str) {
        Some("table") => count("as") > 0,
        Some("index" | "unique") => {
            let mut columns = words.iter().skip_while(|word| *word != "(").skip(1);
            let is_plain =
                |word: &String| word == "," || word == ")" || word.bytes().all(is_in_word);
            count("where") > 0 || !columns.all(is_plain)
        }
        _ => true,
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// A statement's tokens, without comments, quotes around names, or case outside literals.
fn words(mut sql: &str) -> Vec<String> {
    let mut words = Vec::new();
    loop {
        sql = sql.trim_ascii_start();
        let through = |start: usize, end: &str| {
            sql[start..]
                .find(end)
                .map_or(sql.len(), |at| start + at + end.len())
        };
        let (length, is_comment) = match sql.as_bytes() {
            [] => return words,
            [b'-', b'-', ..] => (through(2, "\n"), true),
            [b'/', b'*', ..] => (through(2, "*/"), true),
            [b'\'' | b'"' | b'`', ..] => (through(1, &sql[..1]), false),
            [b'[', ..] => (through(1, "]"), false),
            bytes => {
                let word = bytes.iter().take_while(|byte| is_in_word(**byte));
                (word.count().max(1), false)
            }
        };
        let (word, rest) = sql.split_at(length);
        sql = rest;
        if word.starts_with('\'') {
            words.push(word.to_owned());
        } else if !is_comment {
            words.push(word.trim_matches(['"', '`', '[', ']']).to_ascii_lowercase());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_hides_a_comment_and_a_comment_hides_a_quote() {
        let sql = "CREATE TABLE \"T\" (a /* ' */ DEFAULT '--É', [--] AS (1)) -- end";
        let expected = "create table t ( a default '--É' , -- as ( 1 ) )";
        assert_eq!(words(sql).join(" "), expected);
        assert!(runs_code(&words(sql)));
    }

    #[test]
    fn only_an_index_on_plain_columns_is_inert() {
        assert!(!runs_code(&words(
            "CREATE INDEX i ON memory(zone, oid DESC)"
        )));
        assert!(runs_code(&words("CREATE INDEX i ON memory(hex(oid))")));
        assert!(runs_code(&words("CREATE INDEX i ON memory(oid) WHERE oid")));
    }
}
