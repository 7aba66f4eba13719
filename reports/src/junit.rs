//! The JUnit view of a report.

use junit_report::{Duration, ReportBuilder, TestCase, TestCaseBuilder, TestSuiteBuilder};

use crate::{CaseResult, Length, Outcome, Report, printable};

/// A CI system shows each failure on a page, and `report.json` has the rest.
const LENGTH: Length = Length::AtMost(60);

pub(crate) fn render(report: &Report) -> Result<Vec<u8>, junit_report::Error> {
    let name = format!("{}{}", report.claim.profile, report.caveat_suffix());
    let implementation = &report.claim.implementation;
    let out = format!(
        "{}\nimplementation: {} {}",
        report.headline(),
        implementation.name,
        implementation.version
    );
    let suite = TestSuiteBuilder::new(&printable(&name))
        .set_timestamp(report.claim.started_at)
        .set_system_out(&cdata(&out))
        .add_testcases(
            report
                .results
                .iter()
                .map(|result| test_case(report, result)),
        )
        .build();
    let mut xml = Vec::new();
    ReportBuilder::new()
        .add_testsuite(suite)
        .build()
        .write_xml(&mut xml)?;
    xml.push(b'\n');
    Ok(xml)
}

/// Only required cases fail, so that a CI page is red exactly when the verdict is `not-conformant`.
fn test_case(report: &Report, result: &CaseResult) -> TestCase {
    let (topic, name) = result.id.rsplit_once('/').unwrap_or(("", &result.id));
    let name = &printable(name);
    let time = Duration::milliseconds(result.duration_ms.try_into().unwrap_or(i64::MAX));
    let message = &printable(&match result.mismatches.first() {
        Some(first) => format!("expected {}; saw {}", first.expected, first.saw),
        None => result.message.clone().unwrap_or_default(),
    });
    let mut case = match (result.outcome, result.required) {
        (Outcome::Passed, _) => TestCaseBuilder::success(name, time),
        (Outcome::Failed, true) => TestCaseBuilder::failure(name, time, "failed", message),
        (Outcome::Errored, true) => TestCaseBuilder::error(name, time, "errored", message),
        (Outcome::Failed | Outcome::Errored, false) => {
            TestCaseBuilder::skipped_with_cause(name, "advisory", message)
        }
        (Outcome::Skipped, _) => TestCaseBuilder::skipped_with_cause(name, "skipped", message),
        (Outcome::NotRun, _) => TestCaseBuilder::skipped_with_cause(name, "not_run", message),
    };
    if result.outcome.is_wrong() {
        case.set_trace(&cdata(&report.details(result, LENGTH).to_string()));
    }
    case.set_classname(&printable(topic))
        .set_filepath(&printable(&result.file))
        .build()
}

/// junit-report puts text into a CDATA section as it is, so `]]>` must be split across two.
fn cdata(text: &str) -> String {
    printable(text).replace("]]>", "]]]]><![CDATA[>")
}
