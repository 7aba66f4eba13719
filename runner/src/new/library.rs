//! The adapter libraries, for a user who has the command alone, as from `cargo install` or the archive.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Context;
use harnesscheck_engine::SIGNING_KEY_VARIABLE;

/// The folder of a copy. The package's own name may be taken by the binary.
pub(super) const COPY: &str = "harnesscheck_library";

pub(super) struct Library {
    /// Whether an adapter in that folder can import the package.
    pub(super) is_installed: fn(&Path) -> bool,
    files: &'static [(&'static str, &'static str)],
}

macro_rules! files {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../adapters/sdk/", $folder, "/", $name)))),*]
    };
}

pub(super) const PYTHON: Library = Library {
    is_installed: |folder| {
        let mut python = Command::new("python3");
        python
            .args(["-B", "-c", "import harnesscheck.adapter"])
            .current_dir(folder)
            .env_remove(SIGNING_KEY_VARIABLE);
        let quiet = python
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        quiet.status().is_ok_and(|status| status.success())
    },
    files: files!("python/harnesscheck":
        "__init__.py" "_event_loop.py" "_methods.pyi" "_streams.py" "adapter.py" "py.typed" "protocol/__init__.py"
        "protocol/acx.py" "protocol/harness.py" "protocol/kapso.py" "protocol/loop.py" "protocol/shared.py"
    ),
};

pub(super) const TYPESCRIPT: Library = Library {
    is_installed: |folder| {
        let mut around = folder.ancestors();
        around.any(|folder| folder.join("node_modules/harnesscheck/index.js").exists())
    },
    files: files!("typescript":
        "index.d.ts" "index.js" "package.json" "serve.js" "streams.js" "protocol/acx.d.ts" "protocol/harness.d.ts"
        "protocol/kapso.d.ts" "protocol/loop.d.ts" "protocol/methods.d.ts" "protocol/shared.d.ts"
    ),
};

impl Library {
    /// Writes it to [`COPY`] in `folder`. A file that is there already stays as it is.
    pub(super) fn copy_into(&self, folder: &Path) -> anyhow::Result<()> {
        let copy = folder.join(COPY);
        let write = |(name, text): &(&str, &str)| match copy.join(name) {
            path if path.symlink_metadata().is_ok() => Ok(()),
            path => fs::write(path, text),
        };
        fs::create_dir_all(copy.join("protocol"))
            .and_then(|()| self.files.iter().try_for_each(write))
            .with_context(|| format!("cannot write to {}", copy.display()))
    }
}
