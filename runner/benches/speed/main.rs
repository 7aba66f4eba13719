//! `cargo bench [PART]`: each figure is a ratio to a baseline that is measured in the same run.

mod builds;
mod cartridges;
mod growth;
mod inputs;
mod measure;
mod spawns;
mod starts;

use std::env;
use std::path::Path;
use std::sync::LazyLock;

/// `HARNESSCHECK` names another build to measure by its absolute path, such as a packaged one.
static BINARY: LazyLock<String> =
    LazyLock::new(|| env::var("HARNESSCHECK").unwrap_or(env!("CARGO_BIN_EXE_harnesscheck").into()));

type Part = fn(&Path) -> anyhow::Result<()>;

/// It takes half an hour, so it runs only if it is named.
const BUILDS: &str = "builds";

const PARTS: &[(&str, Part)] = &[
    ("spawns", spawns::compare),
    ("starts", starts::compare),
    ("tenfold", growth::tenfold),
    ("all", growth::whole),
    ("cartridges", cartridges::compare),
    (BUILDS, builds::compare),
];

fn main() -> anyhow::Result<()> {
    let words: Vec<String> = env::args().skip(1).filter(|it| it != "--bench").collect();
    if let [cartridges::MAKE, path, scale] = Vec::from_iter(words.iter().map(String::as_str))[..] {
        return cartridges::make(Path::new(path), scale.parse()?);
    }
    for (name, part) in PARTS {
        if (words.is_empty() && *name != BUILDS) || words.iter().any(|word| word == name) {
            println!("\n{name}");
            part(tempfile::tempdir()?.path())?;
        }
    }
    Ok(())
}
