//! The ACX family: scenarios that hand an implementation a cartridge, or have it write one.

mod builder;
mod credentials;
mod database;
mod documents;
mod exchange;
mod expect;
mod hosting;
mod keys;
mod layout;
mod macros;
mod observed;
mod play;
mod recipe;
mod signing;
mod site;
mod vacuity;
mod written;

use harnesscheck_protocol::acx::{Agent, Codebase, Record};
use harnesscheck_reports::Mismatch;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::shape::Vocabulary;
use crate::stage::Stage;
use crate::{Fault, family};
use expect::{Acceptance, Expect};
use recipe::Recipe;

/// The method that a case calls, and what it is given.
#[derive(Deserialize, JsonSchema)]
#[expect(clippy::large_enum_variant, reason = "one for each case")]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
enum Action {
    Verify {
        cartridge: Recipe,
        registry: Option<Value>,
        now: Option<String>,
        /// The name of the verifying instance's own key.
        local_key: Option<String>,
    },
    ReadRegistry {
        registry: Value,
    },
    InstallSkills {
        cartridge: Recipe,
    },
    Export {
        agent: Agent,
        #[serde(default)]
        include_field_learned: bool,
    },
    Strip {
        cartridge: Recipe,
    },
    Learn {
        cartridge: Recipe,
        codebase: Codebase,
        record: Record,
    },
    Reindex {
        cartridge: Recipe,
    },
    Import {
        cartridge: Recipe,
        codebase: Codebase,
        native: Vec<Record>,
    },
    Merge {
        existing: Vec<Record>,
        incoming: Vec<Record>,
    },
    FingerprintRecord {
        record: Record,
    },
    FingerprintCodebase {
        codebase: Codebase,
    },
    Embed {
        record: Record,
    },
}

enum Act {
    Core(Box<Action>),
    Hosting(Box<hosting::Action>),
    Exchange(Box<exchange::Action>),
}

struct Scenario {
    action: Act,
    expect: Expect,
}

pub(crate) const FAMILY: family::Family = family::Family {
    name: harnesscheck_protocol::acx::FAMILY,
    read,
    schemas: |it| {
        (
            vec![
                it.subschema_for::<Action>(),
                it.subschema_for::<hosting::Action>(),
                it.subschema_for::<exchange::Action>(),
            ],
            it.subschema_for::<Expect>(),
        )
    },
};

fn read(mut scenario: Value, mut expect: Value) -> Result<Box<dyn family::Scenario>, String> {
    macros::expand(&mut scenario)?;
    macros::expand(&mut expect)?;
    let keys = scenario.as_object_mut().ok_or("a case is a mapping")?;
    let action = keys.entry("action").or_insert("verify".into()).clone();
    let action = action.as_str().unwrap_or_default();
    expect::check_keys(action, &expect)?;
    let (vocabulary, as_written) = (Vocabulary::of(&scenario), expect.to_string());
    let scenario = Scenario {
        action: match action {
            "prove_namespace" | "handshake" | "run" | "load" | "prove_level" | "make_card" => {
                Act::Hosting(family::parse("", scenario)?)
            }
            "write_image" | "verify_image" | "check_document" | "sign_document" | "remix"
            | "staff" | "evaluate" | "walk" | "route" | "build_index" | "compare_registries"
            | "build_site" => Act::Exchange(family::parse("", scenario)?),
            _ => Act::Core(family::parse("", scenario)?),
        },
        expect: family::parse("expect", expect)?,
    };
    scenario.refuse_vacuous_checks(vocabulary, &as_written)?;
    Ok(Box::new(scenario))
}

impl family::Scenario for Scenario {
    fn kills(&self) -> bool {
        false
    }

    fn is_negative(&self) -> bool {
        self.expect.outcome != Acceptance::Accepted
    }

    fn play(&self, stage: &mut Stage<'_, '_>) -> Result<Vec<Mismatch>, Fault> {
        // Its name is random, so no path tells the adapter which case this is.
        let folder = stage.folder()?;
        let played = play::play(self, stage, &folder.path().canonicalize()?);
        if played.is_err() {
            stage.halt();
        }
        played
    }
}
