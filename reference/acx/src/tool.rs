//! The type that every operation is a method of.

use harnesscheck_clients::chat::Wire;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::finding::{Error, Findings};
use crate::waiver::Waiver;

/// An ACX implementation. Only a seeded fault makes one that checks less than the default.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tool {
    /// How it calls the model, when it runs a cartridge.
    pub(crate) wire: Wire,
    pub(crate) waived: Option<Waiver>,
    /// Changes a document between its validation and its use.
    pub(crate) edit_document: Option<fn(&mut Value)>,
}

impl Tool {
    pub(crate) fn findings(self) -> Findings {
        Findings::waiving(self.waived)
    }

    /// For findings about `whole`, such as "the cartridge".
    pub(crate) fn findings_about(self, whole: &'static str) -> Findings {
        self.findings().about(whole)
    }

    /// A valid document, as the type that acts on it.
    pub(crate) fn read_as<T: DeserializeOwned>(
        self,
        document: impl Into<Value>,
    ) -> Result<T, Error> {
        let mut document = document.into();
        self.edit_document.inspect(|edit| edit(&mut document));
        Ok(serde_json::from_value(document)?)
    }
}
