//! The names that every scenario has.

/// The label of a case's `package`, and of the Evaluation that runs it by default.
pub(crate) const MAIN: &str = "main";

/// The id of the Execution Target of a tool that names none.
pub(crate) const TARGET: &str = "local";

/// What each Verifier is declared to check.
pub(crate) const PROPERTY: &str = "the-outcome-is-right";

/// The id of the one Principal.
pub(crate) const PRINCIPAL: &str = "operator";

/// The variable for the absolute path of the folder that holds a package.
pub(crate) const PACKAGE_DIR: &str = "package_dir";
