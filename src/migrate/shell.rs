//! State steps as `sh`. Each command is one line, whatever the address or ID holds.

use crate::outcome::{Action, Step};
use std::fmt::Write;

/// `sh` cannot spell a line end within one line, and command substitution drops a trailing one.
const NEWLINE_SETUP: &str = "nl=$(printf '\\nx')";

/// `has` finds an address in `$state`, with or without an instance key after it.
const SCRIPT_START: &str = r#"# This stops at the first failure, and is safe to run again.
set -e
has() { printf '%s\n' "$state" | sed 's/.*/<&[/' | grep -Fq -- "<$1["; }
"#;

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
    let (address, operand) = (quoted(&step.address), quoted(&step.operand));
    let arguments: String =
        step.arguments.iter().map(|it| format!(" {}", quoted_if_needed(it))).collect();
    let forget = format!("state rm {address}");
    let import = format!("import{arguments} {address} {operand}");
    in_root(
        step,
        &match step.action {
            Action::Move => vec![format!("state mv {address} {operand}")],
            Action::Forget => vec![forget],
            Action::Import => vec![import],
            Action::Reimport => vec![forget, import],
        },
    )
}

/// Runs the root's program once with each of `calls`.
fn in_root(step: &Step, calls: &[String]) -> String {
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
    commands.extend(calls.iter().map(|call| format!("{program} {call}")));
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

fn is_runnable(step: &Step) -> bool {
    !step.is_block && step.missing.is_none() && step.action != Action::Reimport
}

/// It stops at the first failure, and skips what a state shows to be done.
pub fn script(steps: &[Step]) -> String {
    let start = if steps.iter().any(is_runnable) { SCRIPT_START } else { "" };
    start.to_owned() + &lines(steps, true)
}

/// The bare commands, to be read or pasted. `set -e` would end the shell that they are pasted into.
pub fn commands(steps: &[Step]) -> String {
    lines(steps, false)
}

/// Reads the state for `has`. An import fails by itself if that cannot be done; a removal would be skipped.
fn state_reading(step: &Step) -> String {
    let list = in_root(step, &["state list".to_owned()]);
    match step.action {
        Action::Import | Action::Reimport => format!("state=$( {list} 2>/dev/null) || state=\n"),
        Action::Move | Action::Forget => format!("state=$( {list})\n"),
    }
}

fn lines(steps: &[Step], skips_done: bool) -> String {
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
        if skips_done && group.iter().any(|step| is_runnable(step)) {
            script.push_str(&state_reading(first));
        }
        let mut explained = None;
        for step in group {
            if let Some(missing) = step.missing.as_ref().filter(|_| step.missing != explained) {
                script.push_str(&comment(&format!("Unknown: {missing}")));
            }
            explained.clone_from(&step.missing);
            if skips_done && is_runnable(step) {
                let negation = if step.action == Action::Import { "" } else { "! " };
                let _ = writeln!(script, "{negation}has {} ||", quoted(&step.address));
            }
            let _ =
                writeln!(script, "{}{}", if is_runnable(step) { "" } else { "# " }, command(step));
        }
    }
    script
}
