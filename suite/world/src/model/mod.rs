//! How the mock model chooses its reply: by the marker in the request, or in order.

mod by_marker;
mod dialogue;
mod in_order;
mod replies;

pub(crate) use by_marker::MarkerMemory;
pub(crate) use dialogue::Dialogue;
pub use in_order::InOrderMemory;
pub use replies::{Endpoint, InOrder, Reply};
