//! The artifact of an ACP turn: from the workspace's diff, the final message, and at most one model call.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::Path;

use digest_io::IoWrapper;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::field::Field;
use crate::halt::Halt;
use crate::turn::Turn;

/// A digest for each file but git's own. A link stands for where it leads, and is not followed.
pub(super) fn snapshot(workspace: &Path) -> io::Result<BTreeMap<String, String>> {
    let mut digests = BTreeMap::new();
    let walk = walkdir::WalkDir::new(workspace).into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != ".git") {
        let (entry, mut digest) = (entry?, IoWrapper(Sha256::new()));
        if entry.file_type().is_symlink() {
            let target = fs::read_link(entry.path())?;
            digest.0.update(target.as_os_str().as_encoded_bytes());
        } else if entry.file_type().is_file() {
            io::copy(&mut fs::File::open(entry.path())?, &mut digest)?;
        } else {
            continue;
        }
        let path = entry.path().strip_prefix(workspace).unwrap_or(entry.path());
        let digest = hex::encode(digest.0.finalize());
        digests.insert(path.to_string_lossy().into_owned(), digest);
    }
    Ok(digests)
}

/// The artifact, and the route if the node chooses one.
pub(super) fn read(turn: &mut Turn<'_>) -> Result<(Value, Vec<String>), Halt> {
    let (agent, session) = (turn.agent, &turn.token.acp);
    let before = session.baseline.clone().unwrap_or_default();
    let now = snapshot(&turn.config.project.workspace)?;
    let paths = before.keys().chain(now.keys());
    let mut changed = BTreeSet::from_iter(paths.filter(|path| before.get(*path) != now.get(*path)));
    (turn.hooks.diff)(&mut changed, &turn.config.project.workspace);
    let (mut artifact, mut wanted) = (Map::new(), Map::new());
    for (name, schema, field) in Field::all(&agent.schema) {
        match field {
            Field::Files => artifact.insert(name.clone(), json!(changed)),
            Field::Summary => artifact.insert(name.clone(), json!(session.final_message)),
            Field::Extracted => wanted.insert(name.clone(), schema.clone()),
        };
    }
    let targets = turn.start.choose.as_ref().map(|choose| {
        let (least, targets) = (choose.min.max(1), json!(choose.targets));
        format!(" Add `route`: a list of at least {least} of {targets}.")
    });
    if wanted.is_empty() && targets.is_none() {
        return Ok((artifact.into(), Vec::new()));
    } else if agent.role.model.is_empty() {
        return Err(Halt::failed("choosing a route needs a `model`"));
    }
    let instruction = format!(
        "From an agent's report, answer with only a JSON object of these properties: {}.{}",
        json!(wanted),
        targets.unwrap_or_default()
    );
    let report = json!({"finalMessage": session.final_message, "changedFiles": changed});
    let said = turn.ask_once(&agent.role.model, &instruction, &report)?;
    // Models like to put JSON in a code fence.
    let object = said.find('{').and_then(|start| {
        let values = serde_json::Deserializer::from_str(&said[start..]);
        values.into_iter().next()?.ok()
    });
    let mut extracted: Map<String, Value> = object.unwrap_or_default();
    let route = extracted
        .get("route")
        .and_then(|route| serde_json::from_value::<BTreeSet<String>>(route.clone()).ok());
    extracted.retain(|name, _| wanted.contains_key(name));
    artifact.extend(extracted);
    Ok((artifact.into(), route.into_iter().flatten().collect()))
}
