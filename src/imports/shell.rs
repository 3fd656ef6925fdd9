//! Imports as `sh`. Each command is one line, whatever the address or ID holds.

use crate::report::{Import, ImportKind};
use std::fmt::Write;

/// `sh` cannot spell a line end within one line, and command substitution drops a trailing one.
const NEWLINE_SETUP: &str = "nl=$(printf '\\nx')";

fn quoted(text: &str) -> String {
    let mut word = String::from('\'');
    for character in text.chars() {
        match character {
            '\'' => word.push_str("'\\''"),
            '\n' => word.push_str("'\"${nl%x}\"'"),
            _ if character.is_control() => {
                let octal: String =
                    character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect();
                let _ = write!(word, "'\"$(printf '{octal}')\"'");
            }
            _ => word.push(character),
        }
    }
    word + "'"
}

fn quoted_if_needed(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=,:+@".contains(c));
    if is_plain { text.to_owned() } else { quoted(text) }
}

fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}

/// The self-contained command, without the `#` that an incomplete one gets in a script.
pub fn command(import: &Import) -> String {
    let (program, address) = (import.tool.program(), quoted(&import.address));
    let mut steps = Vec::new();
    if import
        .arguments
        .iter()
        .chain([&import.root, &import.address, &import.id])
        .any(|text| text.contains('\n'))
    {
        steps.push(NEWLINE_SETUP.to_owned());
    }
    if import.root != "." {
        let prefix = if import.root.starts_with('-') { "./" } else { "" };
        steps.push(format!("cd {}", quoted_if_needed(&format!("{prefix}{}", import.root))));
    }
    let needs_subshell = !steps.is_empty();
    if import.kind == ImportKind::Reimport {
        steps.push(format!("{program} state rm {address}"));
    }
    let arguments: String = import
        .arguments
        .iter()
        .map(|argument| format!(" {}", quoted_if_needed(argument)))
        .collect();
    steps.push(format!("{program} import{arguments} {address} {}", quoted(&import.id)));
    if needs_subshell { format!("({})", steps.join(" && ")) } else { steps.join(" && ") }
}

pub fn script(imports: &[Import]) -> String {
    let mut script = String::new();
    let printed: Vec<&Import> =
        imports.iter().filter(|import| import.kind != ImportKind::Block).collect();
    for group in printed.chunk_by(|a, b| a.root == b.root && a.kind == b.kind) {
        let first = group[0];
        let place = if first.root == "." { String::new() } else { format!(" for {}", first.root) };
        script.push_str(&comment(&match first.kind {
            ImportKind::Reimport => format!("Optional{place}: re-import before the apply, so that attached volumes keep their tags."),
            _ => format!("Imports{place}: run them after the rewrite and before the apply."),
        }));
        if !first.is_root_certain && group.iter().any(|import| import.missing.is_none()) {
            script.push_str(&comment(
                "No caller of this module is in the scan, so it is taken to be a root.",
            ));
        }
        for name in &first.withheld {
            script.push_str(&comment(&format!(
                "The sensitive variable {name} is not shown; export TF_VAR_{name} first."
            )));
        }
        let mut explained = None;
        for import in group {
            if let Some(missing) = import.missing.as_ref().filter(|_| import.missing != explained) {
                script.push_str(&comment(&format!("Unknown: {missing}")));
            }
            explained.clone_from(&import.missing);
            let is_runnable = import.missing.is_none() && import.kind == ImportKind::Command;
            let _ = writeln!(script, "{}{}", if is_runnable { "" } else { "# " }, command(import));
        }
    }
    script
}
