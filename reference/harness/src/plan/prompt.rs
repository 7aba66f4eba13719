//! What the model is shown (Harness §5.3, §6.4).

use harnesscheck_clients::chat::Message;
use harnesscheck_hns::{LANGUAGE_CARD, Package, Question};
use serde_json::json;

/// The first messages of an inference. The system message is the same for a whole Evaluation, so a
/// provider can cache it. Of the parent's bindings, only the captures are here.
pub(super) fn opening(package: &Package, input: &str, question: &Question) -> Vec<Message> {
    let interface = package.interface.join("\n");
    let mind = package.mind.as_deref().unwrap_or_default();
    let mounted = [
        ("Yao", LANGUAGE_CARD),
        ("Contract", &package.contract),
        ("Default Mind (read-only)", mind),
        ("Types and functions", &interface),
    ];
    let captures = if question.captures.is_empty() {
        String::new()
    } else {
        json!(question.captures).to_string()
    };
    let task = [
        ("The request", input),
        ("Bindings", &captures),
        ("The body to evaluate", &question.body),
        ("Your answer", &question.result_contract),
    ];
    vec![
        Message::system(sections(&mounted)),
        Message::user(sections(&task)),
    ]
}

fn sections(sections: &[(&str, &str)]) -> String {
    let present = sections.iter().filter(|(_, text)| !text.is_empty());
    present
        .map(|(heading, text)| format!("# {heading}\n\n{}\n\n", text.trim_end()))
        .collect()
}
