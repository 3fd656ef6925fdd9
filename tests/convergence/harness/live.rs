//! The rules, routes, attachments and tags that moto holds, read without Terraform.

use serde_json::{Value, json};

use super::account::{Account, HOME_REGION};

pub fn read(account: &Account, calls: &[(&str, &str, Value)]) -> Value {
    let calls = calls
        .iter()
        .map(|(service, operation, given)| json!([HOME_REGION, service, operation, given]));
    in_order(account.calls(&calls.collect::<Vec<_>>()).into())
}

/// Without what differs from one answer to the next.
fn in_order(value: Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items: Vec<Value> = items.into_iter().map(in_order).collect();
            items.sort_by_key(Value::to_string);
            items.into()
        }
        Value::Object(entries) => {
            let kept = entries.into_iter().filter(|(key, _)| key != "ResponseMetadata");
            kept.map(|(key, value)| (key, in_order(value))).collect()
        }
        other => other,
    }
}
