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

use expect::{Acceptance, Expect};
use harnesscheck_corpus::{Schemas, Traits, Variable};
use harnesscheck_engine::Family;
use harnesscheck_engine::{CaseContext, CaseError, Vocabulary};
use harnesscheck_protocol::acx::{Agent, Codebase, Record};
use harnesscheck_reports::Mismatch;
use recipe::Recipe;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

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

pub struct Acx;

impl Family for Acx {
    const NAME: &'static str = harnesscheck_protocol::acx::FAMILY;
    const VARIABLES: &'static [Variable] = &[];

    type Scenario = Box<Parsed>;
    type Expect = ();
    type Observed = Vec<Mismatch>;

    fn read(scenario: Value, expect: Value) -> Result<(Self::Scenario, ()), String> {
        Ok((Box::new(Parsed(read(scenario, expect)?)), ()))
    }

    fn schemas(generator: &mut schemars::SchemaGenerator) -> Schemas {
        let (scenarios, expect) = {
            (
                vec![
                    generator.subschema_for::<Action>(),
                    generator.subschema_for::<hosting::Action>(),
                    generator.subschema_for::<exchange::Action>(),
                ],
                generator.subschema_for::<Expect>(),
            )
        };
        Schemas { scenarios, expect }
    }

    fn traits(parsed: &Self::Scenario, (): &()) -> Traits {
        let case = &parsed.0;
        Traits {
            kills: case.kills(),
            is_negative: case.is_negative(),
            ..Traits::default()
        }
    }

    fn drive(
        parsed: &Self::Scenario,
        context: &mut CaseContext<'_, '_>,
    ) -> Result<Vec<Mismatch>, CaseError> {
        parsed.0.play(context)
    }

    fn judge((): &(), mismatches: &Vec<Mismatch>) -> Vec<Mismatch> {
        mismatches.clone()
    }
}

pub struct Parsed(Scenario);

fn read(mut scenario: Value, mut expect: Value) -> Result<Scenario, String> {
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
                Act::Hosting(harnesscheck_corpus::parse("", scenario)?)
            }
            "write_image" | "verify_image" | "check_document" | "sign_document" | "remix"
            | "staff" | "evaluate" | "walk" | "route" | "build_index" | "compare_registries"
            | "build_site" => Act::Exchange(harnesscheck_corpus::parse("", scenario)?),
            _ => Act::Core(harnesscheck_corpus::parse("", scenario)?),
        },
        expect: harnesscheck_corpus::parse("expect", expect)?,
    };
    scenario.refuse_vacuous_checks(vocabulary, &as_written)?;
    Ok(scenario)
}

impl Scenario {
    fn kills(&self) -> bool {
        false
    }

    fn is_negative(&self) -> bool {
        self.expect.outcome != Acceptance::Accepted
    }

    fn play(&self, context: &mut CaseContext<'_, '_>) -> Result<Vec<Mismatch>, CaseError> {
        // Its name is random, so no path tells the adapter which case this is.
        let folder = context.folder()?;
        let played = play::play(self, context, &folder.clone());
        if played.is_err() {
            context.halt();
        }
        played
    }
}
