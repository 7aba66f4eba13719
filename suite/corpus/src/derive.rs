//! Putting a family's transforms and invariants to its cases.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::Arc;

use harnesscheck_reports::Level;

use crate::case::Case;
use crate::error::CorpusError;
use crate::spec::Spec;
use crate::transform::Transform;
use crate::written::Heading;

/// Each written case, followed by those that `derive` makes of it.
pub(crate) fn with_derived(
    written: Vec<Case>,
    transforms: &[Arc<Transform>],
    derive: impl Fn(&Case, &Arc<Transform>) -> Result<Case, String>,
) -> Result<Vec<Case>, CorpusError> {
    let (mut problems, mut cases) = (CorpusError::default(), Vec::new());
    for source in written {
        let mut derived = Vec::<Case>::new();
        for transform in transforms {
            let made = is_a_source(&source, transform)
                .and_then(|is| is.then(|| derive(&source, transform)).transpose());
            match made {
                Ok(Some(case)) if derived.iter().any(|other| other.id == case.id) => {
                    let why = format!("another transform of this name derives {} too", case.id);
                    transform.report(why, &mut problems);
                }
                Ok(case) => derived.extend(case),
                Err(why) => transform.report(format!("in {}: {why}", source.id), &mut problems),
            }
        }
        cases.push(source);
        cases.append(&mut derived);
    }
    problems.or_ok(cases)
}

fn is_a_source(case: &Case, transform: &Transform) -> Result<bool, String> {
    let sources = &transform.sources;
    Ok(case.body().laid_over.is_none()
        && sources.fits_heading(&case.id, &case.clauses, case.is_negative())
        && case.lifetime().overlaps(&transform.lifetime)
        && sources.fits_body(|| case.body().facts())?)
}

/// That of the case which `transform` derives from a case with the heading `source`.
pub(crate) fn heading(mut source: Heading, transform: &Transform) -> Heading {
    for (own, more) in [
        (&mut source.clauses, &transform.clauses),
        (&mut source.rulings, &transform.rulings),
        (&mut source.features, &transform.features),
    ] {
        let new = Vec::from_iter(more.iter().filter(|id| !own.contains(id)).cloned());
        own.extend(new);
    }
    source.why = format!("{} {}", source.why.trim(), transform.why);
    let lifetime = &transform.lifetime;
    source.since = source.since.max(NonZero::new(lifetime.since));
    if lifetime
        .retired
        .is_some_and(|end| source.retired.is_none_or(|own| end < own))
    {
        source.retired = lifetime.retired;
        source.retired_because.clone_from(&lifetime.retired_because);
    }
    source
}

/// An invariant changes required cases, so all that it rests on must be required too.
pub(crate) fn check_invariants(
    invariants: &[Arc<Transform>],
    spec: &Spec,
    revision: u32,
) -> Result<(), CorpusError> {
    let (mut problems, mut names) = (CorpusError::default(), BTreeSet::new());
    for invariant in invariants {
        if !names.insert(&invariant.name) {
            invariant.report("there are two invariants of this name", &mut problems);
        } else if let Err(why) =
            check_invariant(invariant, spec).and(invariant.lifetime.check(revision))
        {
            invariant.report(why, &mut problems);
        }
    }
    problems.or_ok(())
}

fn check_invariant(invariant: &Transform, spec: &Spec) -> Result<(), String> {
    if invariant.clauses.is_empty() || !invariant.features.is_empty() {
        return Err("an invariant needs `clauses`, and can have no `features`".into());
    }
    for id in &invariant.clauses {
        let clause = spec
            .clauses
            .get(id)
            .ok_or(format!("there is no clause {id}"))?;
        if clause.level != Level::Must || clause.untestable.is_some() {
            return Err(format!("it cites {id}, which is not a testable MUST"));
        }
    }
    for id in &invariant.rulings {
        let ruling = spec
            .rulings
            .get(id)
            .ok_or(format!("there is no ruling {id}"))?;
        if ruling.is_advisory {
            return Err(format!("it cites {id}, whose cases are advisory"));
        }
    }
    for id in invariant.clauses.iter().chain(&invariant.rulings) {
        let cited = &spec.origins[id].lifetime;
        if cited.since > invariant.lifetime.since {
            return Err(format!(
                "it cites {id}, so it needs `since: {}`",
                cited.since
            ));
        }
        invariant.lifetime.check_ends_with(id, cited)?;
    }
    Ok(())
}

/// Finds the globs that have no effect, as after a misspelling.
pub(crate) fn check_globs(
    cases: &[Case],
    transforms: &[Arc<Transform>],
    invariants: &[Arc<Transform>],
) -> Result<(), CorpusError> {
    let mut problems = CorpusError::default();
    let all = Vec::from_iter(cases.iter().map(|case| &*case.id));
    let applied = Vec::from_iter(cases.iter().flat_map(|case| {
        let transforms = case
            .body()
            .invariants()
            .unwrap_or_default()
            .into_iter()
            .chain(case.transform());
        transforms.map(|transform| (transform, &*case.id))
    }));
    for transform in transforms.iter().chain(invariants) {
        let own = applied
            .iter()
            .filter(|(other, _)| std::ptr::eq(*other, &**transform));
        let chosen = Vec::from_iter(own.map(|(_, id)| *id));
        for why in transform.sources.idle_globs(&all, &chosen) {
            transform.report(why, &mut problems);
        }
    }
    problems.or_ok(())
}
