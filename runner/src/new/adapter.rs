//! `harnesscheck new adapter`: an adapter on one of our libraries, whose handlers are yet to be written.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::{Args, ValueEnum};
use harnesscheck_corpus::{Corpus, Profile};
use harnesscheck_reports::printable;
use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::{Deserialize, Serialize};

use super::library;
use crate::corpus::{self, Source};
use crate::exit::Success;
use crate::terminal::say;

#[derive(Args)]
#[group(skip)]
pub(super) struct Options {
    #[arg(long)]
    language: Language,
    /// The profile whose methods it has. May be repeated
    #[arg(long, short, value_name = "NAME", required = true)]
    profile: Vec<String>,
    /// The file to write, which must not exist [default: adapter.py or adapter.mts]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Python,
    Typescript,
}

/// An entry of `methods.yaml`.
#[derive(Deserialize)]
struct Group {
    /// Each of these profiles needs its methods, and so does each that extends one.
    profiles: Vec<String>,
    page: String,
    methods: serde_yaml::Mapping,
}

#[derive(Serialize)]
struct Method<'a> {
    name: &'a str,
    family: &'a str,
    /// Its name in the family, such as `set_default`.
    verb: &'a str,
    /// What the names of its types begin with, such as `SetDefault`.
    type_name: String,
    task: &'a str,
}

pub(super) fn write(options: &Options, source: &Source) -> Success {
    let corpus = source.load_without_cases()?;
    let profiles = corpus::profiles(&corpus, &options.profile)?;
    let (template, file, program, library) = match options.language {
        Language::Python => (
            include_str!("adapter.py.jinja"),
            "adapter.py",
            "python3",
            library::PYTHON,
        ),
        Language::Typescript => (
            include_str!("adapter.mts.jinja"),
            "adapter.mts",
            "node --import tsx",
            library::TYPESCRIPT,
        ),
    };
    let path = options.out.clone().unwrap_or_else(|| file.into());
    ensure!(
        path.symlink_metadata().is_err(),
        "{} is there already; name another file with --out",
        path.display()
    );
    let mut folder = std::path::absolute(&path)?;
    folder.pop();
    let cannot_write = || format!("cannot write {}", path.display());
    let folder = folder.canonicalize().with_context(cannot_write)?;
    let copy = (!(library.is_installed)(&folder)).then_some(library::COPY);
    let text = render(template, &corpus, &profiles, copy)?;
    File::create_new(&path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(cannot_write)?;
    let mut setup = String::new();
    if let Some(copy) = copy {
        library.copy_into(&folder)?;
        setup += &format!(
            "The package harnesscheck is not installed here, so its library is beside it, in {copy}/.\n"
        );
    }
    if matches!(options.language, Language::Typescript) {
        setup += "It runs with tsx: `npm install --save-dev tsx`. From Node 22.18 you may leave out `--import tsx`.\n";
    }

    let path = path.to_string_lossy();
    let command = format!("{program} {}", shlex::try_quote(&path)?);
    let adapter = shlex::try_quote(&command)?;
    let profiles = String::from_iter(
        options
            .profile
            .iter()
            .map(|name| format!(" --profile {name}")),
    );
    say(printable(&format!(
        "wrote {path}\n{setup}\nCheck that it keeps to the protocol:\n  harnesscheck smoke --adapter {adapter}\n\
        Then fill in each TODO. A case is skipped until the methods that it needs are written:\n  \
        harnesscheck{profiles} --adapter {adapter}"
    )));
    Ok(true)
}

/// `copy` is the folder of the library, unless the installed package is used.
fn render(
    template: &str,
    corpus: &Corpus,
    profiles: &[&Profile],
    copy: Option<&str>,
) -> anyhow::Result<String> {
    let mut groups: Vec<Group> = serde_yaml::from_str(include_str!("methods.yaml"))?;
    groups.retain(|group| profiles.iter().any(|profile| needs(profile, group, corpus)));
    ensure!(!groups.is_empty(), "no method is known for that profile");
    let methods = groups.iter().flat_map(|group| &group.methods);
    let methods = methods.filter_map(|(name, task)| Method::new(name.as_str()?, task.as_str()?));
    let mut pages = Vec::from_iter(groups.iter().map(|group| &group.page));
    pages.dedup();

    let mut families = BTreeMap::<&str, (BTreeMap<_, _>, BTreeMap<_, _>)>::new();
    for profile in profiles {
        let (features, limits) = families.entry(&profile.family).or_default();
        features.extend(&profile.features);
        limits.extend(&profile.limits);
    }
    let values = context! {
        copy => copy,
        pages => Serde(pages),
        families => Serde(families),
        methods => Serde(Vec::from_iter(methods)),
    };
    Ok(Environment::new().render_str(template, values)? + "\n")
}

fn needs(profile: &Profile, group: &Group, corpus: &Corpus) -> bool {
    let mut parents = corpus
        .profiles()
        .iter()
        .filter(|other| profile.extends.contains(&other.name));
    group.profiles.contains(&profile.name) || parents.any(|parent| needs(parent, group, corpus))
}

impl<'a> Method<'a> {
    fn new(name: &'a str, task: &'a str) -> Option<Self> {
        let (family, verb) = name.split_once('/')?;
        let words = verb
            .split('_')
            .map(|word| word[..1].to_uppercase() + &word[1..]);
        Some(Self {
            name,
            family,
            verb,
            type_name: words.collect(),
            task,
        })
    }
}
