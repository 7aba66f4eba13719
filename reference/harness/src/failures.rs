//! Failures and refusals, as the adapter protocol reports them.

use std::path::Path;

use harnesscheck_hns::{Category, Failure, FailureKind, Span};
use harnesscheck_protocol::harness::{self as wire, Class};
use harnesscheck_reference_common::Finding;

/// A failure in the classes of Harness §10.
pub(crate) fn classified(failure: &Failure) -> wire::Failure {
    let class = match failure.kind {
        FailureKind::Value => Class::Value,
        FailureKind::Inference => Class::Inference,
        FailureKind::Tool | FailureKind::InDoubt => Class::Tool,
        FailureKind::Resource => Class::Resource,
        FailureKind::Authority => Class::DeniedCapability,
        FailureKind::Admission => Class::InvalidEntry,
        FailureKind::Verification => Class::Verification,
        _ => Class::Internal,
    };
    wire::Failure {
        span: failure.span.as_ref().map(wire_span),
        parallel: failure.is_parallel,
        ..unplaced(class, failure.message.clone())
    }
}

fn wire_span(span: &Span) -> wire::Span {
    wire::Span {
        file: span.file.as_deref().map(str::to_owned),
        line: span.line as u64,
        column: span.column as u64,
    }
}

pub(crate) fn invalid(message: String) -> wire::Failure {
    unplaced(Class::InvalidPackage, message)
}

pub(crate) fn unplaced(class: Class, message: String) -> wire::Failure {
    wire::Failure {
        class,
        message,
        code: None,
        span: None,
        parallel: false,
    }
}

pub(crate) fn refusal(path: &Path, finding: &Finding) -> wire::Failure {
    let file = path.file_name().unwrap_or_default().display();
    wire::Failure {
        class: match Category::of(finding) {
            Some(Category::Entry) => Class::InvalidEntry,
            Some(Category::Resource) => Class::Resource,
            Some(Category::Package | Category::Warning) | None => Class::InvalidPackage,
        },
        message: format!("{file}: {} ({})", finding.message, finding.clause),
        code: Some(finding.code.to_owned()),
        span: Span::of(finding).as_ref().map(wire_span),
        parallel: false,
    }
}
