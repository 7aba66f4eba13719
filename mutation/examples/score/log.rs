//! The mutants that have been tried: one line each, so that a run can be stopped and taken up again.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, bail};

use crate::trial::Verdict;

const UNVIABLE: &str = "unviable";

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) sample: String,
    pub(crate) package: String,
    /// `failed`, `errored` or `skipped` if it was caught; else `advised`, `survived` or `unviable`.
    pub(crate) verdict: String,
    pub(crate) case: String,
    pub(crate) key: String,
    pub(crate) name: String,
}

impl Entry {
    /// The `verdict` and the `case` of a mutant. One that does not compile has no [`Verdict`].
    pub(crate) fn words(verdict: Option<Verdict>) -> (String, String) {
        match verdict {
            Some(Verdict::Caught(outcome, case)) => (format!("{outcome:?}").to_lowercase(), case),
            Some(Verdict::Advised(case)) => ("advised".into(), case),
            Some(Verdict::Survived) => ("survived".into(), String::new()),
            None => (UNVIABLE.into(), String::new()),
        }
    }

    pub(crate) fn is_viable(&self) -> bool {
        self.verdict != UNVIABLE
    }

    pub(crate) fn is_survivor(&self) -> bool {
        matches!(&*self.verdict, "advised" | "survived")
    }
}

pub(crate) struct Log {
    file: File,
    pub(crate) entries: Vec<Entry>,
}

impl Log {
    pub(crate) fn open(path: &Path) -> anyhow::Result<Self> {
        let mut file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)?;
        let mut text = String::new();
        file.read_to_string(&mut text)?;
        let entries = text.lines().zip(1..).map(|(line, number)| {
            parse(line).with_context(|| format!("{}:{number}", path.display()))
        });
        let entries = entries.collect::<Result<_, _>>()?;
        Ok(Self { file, entries })
    }

    pub(crate) fn add(&mut self, entry: Entry) -> anyhow::Result<()> {
        let fields = [
            &entry.sample,
            &entry.package,
            &entry.verdict,
            &entry.case,
            &entry.key,
            &entry.name,
        ];
        let line = fields.map(String::as_str).join("\t") + "\n";
        self.file.write_all(line.as_bytes())?;
        println!("{:<9} {}", entry.verdict, entry.name);
        self.entries.push(entry);
        Ok(())
    }
}

fn parse(line: &str) -> anyhow::Result<Entry> {
    let fields = Vec::from_iter(line.split('\t').map(String::from));
    let Ok([sample, package, verdict, case, key, name]) = <[String; 6]>::try_from(fields) else {
        bail!("expected six fields");
    };
    Ok(Entry {
        sample,
        package,
        verdict,
        case,
        key,
        name,
    })
}
