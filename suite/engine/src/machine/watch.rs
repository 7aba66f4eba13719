//! Noticing that the machine let a case down: the runner was suspended, or ran out of room, files or threads.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

/// How often the machine is looked at.
const INTERVAL: Duration = Duration::from_millis(100);

/// A longer time between two looks means that the runner was not running, as after Ctrl-Z.
pub(crate) const SUSPENSION: Duration = Duration::from_millis(700);

/// Between two looks, the watching thread sleeps this many times, and notices when it is woken late.
const SLEEPS: u32 = 5;

/// A longer sleep is a stall. It spoils no case, but may explain a request that came late.
const STALL: Duration = Duration::from_millis(250);

/// With less than these to spare, a write or an `open` may well have failed a moment ago.
const SPARE_BYTES: u64 = 4 << 20;
const SPARE_INODES: u64 = 64;
const SPARE_FILES: usize = 8;

struct Incidents {
    looked_at: Instant,
    woken_at: Instant,
    stalled_at: Option<Instant>,
    count: u64,
    latest: String,
}

fn incidents() -> MutexGuard<'static, Incidents> {
    static INCIDENTS: LazyLock<Mutex<Incidents>> = LazyLock::new(|| {
        // With no thread to be had, no adapter starts either.
        let _ = thread::Builder::new().spawn(|| {
            loop {
                for _ in 0..SLEEPS {
                    thread::sleep(INTERVAL / SLEEPS);
                    let incidents = &mut *incidents();
                    if std::mem::replace(&mut incidents.woken_at, Instant::now()).elapsed() > STALL
                    {
                        incidents.stalled_at = Some(incidents.woken_at);
                    }
                }
                look();
            }
        });
        Mutex::new(Incidents {
            looked_at: Instant::now(),
            woken_at: Instant::now(),
            stalled_at: None,
            count: 0,
            latest: String::new(),
        })
    });
    INCIDENTS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Incidents {
    fn add(&mut self, cause: String) {
        self.count += 1;
        self.latest = cause;
    }
}

/// Returns how many faults there have been, and what the machine is short of now.
fn look() -> (u64, Option<String>) {
    let (shortage, mut incidents) = (shortage(), incidents());
    if std::mem::replace(&mut incidents.looked_at, Instant::now()).elapsed() > SUSPENSION {
        incidents.add("the runner was suspended, or got no processor time".into());
    }
    if let Some(cause) = harnesscheck_world::take_accept_error() {
        incidents.add(format!(
            "the mock services could not take a connection: {cause}"
        ));
    }
    if let Some(shortage) = &shortage {
        incidents.add(shortage.clone());
    }
    (incidents.count, shortage)
}

pub(crate) fn has_stalled_since(start: Instant) -> bool {
    let incidents = incidents();
    incidents.stalled_at > Some(start) || incidents.woken_at.elapsed() > STALL
}

fn shortage() -> Option<String> {
    let open = |_| fs::File::open("/dev/null");
    if let Err(cause) = (0..SPARE_FILES).map(open).collect::<io::Result<Vec<_>>>() {
        return Some(format!(
            "the runner cannot open more files: {cause}. Raise `ulimit -n`, or lower --jobs"
        ));
    }
    let cause = ensure_room(SPARE_BYTES).err()?;
    Some(format!(
        "cannot use the temporary folder {}: {cause}. Make room in it, or set TMPDIR",
        env::temp_dir().display()
    ))
}

pub(super) fn ensure_room(bytes: u64) -> io::Result<()> {
    let disk = rustix::fs::statvfs(env::temp_dir())?;
    // Some file systems count neither blocks nor inodes, and give zero for the total.
    let lacks_bytes = disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < bytes;
    let lacks_inodes = disk.f_files > 0 && disk.f_favail < SPARE_INODES;
    if lacks_bytes || lacks_inodes {
        return Err(io::Error::other("its disk is full, or nearly"));
    }
    Ok(())
}

/// The time from the start of a case until now.
pub(crate) struct Period {
    earlier_incidents: u64,
}

impl Period {
    /// An error is a shortage that would spoil the case.
    pub(crate) fn begin() -> Result<Self, String> {
        let (earlier_incidents, shortage) = look();
        shortage.map_or(Ok(Self { earlier_incidents }), Err)
    }

    /// The machine's latest fault in this period, if it had one.
    pub(crate) fn incident(&self) -> Option<String> {
        let (count, _) = look();
        (count > self.earlier_incidents).then(|| incidents().latest.clone())
    }
}
