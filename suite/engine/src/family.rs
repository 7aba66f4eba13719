//! What the engine needs of a family of specifications.

use std::marker::PhantomData;

use harnesscheck_corpus::{FamilyFormat, Instance, Schemas, Traits, Variable};
use harnesscheck_reports::Mismatch;
use schemars::SchemaGenerator;
use serde_json::Value;

use crate::context::CaseContext;
use crate::error::CaseError;
use crate::explore::AnyModel;

/// Every way in which the implementation was wrong, unless it gave no answer to judge.
pub(crate) type Judged = Result<Vec<Mismatch>, CaseError>;

/// One family's part in a case: it reads a scenario, drives the adapter through it, and judges what it observed.
pub trait Family: 'static {
    const NAME: &'static str;
    /// What its cases may write between `{{` and `}}`.
    const VARIABLES: &'static [Variable];
    /// The kinds of case that `explore` generates for it.
    const MODELS: &'static [&'static dyn AnyModel] = &[];

    /// What to do to an implementation, and what to look at afterwards.
    type Scenario;
    type Expect;
    /// Facts about what happened, with no opinion of them.
    type Observed;

    /// Parses the family's own keys of a case, and its `expect`. An unknown key is an error.
    fn read(scenario: Value, expect: Value) -> Result<(Self::Scenario, Self::Expect), String>;

    fn schemas(generator: &mut SchemaGenerator) -> Schemas;

    fn traits(scenario: &Self::Scenario, expect: &Self::Expect) -> Traits;

    fn drive(
        scenario: &Self::Scenario,
        context: &mut CaseContext<'_, '_>,
    ) -> Result<Self::Observed, CaseError>;

    /// Every way in which the implementation was wrong. It touches no file, process or clock.
    fn judge(expect: &Self::Expect, observed: &Self::Observed) -> Vec<Mismatch>;

    /// What the implementation itself gave as the reason for a refusal or a failure.
    fn reason(observed: &Self::Observed) -> Option<String>;

    /// The scenario for a person to read: as it is `written`, but with any generated files in place of their description.
    fn show(_scenario: &Self::Scenario, written: Value) -> Value {
        written
    }

    /// The forms of the family's language that `text` uses, if it has a language.
    fn forms(_text: &str) -> Vec<&str> {
        Vec::new()
    }

    /// Judges one run, and keeps the implementation's reason for a failure to show.
    fn conclude(
        expect: &Self::Expect,
        observed: &Self::Observed,
        context: &mut CaseContext,
    ) -> Vec<Mismatch> {
        context.reason = Self::reason(observed);
        Self::judge(expect, observed)
    }

    /// A family overrides this only to drive and judge one scenario several times, as with a kill at each point.
    fn run(scenario: &Self::Scenario, expect: &Self::Expect, context: &mut CaseContext) -> Judged {
        let observed = Self::drive(scenario, context)?;
        Ok(Self::conclude(expect, &observed, context))
    }
}

/// A [`Family`] with its types hidden, so that several can be in one list.
pub trait AnyFamily: FamilyFormat {
    fn run(&self, instance: Instance, context: &mut CaseContext) -> Judged;

    fn show(&self, instance: &Instance) -> Value;

    fn forms<'a>(&self, text: &'a str) -> Vec<&'a str>;

    fn models(&self) -> &'static [&'static dyn AnyModel];
}

pub const fn register<F: Family>() -> &'static dyn AnyFamily {
    &Registered::<F>(PhantomData)
}

struct Registered<F>(PhantomData<fn() -> F>);

impl<F: Family> FamilyFormat for Registered<F> {
    fn name(&self) -> &'static str {
        F::NAME
    }

    fn variables(&self) -> &'static [Variable] {
        F::VARIABLES
    }

    fn schemas(&self, generator: &mut SchemaGenerator) -> Schemas {
        F::schemas(generator)
    }

    fn describe(&self, scenario: Value, expect: Value) -> Result<Traits, String> {
        F::read(scenario, expect).map(|(scenario, expect)| F::traits(&scenario, &expect))
    }
}

impl<F: Family> AnyFamily for Registered<F> {
    fn run(&self, instance: Instance, context: &mut CaseContext) -> Judged {
        let (scenario, expect) =
            F::read(instance.scenario, instance.expect).map_err(std::io::Error::other)?;
        F::run(&scenario, &expect, context)
    }

    fn show(&self, instance: &Instance) -> Value {
        let written = instance.scenario.clone();
        match F::read(written.clone(), instance.expect.clone()) {
            Ok((scenario, _)) => F::show(&scenario, written),
            Err(_) => written,
        }
    }

    fn forms<'a>(&self, text: &'a str) -> Vec<&'a str> {
        F::forms(text)
    }

    fn models(&self) -> &'static [&'static dyn AnyModel] {
        F::MODELS
    }
}
