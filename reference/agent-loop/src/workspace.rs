//! The `ws.*` tools. No path that they are given can lead out of the workspace, even by a link.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use harnesscheck_protocol::agent_loop::Configure;
use serde_json::{Map, Value};

use crate::halt::TICK;
use crate::sandbox::command;

/// The most of a file or of a command's output that the model is shown.
const MAX_SHOWN_BYTES: u64 = 256 << 10;
const MAX_EDITED_BYTES: u64 = 16 << 20;
const MAX_COMMAND_TIME: Duration = Duration::from_secs(600);

/// The setting that an agent needs to be given a tool.
pub(crate) enum Requires {
    Nothing,
    Write,
    Execute,
}

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    pub(crate) requires: Requires,
    pub(crate) description: &'static str,
    /// Each is a string, and is required.
    pub(crate) arguments: &'static [&'static str],
    work: fn(&Configure, &Dir, &[&str]) -> io::Result<String>,
}

const TOOLS: &[Tool] = &[
    Tool {
        name: "ws.read",
        requires: Requires::Nothing,
        description: "Reads a file.",
        arguments: &["path"],
        work: |_, root, arguments| shown(open(root, arguments[0])?),
    },
    Tool {
        name: "ws.list",
        requires: Requires::Nothing,
        description: "Lists a folder. The workspace itself is `.`.",
        arguments: &["path"],
        work: list,
    },
    Tool {
        name: "ws.write",
        requires: Requires::Write,
        description: "Writes a file.",
        arguments: &["path", "content"],
        work: write,
    },
    Tool {
        name: "ws.edit",
        requires: Requires::Write,
        description: "Replaces a text that occurs once in a file.",
        arguments: &["path", "old", "new"],
        work: edit,
    },
    Tool {
        name: "ws.delete",
        requires: Requires::Write,
        description: "Deletes a file.",
        arguments: &["path"],
        work: |_, root, arguments| root.remove_file(arguments[0]).map(done),
    },
    Tool {
        name: "ws.exec",
        requires: Requires::Execute,
        description: "Runs a shell command.",
        arguments: &["command"],
        work: |project, _, arguments| execute(project, arguments[0]),
    },
    Tool {
        name: "ws.test",
        requires: Requires::Execute,
        description: "Runs the project's tests.",
        arguments: &[],
        work: test,
    },
];

impl Tool {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name)
    }

    pub(crate) fn call(
        &self,
        project: &Configure,
        given: &Map<String, Value>,
    ) -> io::Result<String> {
        let mut arguments = Vec::new();
        for name in self.arguments {
            let text = given.get(*name).and_then(Value::as_str);
            arguments.push(text.ok_or(io::Error::other(format!("{name} must be a string")))?);
        }
        let root = Dir::open_ambient_dir(&project.workspace, ambient_authority())?;
        (self.work)(project, &root, &arguments)
    }
}

fn done((): ()) -> String {
    "Done.".into()
}

/// Opening a named pipe would never return.
fn open(root: &Dir, path: &str) -> io::Result<impl Read> {
    match root.metadata(path)?.is_file() {
        true => root.open(path),
        false => Err(io::Error::other("it is not a file")),
    }
}

fn shown(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    let is_cut = source.take(MAX_SHOWN_BYTES).read_to_end(&mut bytes)? as u64 == MAX_SHOWN_BYTES;
    let note = if is_cut { "\n[the rest is cut]" } else { "" };
    Ok(format!("{}{note}", String::from_utf8_lossy(&bytes)))
}

fn list(_: &Configure, root: &Dir, arguments: &[&str]) -> io::Result<String> {
    let mut names = root
        .read_dir(arguments[0])?
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
        .collect::<io::Result<Vec<_>>>()?;
    names.sort();
    shown(names.join("\n").as_bytes())
}

fn write(_: &Configure, root: &Dir, arguments: &[&str]) -> io::Result<String> {
    let path = Path::new(arguments[0]);
    if root.metadata(path).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("it is not a file"));
    }
    path.parent()
        .map_or(Ok(()), |folder| root.create_dir_all(folder))?;
    root.write(path, arguments[1]).map(done)
}

fn edit(_: &Configure, root: &Dir, arguments: &[&str]) -> io::Result<String> {
    let [path, old, new] = [0, 1, 2].map(|at| arguments[at]);
    if root.metadata(path)?.len() > MAX_EDITED_BYTES {
        return Err(io::Error::other("the file is too large to edit"));
    }
    let text = io::read_to_string(open(root, path)?)?;
    match text.matches(old).count() {
        1 => root.write(path, text.replace(old, new)).map(done),
        times => Err(io::Error::other(format!("the text occurs {times} times"))),
    }
}

fn test(project: &Configure, _: &Dir, _: &[&str]) -> io::Result<String> {
    match &project.test_command {
        Some(line) => execute(project, line),
        None => Err(io::Error::other("the project has no test command")),
    }
}

/// The output goes to a file, so that a process left in the background holds nothing up.
fn execute(project: &Configure, line: &str) -> io::Result<String> {
    let (mut output, began) = (tempfile::tempfile()?, Instant::now());
    let mut shell = command(project, &["sh", "-c", line].map(String::from), &[]);
    let mut child = shell
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?)
        .spawn()?;
    while child.try_wait()?.is_none() {
        if began.elapsed() > MAX_COMMAND_TIME || output.metadata()?.len() > MAX_EDITED_BYTES {
            child.kill()?;
        }
        sleep(TICK);
    }
    output.rewind()?;
    Ok(format!("{}\n{}", child.wait()?, shown(output)?))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    fn call(folder: &Path, sandbox: &[&str], tool: &str, arguments: Value) -> io::Result<String> {
        let project = json!({
            "manifests": [], "config_dir": "", "state_dir": "", "workspace": folder.join("work"),
            "sandbox": sandbox, "env": {"API_KEY": "k"},
        });
        Tool::named(tool).unwrap().call(
            &serde_json::from_value(project).unwrap(),
            arguments.as_object().unwrap(),
        )
    }

    #[test]
    fn no_file_tool_leaves_the_workspace() {
        let folder = tempfile::tempdir().unwrap();
        let work = folder.path().join("work");
        let outside = folder.path().join("outside.txt");
        fs::create_dir(&work).unwrap();
        fs::write(&outside, "private").unwrap();
        std::os::unix::fs::symlink(folder.path(), work.join("link")).unwrap();
        for tool in ["ws.write", "ws.read", "ws.edit", "ws.delete"] {
            let on = |path: &str| {
                let given =
                    json!({"path": path, "content": "private, too", "old": "private", "new": "x"});
                call(folder.path(), &[], tool, given)
            };
            on("é/my file.txt").unwrap();
            for path in [
                "../outside.txt",
                "link/outside.txt",
                outside.to_str().unwrap(),
            ] {
                assert!(on(path).is_err(), "{tool} {path}");
            }
        }
        assert_eq!(fs::read_to_string(outside).unwrap(), "private");
    }

    #[test]
    fn a_command_runs_behind_the_sandbox_and_without_the_engines_secrets() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("work")).unwrap();
        let given = json!({"command": "echo \"[$BOX][$API_KEY]\"; exit 3"});
        let said = call(folder.path(), &["env", "BOX=yes"], "ws.exec", given);
        assert_eq!(said.unwrap(), "exit status: 3\n[yes][]\n");
    }
}
