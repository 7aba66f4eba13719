//! The listener, with a thread for each connection.

use std::io::{self, BufReader};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;

use super::http::{Request, Response};
use super::{Scene, Script, model, tools};
use crate::trace::Trace;

type Current = Mutex<Weak<Scene>>;

/// Serves one scene at a time. Each has its own path, so a late call from an earlier one gets a 404.
pub(crate) struct Server {
    address: SocketAddr,
    /// The listener's thread ends once this is gone.
    current: Option<Arc<Current>>,
}

impl Server {
    pub(crate) fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?;
        let current = Arc::new(Current::default());
        let shared = Arc::downgrade(&current);
        thread::spawn(move || {
            for stream in listener
                .incoming()
                .take_while(|_| shared.strong_count() > 0)
            {
                let shared = shared.clone();
                // If no thread is to be had, the connection drops, and the runtime sees that.
                let _ = thread::Builder::new().spawn(move || serve(&stream?, &shared));
            }
        });
        Ok(Self {
            address,
            current: Some(current),
        })
    }

    pub(crate) fn set_scene(&self, script: Script, trace: Trace) -> io::Result<Arc<Scene>> {
        let scene = Arc::new(Scene::new(self.address, script, trace)?);
        if let Some(current) = &self.current {
            *current.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&scene);
        }
        Ok(scene)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.current = None;
        let _wake_the_listener = TcpStream::connect(self.address);
    }
}

fn serve(stream: &TcpStream, current: &Weak<Current>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut input = BufReader::new(stream);
    while let Some(request) = Request::read(&mut input, stream)? {
        let scene = current
            .upgrade()
            .and_then(|current| current.lock().ok()?.upgrade());
        match scene {
            Some(scene) => route(&scene, &request, stream)?,
            None => Response::error(404, "this case is over").write(stream)?,
        }
        if request.header_is("connection", "close") {
            break;
        }
    }
    Ok(())
}

fn route(scene: &Scene, request: &Request, stream: &TcpStream) -> io::Result<()> {
    let path = request.path.split('?').next().unwrap_or_default();
    let Some(path) = path.strip_prefix(&scene.path) else {
        return Response::error(404, "this case is over").write(stream);
    };
    let path = path
        .strip_prefix("/@")
        .map_or(path, |rest| &rest[rest.find('/').unwrap_or(0)..]);
    let target = path.strip_prefix("/mcp/");
    match (&*request.method, path) {
        ("POST", "/v1/chat/completions") => model::complete(scene, request, stream),
        ("GET", "/v1/models") => model::list().write(stream),
        ("POST", _) if let Some(target) = target => tools::serve(scene, target, request, stream),
        // MCP lets a server decline both an event stream and the end of a session.
        _ if target.is_some() => Response::error(405, "only POST").write(stream),
        (method, _) => scene.refuse(404, &format!("there is no {method} {path}"), stream),
    }
}
