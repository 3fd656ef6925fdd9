//! Spells `.tf.json`, `.tfvars.json` and `.hcl.json` as native HCL, so that one reader serves both.

use super::lexer::{Kind, Lexer};
use super::{SyntaxError, quote};
use serde_json::Value;

/// JSON does not say which properties are blocks. These are the language's own. A provider's stay
/// objects, which `Attribute::as_blocks` reads.
const LANGUAGE_BLOCKS: [(&str, &str); 5] = [
    ("data", "lifecycle"),
    ("dynamic", "content"),
    ("resource", "lifecycle"),
    ("terraform", "cloud"),
    ("terraform", "required_providers"),
];

pub fn configuration(json: &str) -> Result<String, SyntaxError> {
    let mut hcl = String::new();
    for (kind, value) in properties(&parse(json)?) {
        let labels = match kind.as_str() {
            "resource" | "data" => 2,
            "variable" | "output" | "module" | "provider" => 1,
            "locals" | "terraform" | "import" | "moved" | "removed" => 0,
            _ => continue,
        };
        block(&mut hcl, kind, kind, labels, value);
    }
    Ok(hcl)
}

pub fn terragrunt(json: &str) -> Result<String, SyntaxError> {
    let mut hcl = String::new();
    for (name, value) in properties(&parse(json)?) {
        match name.as_str() {
            "include" if value["path"].is_string() => block(&mut hcl, name, name, 0, value),
            "include" | "generate" => block(&mut hcl, name, name, 1, value),
            "locals" | "terraform" => block(&mut hcl, name, name, 0, value),
            "inputs" => item(&mut hcl, "locals", name, value),
            _ => {}
        }
    }
    Ok(hcl)
}

pub fn variables(json: &str) -> Result<String, SyntaxError> {
    let document = parse(json)?;
    let assignments = properties(&document)
        .map(|(name, value)| format!("{name} = {}\n", expression(value, quote)));
    Ok(assignments.collect())
}

fn parse(json: &str) -> Result<Value, SyntaxError> {
    serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|error| {
        let lines = json.split_inclusive('\n').take(error.line().saturating_sub(1));
        SyntaxError::new(lines.map(str::len).sum(), format!("this is not valid JSON: {error}"))
    })
}

fn properties(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let objects = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let all = objects.iter().filter_map(Value::as_object).flatten();
    all.filter(|(name, _)| *name != "//")
}

fn block(hcl: &mut String, kind: &str, header: &str, labels: usize, value: &Value) {
    if labels > 0 {
        for (label, inner) in properties(value) {
            block(hcl, kind, &format!("{header} {}", quote(label)), labels - 1, inner);
        }
    } else if let Some(bodies) = value.as_array() {
        bodies.iter().for_each(|body| block(hcl, kind, header, 0, body));
    } else if value.is_object() {
        hcl.push_str(&format!("{header} {{\n"));
        properties(value).for_each(|(name, inner)| item(hcl, kind, name, inner));
        hcl.push_str("}\n");
    }
}

fn item(hcl: &mut String, parent: &str, name: &str, value: &Value) {
    let has_blocks = !matches!(parent, "locals" | "module" | "variable" | "output");
    let text = match (parent, name, value) {
        (_, "dynamic" | "backend" | "provisioner", _)
        | ("terraform", "extra_arguments" | "before_hook", _)
            if has_blocks =>
        {
            return block(hcl, name, name, 1, value);
        }
        _ if LANGUAGE_BLOCKS.contains(&(parent, name)) || (has_blocks && holds_dynamic(value)) => {
            return block(hcl, name, name, 0, value);
        }
        ("variable", "type", Value::String(bare))
        | ("import" | "moved" | "removed", "to" | "from", Value::String(bare))
        | ("dynamic", "iterator", Value::String(bare)) => bare.clone(),
        ("variable", ..) => expression(value, quote),
        _ => expression(value, template),
    };
    hcl.push_str(&format!("{name} = {text}\n"));
}

/// Only a block can hold a dynamic block.
fn holds_dynamic(value: &Value) -> bool {
    let is_dynamic = |labelled: &Value| {
        properties(labelled).any(|(_, body)| properties(body).any(|(name, _)| name == "for_each"))
    };
    properties(value)
        .any(|(name, inner)| (name == "dynamic" && is_dynamic(inner)) || holds_dynamic(inner))
}

fn expression(value: &Value, string: fn(&str) -> String) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(|item| expression(item, string)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(pairs) => {
            let pair = |(key, item): (&String, &Value)| {
                format!("{} = {}", string(key), expression(item, string))
            };
            format!("{{ {} }}", pairs.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// Escapes the text of a JSON string, but not the code in its interpolations.
fn template(text: &str) -> String {
    const DELIMITER: &str = "END_OF_JSON_STRING";
    let heredoc = format!("<<{DELIMITER}\n{text}\n{DELIMITER}");
    let inside = DELIMITER.len() + 3..DELIMITER.len() + 3 + text.len();
    let mut spelled = String::from('"');
    let mut copied = inside.start;
    let mut lexer = Lexer::new(&heredoc);
    while let Some(token) = lexer.next() {
        let Ok(token) = token else { return quote(text) };
        if token.kind == Kind::Literal && lexer.depth() == 1 {
            let end = token.span.end.min(inside.end).max(token.span.start);
            let quoted = quote(&super::strings::unescape_markers(&heredoc[token.span.start..end]));
            spelled.push_str(&heredoc[copied..token.span.start]);
            spelled.push_str(&quoted[1..quoted.len() - 1]);
            copied = token.span.end;
        }
    }
    spelled + "\""
}
