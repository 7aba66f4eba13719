//! What GitHub's code scanning requires of `check --format sarif`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::cartridges::export;
use crate::test_folder::TestFolder;

fn run(dir: &TestFolder, paths: &str) -> Value {
    dir.run(&format!("check {paths} --format sarif"))
        .exits(1)
        .json()["runs"][0]
        .take()
}

#[test]
fn every_rule_is_described_and_every_result_has_a_region_in_a_file() {
    let dir = TestFolder::new();
    export(&dir, "a.acx");
    dir.write("a.cal.json", "{}");
    dir.write("a.hns", "");
    dir.write("harness/harness.yaml", "colour: red\n");
    dir.write("layout/oci-layout", "{}");
    dir.write(
        "layout/index.json",
        r#"{"manifests": [{"digest": "sha256:00", "size": 1}]}"#,
    );
    let run = run(&dir, "a.acx a.cal.json a.hns harness layout");

    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    for (rule, key) in rules
        .iter()
        .flat_map(|rule| ["shortDescription", "fullDescription", "help"].map(|key| (rule, key)))
    {
        assert!(
            rule[key]["text"]
                .as_str()
                .is_some_and(|text| text.contains(' ') && text.len() <= 1024),
            "{rule}"
        );
    }
    let (mut files, mut fingerprints) = (BTreeSet::new(), BTreeSet::new());
    for result in run["results"].as_array().unwrap() {
        let place = &result["locations"][0]["physicalLocation"];
        let [start, end] = [["startLine", "startColumn"], ["endLine", "endColumn"]]
            .map(|keys| keys.map(|key| place["region"][key].as_u64().unwrap()));
        assert!([1, 1] <= start && start < end, "{result}");
        assert!(rules.iter().any(|rule| rule["id"] == result["ruleId"]));
        assert!(
            fingerprints.insert(
                result["partialFingerprints"]["primaryLocationLineHash"]
                    .as_str()
                    .unwrap()
            )
        );
        files.insert(place["artifactLocation"]["uri"].as_str().unwrap());
    }
    assert!(
        files.len() >= 5 && files.iter().all(|file| dir.path(file).is_file()),
        "{files:?}"
    );
}

#[test]
fn a_region_spans_what_is_wrong_and_its_alert_outlives_an_edit_above_it() {
    let dir = TestFolder::new();
    let result = |blank_lines: &str| {
        let manifest = "(manifest (id a) (version \"1\") (title \"A\") (entry \"main\"))(contract)";
        dir.write(
            "a.hns",
            format!("{manifest}{blank_lines}\n(eval (seq \"é\" unknown))"),
        );
        run(&dir, "a.hns")["results"][0].take()
    };
    let (before, after) = (result(""), result("\n\n"));
    assert_eq!(
        after["locations"][0]["physicalLocation"]["region"],
        json!({"startLine": 4, "startColumn": 16, "endLine": 4, "endColumn": 23})
    );
    assert_eq!(before["partialFingerprints"], after["partialFingerprints"]);
}
