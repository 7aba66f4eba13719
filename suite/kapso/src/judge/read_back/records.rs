//! The campaign's records stay whole, and every session stays on record with all of its runs.

use harnesscheck_protocol::kapso::Module;
use harnesscheck_reports::{Mismatch, show};
use serde_json::Value;

use crate::observed::{CampaignRecords, SessionRecord};

pub(super) fn judge(records: &CampaignRecords) -> Vec<Mismatch> {
    let mut wrong = Vec::new();
    let at_build = |file| records.after_build.get(file).unwrap_or(&Value::Null);
    let launched = &at_build("launch.json")["harness"];
    if let Some((name, version)) = &records.built_with
        && (launched["name"] != *name || launched["version"] != *version)
    {
        let expected = format!("launch.json to give the harness {name} {version}");
        wrong.push(Mismatch::new(expected, show(launched)));
    }
    for (file, record) in &records.files {
        if !record.is_object() || !is_same_harness(&record["harness"], launched) {
            let expected = format!("{file} to give the launch's harness, {}", show(launched));
            wrong.push(Mismatch::new(expected, show(record)));
        }
        let (now, before) = (&record["harness_setup"], &at_build(*file)["harness_setup"]);
        if ["run_state.json", "status.json"].contains(file) && now != before {
            let expected = format!("{file} to keep its `harness_setup`, {}", show(before));
            wrong.push(Mismatch::new(expected, show(now)));
        }
    }
    if !records
        .task
        .iter()
        .any(|task| task.contains(records.brief.trim()))
    {
        let expected = "kapso_task.md to hold the whole brief";
        wrong.push(Mismatch::new(expected, show(&records.task)));
    }
    for (name, session) in &records.sessions {
        wrong.extend(judge_session(session, launched).map(|(wanted, saw)| {
            Mismatch::new(format!("the record of the session {name} to {wanted}"), saw)
        }));
    }
    wrong
}

/// Whatever their `source`, since a harness may move between a launch and a resume.
fn is_same_harness(one: &Value, other: &Value) -> bool {
    let keys = ["name", "version", "hash"];
    keys.iter().all(|key| one[key] == other[key])
}

fn judge_session(session: &SessionRecord, launched: &Value) -> Option<(String, String)> {
    let (record, events) = (&session.record, &session.events);
    let module = session.module.name();
    if record["module"] != module || !is_same_harness(&record["harness"], launched) {
        let wanted = format!("give the module {module} and the launch's harness");
        return Some((wanted, show(record)));
    }
    if record["runs"].as_array().map(Vec::len) != Some(events.len()) {
        let wanted = format!(
            "have one entry in `runs` for each run, of which there were {}",
            events.len()
        );
        return Some((wanted, show(&record["runs"])));
    }
    // An ideation session's stream is elsewhere.
    let is_lost =
        |event: &&String| session.module != Module::Ideation && !session.stream.contains(*event);
    if let Some(event) = events.iter().find(is_lost) {
        return Some((
            format!("have {event} in its stream.jsonl"),
            show(&session.stream),
        ));
    }
    let listed = session.listed.as_ref()?;
    let lists = [
        ("skills", &listed.skills),
        ("mcp_servers", &listed.mcp_servers),
        ("agents", &listed.agents),
        ("hooks", &listed.hooks),
    ];
    lists.into_iter().find_map(|(key, names)| {
        let recorded = record[key].to_string();
        let name = names.iter().find(|name| !recorded.contains(*name))?;
        Some((format!("have `{name}` in `{key}`"), recorded))
    })
}
