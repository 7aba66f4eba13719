//! Opening the signatures of workflows, Agent Graphs and agent cards.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::Signature;
use harnesscheck_protocol::dsse::Envelope;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::drive::encoding::canonical;
use crate::observed::SignedDocument;
use crate::scenario::keys;

/// Takes out the two things that signers may lay out differently: the Statement's text, and blanks around the key.
pub(crate) fn signed_document(mut content: Value) -> SignedDocument {
    let mut integrity = match remove(&mut content, "integrity") {
        Some(Value::Object(integrity)) => integrity,
        _ => Default::default(),
    };
    if let Some(Value::String(pem)) = integrity.get_mut("publicKeyPem") {
        *pem = pem.trim().into();
    }
    if let Some(field) = integrity.get_mut("envelope")
        && let Ok(envelope) = Envelope::deserialize(&*field)
    {
        let payload = envelope.open(&keys::named(keys::PUBLISHER).verifying_key());
        let statement = serde_json::from_slice::<Value>(&payload.unwrap_or_default()).ok();
        *field = json!({"payloadType": envelope.payload_type, "statement": statement});
    } else {
        integrity.insert("envelope".into(), "not a DSSE envelope".into());
    }
    SignedDocument { content, integrity }
}

#[derive(Deserialize)]
struct Jws {
    protected: String,
    signature: String,
}

/// Whether the publisher's key made the card's first JWS. A2A leaves out fields at their default; either form will do.
pub(crate) fn is_signed_card(card: &Value) -> bool {
    let mut whole = card.clone();
    let signatures = remove(&mut whole, "signatures").unwrap_or_default();
    let Ok(jws) = Jws::deserialize(&signatures[0]) else {
        return false;
    };
    let mut lean = whole.clone();
    drop_defaults(&mut lean);
    verify(&jws, &whole).is_ok() || verify(&jws, &lean).is_ok()
}

fn verify(jws: &Jws, card: &Value) -> anyhow::Result<()> {
    let signature = Signature::from_slice(&URL_SAFE_NO_PAD.decode(&jws.signature)?)?;
    let payload = URL_SAFE_NO_PAD.encode(canonical(card)?);
    let message = format!("{}.{payload}", jws.protected);
    Ok(keys::named(keys::PUBLISHER).verify_strict(message.as_bytes(), &signature)?)
}

fn drop_defaults(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|key, field| match key.as_str() {
            "required" if *field == false => false,
            "examples" if *field == json!([]) => false,
            "params" => true,
            _ => {
                drop_defaults(field);
                true
            }
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_defaults),
        _ => {}
    }
}

fn remove(document: &mut Value, key: &str) -> Option<Value> {
    document.as_object_mut()?.remove(key)
}
