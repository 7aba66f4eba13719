//! What real servers do and the mock world does not: sessions, event streams and redirects.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};

use harnesscheck_clients::{Endpoint, Error, chat, mcp};
use serde_json::{Map, json};

/// Gives each of `responses` (a status line with headers, and a body) to one request, and returns the requests.
fn serve(responses: &[(&str, &str)]) -> (Endpoint, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = Endpoint::new(
        format!("http://{}/", listener.local_addr().unwrap()),
        "t0ken",
    );
    let responses = responses
        .iter()
        .map(|(head, body)| format!("HTTP/1.1 {head}\r\nconnection: close\r\n\r\n{body}"));
    let responses: Vec<String> = responses.collect();
    let answer = move |response: &String| {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let lines = stream
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty());
        let mut request = Vec::from_iter(lines).join("\n");
        let length = request
            .lines()
            .find_map(|line| line.strip_prefix("content-length: "))
            .unwrap()
            .parse()
            .unwrap();
        stream
            .by_ref()
            .take(length)
            .read_to_string(&mut request)
            .unwrap();
        stream.get_mut().write_all(response.as_bytes()).unwrap();
        request
    };
    (
        endpoint,
        thread::spawn(move || responses.iter().map(answer).collect()),
    )
}

#[test]
fn a_session_is_kept_and_renewed_and_events_are_read() {
    let events = "data: {\"id\":4,\"method\":\"ping\"}\r\n\r\nevent: message\r\n\
        data: {\"id\":4,\r\ndata: \"result\":{\"content\":[{\"text\":\"plain t0ken\"}]}}\r\n\r\n";
    let (endpoint, server) = serve(&[
        (
            "200 OK\r\nmcp-session-id: old",
            r#"{"id":1,"result":{"protocolVersion":"2025-03-26"}}"#,
        ),
        ("202 Accepted", ""),
        ("404 Not Found", ""),
        ("200 OK\r\nmcp-session-id: new", r#"{"id":3,"result":{}}"#),
        ("202 Accepted", ""),
        ("200 OK\r\ncontent-type: text/event-stream", events),
    ]);
    let result = mcp::Client::new(endpoint).call_tool("read", &Map::new(), &json!({}));
    assert_eq!(result.unwrap(), Ok(json!("plain [redacted]")));
    let requests = server.join().unwrap();
    assert!(
        requests[2].contains("mcp-session-id: old")
            && requests[2].contains("mcp-protocol-version: 2025-03-26")
    );
    assert!(requests[5].contains("mcp-session-id: new"));
}

#[test]
fn a_redirect_is_not_followed() {
    let (endpoint, server) = serve(&[(
        "307 Temporary Redirect\r\nlocation: /elsewhere",
        "moved, t0ken",
    )]);
    let error = chat::Client::new(endpoint, "m")
        .complete(&chat::Chat::default())
        .unwrap_err();
    assert!(
        matches!(&error, Error::Status { status: 307, body, .. } if body == "moved, [redacted]"),
        "{error}"
    );
    assert!(server.join().unwrap()[0].starts_with("POST /chat/completions "));
}
