//! What must hold of loading any bytes at all. The fuzzer and the tests share it.

use harnesscheck_hns::{Compiler, Loaded};

pub(crate) fn load(bytes: &[u8]) -> Loaded {
    let file = tempfile::Builder::new().suffix(".hns").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Compiler::default().load(file.path())
}

/// A refusal has a reason that points into the text, and a package's normal form is the same package.
pub(crate) fn holds(bytes: &[u8]) {
    let loaded = load(bytes);
    for finding in &loaded.findings {
        if let Some((text, bytes)) = finding.excerpt() {
            assert!(text.get(bytes).is_some(), "{finding:?}");
        }
    }
    match loaded.package {
        None => assert!(!loaded.findings.is_empty()),
        Some(package) => {
            let again = load(package.canonical.as_bytes());
            assert_eq!(
                again.package.map(|package| package.hash),
                Some(package.hash),
                "{:?}",
                again.findings
            );
        }
    }
}
