//! `jsonencode`, `jsondecode` and `urlencode`, on known values.

use crate::terraform::collection::Kind;
use crate::terraform::number::has_long_number;
use crate::terraform::value::Value;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value as Json;

const ESCAPED_IN_QUERY: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

pub fn call<'a>(name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    match (name, arguments) {
        ("jsonencode", [value]) if value.is_known() => Some(Value::string(&encode(value)?)),
        ("jsondecode", [text]) => decode(&text.as_text()?),
        ("urlencode", [text]) => {
            let encoded = utf8_percent_encode(&text.as_text()?, ESCAPED_IN_QUERY).to_string();
            Some(Value::string(&encoded.replace(' ', "+")))
        }
        _ => None,
    }
}

fn encode(value: &Value<'_>) -> Option<String> {
    match value.plain() {
        _ if value.is_loose() => None,
        Value::Null => Some("null".to_owned()),
        // Go's releases write these two differently.
        Value::String(text) if text.contains(['\u{8}', '\u{c}']) => None,
        Value::String(text) => {
            let escape =
                |json: String, c: char| json.replace(c, &format!("\\u{:04x}", u32::from(c)));
            let unsafe_in_html = "<>&\u{2028}\u{2029}".chars().filter(|c| text.contains(*c));
            Some(unsafe_in_html.fold(Json::from(&**text).to_string(), escape))
        }
        Value::Collection(map) if map.kind == Kind::Map => {
            let pairs = map
                .entries
                .iter()
                .map(|it| Some(format!("{}:{}", encode(&it.key)?, encode(&it.value)?)));
            Some(format!("{{{}}}", pairs.collect::<Option<Vec<_>>>()?.join(",")))
        }
        Value::Collection(list) => {
            let items = list.values().map(|item| encode(&item));
            Some(format!("[{}]", items.collect::<Option<Vec<_>>>()?.join(",")))
        }
        _ => value.as_text().map(|text| text.to_string()),
    }
}

fn decode<'a>(text: &str) -> Option<Value<'a>> {
    match serde_json::from_str(text) {
        Ok(json) => from_json(&json, has_long_number(text) || text.contains("e-")),
        // Go reads some JSON that serde does not, such as huge numbers and half a surrogate pair.
        Err(error) => {
            let may_be_json = text
                .trim_start()
                .starts_with(|c: char| c.is_ascii_digit() || "{[\"-tfn".contains(c));
            (error.is_eof() || !may_be_json).then_some(Value::Failed)
        }
    }
}

fn from_json<'a>(json: &Json, has_lost_digits: bool) -> Option<Value<'a>> {
    let inner = |json: &Json| from_json(json, has_lost_digits);
    Some(match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) if has_lost_digits && number.is_f64() => return None,
        Json::Number(number) => Value::number(number.as_f64()?),
        Json::String(text) => Value::string(text),
        Json::Array(items) => Value::list(items.iter().map(inner).collect::<Option<Vec<_>>>()?),
        Json::Object(pairs) => {
            let pairs =
                pairs.iter().map(|(key, it)| Some((Value::string(key).as_text()?, inner(it)?)));
            Value::map(pairs.collect::<Option<Vec<_>>>()?)
        }
    })
}
