//! What a name that matches nothing may have meant.

use harnesscheck_corpus::IdGlob;

/// From 0 to 1. Below it a name is no misspelling.
const LEAST_LIKENESS: f64 = 0.6;

/// No name is longer, and comparing takes the product of two lengths.
const LONGEST: usize = 200;

fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |name: &str| {
        let last = name.rsplit(['/', '-']).next().unwrap_or(name);
        let own = name.rsplit('/').next().unwrap_or(name);
        [(name, 1.0), (own, 0.95), (last, 0.7)]
            .map(|(part, weight)| weight * strsim::normalized_levenshtein(wrong, part))
            .into_iter()
            .fold(0.0, f64::max)
    };
    let scored = known
        .into_iter()
        .filter(|_| wrong.len() <= LONGEST)
        .map(|name| (likeness(name), name));
    scored
        .filter(|(score, _)| *score >= LEAST_LIKENESS)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, name)| name)
}

/// The end of a message, or nothing.
pub(crate) fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(wrong, known).map_or(String::new(), |name| format!("; did you mean `{name}`?"))
}

/// A glob near `wrong` that matches some of `ids`: a wider one, or one with a segment respelt.
pub(crate) fn glob<'a>(wrong: &'a str, ids: &[&'a str]) -> Option<String> {
    let segments = std::collections::BTreeSet::from_iter(ids.iter().flat_map(|id| id.split('/')));
    let respell =
        |part: &'a str| match segments.contains(part) || part.contains(['*', '?', '{', '[']) {
            true => part,
            false => nearest(part, segments.iter().copied()).unwrap_or(part),
        };
    let bare = wrong.trim_matches(['/', '*']);
    let [own, respelt] = [
        bare.to_owned(),
        Vec::from_iter(bare.split('/').map(respell)).join("/"),
    ];
    let wider = |text: &str| {
        [
            text.to_owned(),
            format!("{text}/**"),
            format!("**/{text}"),
            format!("**/{text}/**"),
        ]
    };
    let mut globs = wider(&own)
        .into_iter()
        .chain([format!("**/*{own}*")])
        .chain(wider(&respelt));
    globs.find(|glob| {
        glob.parse::<IdGlob>()
            .is_ok_and(|parsed| ids.iter().any(|id| parsed.matches(id)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_is_widened_or_respelt() {
        let ids = [
            "harness/recovery/effects/charge-once",
            "harness/package/empty",
        ];
        let tries = [
            ("charge-once", Some("**/charge-once")),
            ("harness/recovery/*", Some("harness/recovery/**")),
            ("*charge*", Some("**/*charge*")),
            ("harness/recovry/**", Some("harness/recovery/**")),
            ("zebra", None),
        ];
        tries
            .iter()
            .for_each(|(wrong, right)| assert_eq!(glob(wrong, &ids).as_deref(), *right));
    }
}
