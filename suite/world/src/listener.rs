//! A loopback port, with a thread for each connection.

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{io, thread};

use rustix::net::{AddressFamily, SocketType};

const BACKLOG: i32 = 128;
const PAUSE_AFTER_AN_ERROR: Duration = Duration::from_millis(50);

static ACCEPT_ERROR: Mutex<Option<io::Error>> = Mutex::new(None);

/// Why a connection could not be taken since the last call, as for lack of files or threads. The machine is to
/// blame, though the implementation is the one to see it.
pub fn take_accept_error() -> Option<io::Error> {
    let error = ACCEPT_ERROR.lock();
    error.unwrap_or_else(PoisonError::into_inner).take()
}

/// The port is its own from the start, and refuses every connection until it listens.
pub(crate) struct Listener {
    pub(crate) address: SocketAddr,
    socket: TcpListener,
    /// The accepting thread ends once this is gone.
    alive: Option<Arc<()>>,
}

impl Listener {
    pub(crate) fn bind() -> io::Result<Self> {
        let socket = rustix::net::socket(AddressFamily::INET, SocketType::STREAM, None)?;
        rustix::io::fcntl_setfd(&socket, rustix::io::FdFlags::CLOEXEC)?;
        rustix::net::bind(&socket, &SocketAddr::from((Ipv4Addr::LOCALHOST, 0)))?;
        let socket = TcpListener::from(socket);
        Ok(Self {
            address: socket.local_addr()?,
            socket,
            alive: None,
        })
    }

    /// Begins to serve, unless it has.
    pub(crate) fn listen(
        &mut self,
        serve: impl Fn(TcpStream) -> io::Result<()> + Clone + Send + 'static,
    ) -> io::Result<()> {
        if self.alive.is_some() {
            return Ok(());
        }
        rustix::net::listen(&self.socket, BACKLOG)?;
        let socket = self.socket.try_clone()?;
        let alive = Arc::downgrade(self.alive.insert(Arc::default()));
        thread::Builder::new().spawn(move || {
            for stream in socket.incoming().take_while(|_| alive.strong_count() > 0) {
                let serve = serve.clone();
                let served = stream.and_then(|stream| {
                    thread::Builder::new()
                        .spawn(move || stream.set_nodelay(true).and_then(|()| serve(stream)))
                });
                match served {
                    Err(cause) if cause.kind() != io::ErrorKind::ConnectionAborted => {
                        *ACCEPT_ERROR.lock().unwrap_or_else(PoisonError::into_inner) = Some(cause);
                        thread::sleep(PAUSE_AFTER_AN_ERROR);
                    }
                    _ => {}
                }
            }
        })?;
        Ok(())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if self.alive.take().is_some() {
            let _wake_the_thread = TcpStream::connect(self.address);
        }
    }
}
