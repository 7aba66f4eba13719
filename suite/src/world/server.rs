//! The server of the mock model and the mock tools.

use std::io;
use std::net::TcpStream;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::http::{self, Request, Response};
use super::{Listener, Scene, Script, model, tools};
use crate::trace::Trace;

/// Serves one scene at a time. Each has its own path, so a late call from an earlier one gets a 404.
pub(crate) struct Server {
    listener: Listener,
    current: Arc<Mutex<Weak<Scene>>>,
}

impl Server {
    pub(crate) fn start() -> io::Result<Self> {
        let (mut listener, current) = (Listener::bind()?, Arc::<Mutex<Weak<Scene>>>::default());
        let shared = current.clone();
        listener.listen(move |stream| {
            http::serve(&stream, |request| {
                match shared.lock().ok().and_then(|it| it.upgrade()) {
                    Some(scene) => route(&scene, request, &stream),
                    None => Response::error(404, "this case is over").write(&stream),
                }
            })
        })?;
        Ok(Self { listener, current })
    }

    pub(crate) fn set_scene(&self, script: Script, trace: Trace) -> io::Result<Arc<Scene>> {
        let scene = Arc::new(Scene::new(self.listener.address, script, trace)?);
        *self.current.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&scene);
        Ok(scene)
    }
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
