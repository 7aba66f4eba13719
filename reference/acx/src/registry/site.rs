//! A static Exchange (§17.6): the indexed artifacts, a page for each, and a manifest. It has no script.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use html_escape::encode_quoted_attribute;
use serde_json::{Value, json};

use super::{artifact_paths, index};
use crate::digest::Digest;
use crate::json::canonical;
use crate::{Error, Host, Tool};

impl Tool {
    /// Writes the new folder `out`, once every artifact that the index lists has been verified again.
    pub fn build_site(self, folder: &Path, out: &Path, host: &Host) -> Result<(), Error> {
        let mut findings = self.findings();
        let shelf = index::read(folder, &mut findings, |listed, findings| {
            // Only a path that was found by walking is ever opened, whatever the index says.
            let mut paths = artifact_paths(folder, findings);
            paths.retain(|path| listed.contains_key(path.as_str()));
            let shelf = self.shelve(folder, paths, index::Detail::Full, host, findings);
            index::compare(listed, &shelf, findings);
            shelf
        });
        let Some(shelf) = shelf.filter(|_| !findings.any_refusal()) else {
            return Err(findings.refusal(Vec::new()));
        };

        fs::create_dir(out)?;
        let mut digests = BTreeMap::new();
        let mut write = |path: &str, bytes: &[u8]| {
            digests.insert(path.to_owned(), Digest::of(bytes).to_string());
            fs::create_dir_all(out.join(path).parent().unwrap_or(out))
                .and_then(|()| fs::write(out.join(path), bytes))
        };
        let mut list = String::new();
        for (path, entry) in shelf.entries() {
            write(path, &fs::read(folder.join(path))?)?;
            write(&format!("{path}.html"), detail(path, &entry).as_bytes())?;
            let [name, version, status] = [
                &entry["name"],
                &entry["version"],
                &entry["registryStatus"]["status"],
            ]
            .map(text);
            list += &format!(
                "<li><a href=\"{}.html\">{name}</a> {version} ({status})</li>\n",
                encode_quoted_attribute(path)
            );
        }
        write(
            "index.html",
            page("Exchange", &format!("<ul>\n{list}</ul>")).as_bytes(),
        )?;
        write("index.json", canonical(&shelf.index()).as_bytes())?;
        Ok(fs::write(
            out.join("manifest.json"),
            canonical(&json!({"format": 1, "files": digests})),
        )?)
    }
}

fn text(value: &Value) -> String {
    encode_quoted_attribute(value.as_str().unwrap_or_default()).into_owned()
}

fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>{title}</title>\n<h1>{title}</h1>\n{body}\n</html>\n"
    )
}

fn detail(path: &str, entry: &Value) -> String {
    let (file, status) = (
        encode_quoted_attribute(path.rsplit('/').next().unwrap_or(path)),
        &entry["registryStatus"],
    );
    let advice = match status["status"] == "active" {
        true => String::new(),
        false => format!(
            "<p><strong>{}</strong>: {}</p>\n",
            text(&status["status"]),
            text(&status["reason"])
        ),
    };
    let facts = ["publisher", "id", "version", "digest", "trust", "license"]
        .map(|key| format!("<dt>{key}</dt><dd>{}</dd>\n", text(&entry[key])));
    let command = match () {
        () if path.ends_with(".acx") => format!("acx verify {file} &amp;&amp; acx spec {file}"),
        () if path.ends_with(".cal.json") => format!("acx workflow verify {file}"),
        () => format!("acx graph verify {file}"),
    };
    let download = format!(
        "<p><a href=\"{file}\" download>Download</a>. A listing proves nothing, so then run <code>{command}</code>.</p>"
    );
    page(
        &text(&entry["name"]),
        &format!(
            "{advice}<p>{}</p>\n<dl>\n{}</dl>\n{download}",
            text(&entry["description"]),
            facts.concat()
        ),
    )
}
