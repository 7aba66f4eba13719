//! Refusing an expectation that could not fail, because of a key or a name that nothing has.

use harnesscheck_engine::{Outline, Vocabulary};
use harnesscheck_protocol::acx::Record;
use serde_json::Value;

use super::{Act, Scenario, exchange, hosting};

/// The specification's fields and values that the protocol passes on as plain JSON.
const WORDS: &str =
    "integrity lineage bindings satisfied unmet verdict outcome completed blocked handoff
    max_turns needs_input pr_ready artifactFingerprint zone foreign";

/// The length of a vector of `local-hash-128`.
const COMPONENTS: usize = 128;

impl Scenario {
    /// `written` is the expectation as JSON text.
    pub(super) fn refuse_vacuous_checks(
        &self,
        mut vocabulary: Vocabulary,
        written: &str,
    ) -> Result<(), String> {
        let expect = &self.expect;
        vocabulary.add(WORDS);
        self.action.add_names(&mut vocabulary);
        if let Some(shape) = &expect.sees {
            shape.check("expect.sees", self.action.outline(), &vocabulary)?;
        }
        let mut labels = written
            .split("${digest:")
            .skip(1)
            .filter_map(|rest| rest.split('}').next());
        labels.try_for_each(|label| vocabulary.check_name("label", label))?;

        for (key, value) in expect
            .records
            .iter()
            .chain(&expect.quarantined)
            .flatten()
            .flatten()
        {
            let is_declared = Outline::of::<Record>().keys().contains(&**key);
            if *value == Value::Null && !is_declared && !vocabulary.has(key) {
                return Err(format!("expect: no record has the field `{key}`"));
            }
        }
        let is_a_component = |key: &str| {
            key.parse()
                .is_ok_and(|index: usize| index < COMPONENTS && index.to_string() == key)
        };
        if let Some((key, _)) = expect
            .vector
            .iter()
            .flatten()
            .find(|(key, _)| !is_a_component(key))
        {
            return Err(format!("expect.vector: there is no component {key}"));
        } else if expect.nowhere.iter().any(String::is_empty) {
            return Err("expect.nowhere: an empty text tests nothing".into());
        }
        let mut absent = expect.nowhere.iter();
        absent
            .try_for_each(|text| vocabulary.check_absent_name(text))
            .map_err(|why| format!("expect.nowhere: {why}"))
    }
}

impl Act {
    fn add_names(&self, vocabulary: &mut Vocabulary) {
        vocabulary.define("label", ["document", "cartridge"]);
        match self {
            Self::Core(_) => {}
            Self::Hosting(action) => {
                if let hosting::Action::Run { host, .. } = &**action {
                    vocabulary.define("tool", host.world.names());
                    vocabulary.define("tool", ["model"]);
                }
            }
            Self::Exchange(action) => match &**action {
                exchange::Action::Staff { cartridges, .. } => {
                    vocabulary.define("label", cartridges.keys())
                }
                exchange::Action::BuildIndex { folder } => {
                    vocabulary.define("label", folder.0.keys())
                }
                exchange::Action::BuildSite { folder, then } => {
                    vocabulary.define("label", folder.0.keys().chain(then.0.keys()))
                }
                _ => {}
            },
        }
    }
}
