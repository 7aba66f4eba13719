//! The badge: as an SVG, and as a shields.io endpoint.

use serde::Serialize;
use shields::BadgeStyle;
use shields::builder::Badge as Drawing;

use crate::{Report, Subject, Verdict, printable};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Badge {
    schema_version: u8,
    label: String,
    message: String,
    color: &'static str,
}

impl Badge {
    pub(crate) fn of(report: &Report) -> Self {
        let claim = &report.claim;
        let caveats = [
            (claim.subject == Subject::Reference, " (self-test)"),
            (!claim.suite.released_corpus, " (changed corpus)"),
        ];
        let caveats = String::from_iter(
            caveats
                .iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, words)| *words),
        );
        let color = match report.verdict {
            _ if report.certifies() => "brightgreen",
            Verdict::Conformant => "lightgrey",
            Verdict::Incomplete => "orange",
            Verdict::NotConformant => "red",
        };
        let label = printable(&format!("{} r{}", claim.profile, claim.revision));
        Self {
            schema_version: 1,
            label,
            message: format!("{}{caveats}", report.verdict),
            color,
        }
    }

    pub(crate) fn svg(&self) -> String {
        Drawing::style(BadgeStyle::Flat)
            .label(&self.label)
            .message(&self.message)
            .message_color(self.color)
            .build()
    }
}
