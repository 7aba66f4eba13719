//! The server of the mock model and the mock tools.

use std::io;
use std::net::TcpStream;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::config::WorldConfig;
use crate::http::{self, Request};
use crate::listener::Listener;
use crate::log::Service;
use crate::response::Response;
use crate::world::{Events, World};
use crate::{mcp, model_server};

/// Serves one world at a time. Each has its own path, so a late call from an earlier one gets a 404.
pub struct Server {
    listener: Listener,
    current: Arc<Mutex<Weak<World>>>,
}

impl Server {
    pub fn start() -> io::Result<Self> {
        let (mut listener, current) = (Listener::bind()?, Arc::<Mutex<Weak<World>>>::default());
        let shared = current.clone();
        listener.listen(move |stream| {
            http::serve(&stream, |request| {
                match shared.lock().ok().and_then(|world| world.upgrade()) {
                    Some(world) => route(&world, request, &stream),
                    None => Response::error(404, "this case is over").write(&stream),
                }
            })
        })?;
        Ok(Self { listener, current })
    }

    pub fn start_world(&self, config: WorldConfig, events: Events) -> io::Result<Arc<World>> {
        let world = Arc::new(World::new(self.listener.address, config, events)?);
        *self.current.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&world);
        Ok(world)
    }
}

fn route(world: &World, request: &Request, stream: &TcpStream) -> io::Result<()> {
    let whole = request.path_without_query();
    let Some(path) = whole.strip_prefix(&world.path) else {
        // A late call of an earlier case has that case's credentials.
        let mut credentials = [
            (Service::Model, &world.api_key),
            (Service::Tools, &world.token),
        ]
        .into_iter();
        let Some((service, _)) =
            credentials.find(|(_, secret)| request.header_with(secret).is_some())
        else {
            return Response::error(404, "this case is over").write(stream);
        };
        let why = format!(
            "there is no {whole}. Keep the whole path of the URL that the adapter was given"
        );
        world.state().log.note_misdirection(service, &why);
        return world.refuse(
            (None, "the mock world"),
            &why,
            &Response::error(404, &why),
            stream,
        );
    };
    let path = path
        .strip_prefix("/@")
        .map_or(path, |rest| &rest[rest.find('/').unwrap_or(0)..]);
    match path.strip_prefix("/mcp/") {
        Some(target) => mcp::serve(world, target, request, stream),
        None => model_server::serve(world, None, path, request, stream),
    }
}
