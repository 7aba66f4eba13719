//! How the world tells its owner what happens.

use std::sync::Arc;

use harnesscheck_reports::Event;

/// It gets each event as it happens.
pub type Events = Arc<dyn Fn(Event) + Send + Sync>;
