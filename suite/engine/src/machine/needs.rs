//! What a case needs of the machine, and what to do if it is missing.

use std::collections::BTreeMap;
use std::io::{self, Seek, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;
use std::{env, fs};

use harnesscheck_corpus::Need;
use rustix::fs::Access;
use rustix::process::{Resource, getrlimit};

use super::watch;
use crate::poll::poll;
use crate::secrets::SIGNING_KEY_VARIABLE;

/// The room that the largest cases take together, and so also the largest file.
const ROOM: u64 = 32 << 20;

/// How long `git` or `python3` may take to show that it works.
const PROGRAM_TIMEOUT: Duration = Duration::from_secs(30);

/// Finds out once whether the machine has it. An error says what is missing, and the remedy.
pub fn check_need(need: Need) -> Result<(), String> {
    static CHECKED: Mutex<BTreeMap<Need, Result<(), String>>> = Mutex::new(BTreeMap::new());
    let mut checked = CHECKED.lock().unwrap_or_else(PoisonError::into_inner);
    checked.entry(need).or_insert_with(|| probe(need)).clone()
}

fn probe(need: Need) -> Result<(), String> {
    let temporary = env::temp_dir();
    let temporary = temporary.display();
    match need {
            Need::Folder => check_file_size_limit().and_then(|()| {
                write_a_file().map_err(|cause| {
                    let room = ROOM >> 20;
                    format!(
                        "cannot use the temporary folder {temporary}: {cause}. \
                         Set TMPDIR to a folder with {room} MiB free"
                    )
                })
            }),
            Need::ExecutableFolder => make_a_program().map_err(|cause| {
                format!(
                    "cannot run programs in the temporary folder {temporary}: {cause}. \
                     Set TMPDIR to a folder that is not mounted noexec"
                )
            }),
            Need::Loopback => connect_to_self().map_err(|cause| {
                format!("the mock services cannot be reached at 127.0.0.1: {cause}. Bring the loopback interface up")
            }),
            Need::Git => make_a_repository()
                .map_err(|cause| format!("git does not work: {cause}. Put git 2.28 or later on PATH")),
            Need::Python => python()
                .map(drop)
                .map_err(|cause| format!("python3 does not work: {cause}. Put Python 3.8 or later on PATH")),
            Need::Program(name) => find_program(name).map(drop).map_err(|cause| format!("{cause}. Install it")),
        }
}

fn check_file_size_limit() -> Result<(), String> {
    match getrlimit(Resource::Fsize).current {
        Some(most) if most < ROOM => Err(format!(
            "cannot write the reports and the cases' files, since no file may be larger than {most} bytes. \
             Raise `ulimit -f` to {} MiB",
            ROOM >> 20
        )),
        _ => Ok(()),
    }
}

fn write_a_file() -> io::Result<()> {
    tempfile::tempfile()?.write_all(&[0; 4096])?;
    watch::ensure_room(ROOM)
}

fn make_a_program() -> io::Result<()> {
    let program = tempfile::NamedTempFile::new()?;
    fs::set_permissions(&program, fs::Permissions::from_mode(0o700))?;
    Ok(rustix::fs::access(program.path(), Access::EXEC_OK)?)
}

fn connect_to_self() -> io::Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    TcpStream::connect_timeout(&listener.local_addr()?, PROGRAM_TIMEOUT).map(drop)
}

/// As the cases run it, with none of the user's configuration.
fn make_a_repository() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let mut git = Command::new(find_program("git")?);
    git.env_clear()
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .current_dir(&folder);
    output(git.args(["init", "--template=", "-b", "main"])).map(drop)
}

/// The real interpreter behind the runner's `python3`.
pub struct Python {
    pub program: String,
    /// Such as `3.11`.
    pub series: String,
}

pub fn python() -> io::Result<&'static Python> {
    static FOUND: LazyLock<io::Result<Python>> = LazyLock::new(|| {
        let script = "import importlib.metadata, os, sys; \
                      print(os.path.realpath(sys.executable)); print('%d.%d' % sys.version_info[:2])";
        let said = output(Command::new(find_program("python3")?).args(["-I", "-c", script]))?;
        let lines = said.trim().split_once('\n');
        let (program, series) = lines.ok_or_else(|| io::Error::other("it printed nothing"))?;
        Ok(Python {
            program: program.to_owned(),
            series: series.to_owned(),
        })
    });
    FOUND
        .as_ref()
        .map_err(|cause| io::Error::other(cause.to_string()))
}

/// The absolute path of a program on the runner's `PATH`.
pub fn find_program(name: &str) -> io::Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_program =
        |file: &PathBuf| file.is_file() && rustix::fs::access(file, Access::EXEC_OK).is_ok();
    let mut files = env::split_paths(&path).map(|folder| folder.join(name));
    let missing = || io::Error::other(format!("there is no {name} on PATH"));
    std::path::absolute(files.find(is_program).ok_or_else(missing)?)
}

/// The stdout of a command that must succeed.
fn output(command: &mut Command) -> io::Result<String> {
    let mut stdout = tempfile::tempfile()?;
    command
        .env_remove(SIGNING_KEY_VARIABLE)
        .stdin(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.stdout(stdout.try_clone()?).spawn()?;
    if !poll(PROGRAM_TIMEOUT, || !matches!(child.try_wait(), Ok(None))) {
        child.kill()?;
        child.wait()?;
        return Err(io::Error::other(format!(
            "it did not end within {PROGRAM_TIMEOUT:?}"
        )));
    }
    let status = child.wait()?;
    if !status.success() {
        return Err(io::Error::other(format!("it ended with {status}")));
    }
    stdout.rewind()?;
    io::read_to_string(stdout)
}
