//! State steps as `sh`. Each command is one line, whatever the address or ID holds.

use crate::outcome::{Action, Step};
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

fn change_to(dir: &str) -> Option<String> {
    let prefix = if dir.starts_with('-') { "./" } else { "" };
    (dir != ".").then(|| format!("cd {}", quoted_if_needed(&format!("{prefix}{dir}"))))
}

/// The self-contained command, without the `#` that an incomplete one gets in a script.
pub fn command(step: &Step) -> String {
    let mut commands = Vec::new();
    let mut words = step.arguments.iter().chain([&step.root, &step.address, &step.operand]);
    if words.any(|text| text.contains('\n')) {
        commands.push(NEWLINE_SETUP.to_owned());
    }
    match &step.stack {
        Some((stack, unit)) => {
            commands.extend(change_to(stack));
            commands.push("terragrunt stack generate".to_owned());
            commands.extend(change_to(unit));
        }
        None => commands.extend(change_to(&step.root)),
    }
    let needs_subshell = !commands.is_empty();
    let workspace =
        step.workspace.iter().map(|it| format!("TF_WORKSPACE={} ", quoted_if_needed(it)));
    let program = String::from_iter(workspace) + step.tool.program();
    let (address, operand) = (quoted(&step.address), quoted(&step.operand));
    let arguments: String =
        step.arguments.iter().map(|it| format!(" {}", quoted_if_needed(it))).collect();
    let forget = format!("{program} state rm {address}");
    let import = format!("{program} import{arguments} {address} {operand}");
    commands.extend(match step.action {
        Action::Move => vec![format!("{program} state mv {address} {operand}")],
        Action::Forget => vec![forget],
        Action::Import => vec![import],
        Action::Reimport => vec![forget, import],
    });
    if needs_subshell { format!("({})", commands.join(" && ")) } else { commands.join(" && ") }
}

fn heading(step: &Step) -> String {
    const WHEN: &str = "run them after the rewrite and before the apply";
    let mut place = if step.root == "." { String::new() } else { format!(" for {}", step.root) };
    place.extend(step.workspace.iter().map(|name| format!(" in the workspace {name}")));
    match step.action {
        Action::Move => format!("Moves{place}: {WHEN}, which would otherwise replace these."),
        Action::Forget => {
            format!("Removals from the state{place}: {WHEN}, which would otherwise destroy these.")
        }
        Action::Import => format!("Imports{place}: {WHEN}."),
        Action::Reimport => format!(
            "Optional{place}: re-import before the apply, so that attached volumes keep their tags."
        ),
    }
}

pub fn script(steps: &[Step]) -> String {
    let mut script = String::new();
    let printed: Vec<&Step> = steps.iter().filter(|step| !step.is_block).collect();
    for group in printed
        .chunk_by(|a, b| (&a.root, &a.workspace, a.action) == (&b.root, &b.workspace, b.action))
    {
        let first = group[0];
        script.push_str(&comment(&heading(first)));
        if !first.is_root_certain && group.iter().any(|step| step.missing.is_none()) {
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
        for step in group {
            if let Some(missing) = step.missing.as_ref().filter(|_| step.missing != explained) {
                script.push_str(&comment(&format!("Unknown: {missing}")));
            }
            explained.clone_from(&step.missing);
            let is_runnable = step.missing.is_none() && step.action != Action::Reimport;
            let _ = writeln!(script, "{}{}", if is_runnable { "" } else { "# " }, command(step));
        }
    }
    script
}
