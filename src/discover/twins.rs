//! `x.tf` beside `x.tofu`: which of them is live depends on the program that is run.

use super::walk::Found;
use crate::outcome::{Message, Paths};
use crate::terraform::source::tofu_twin;
use foldhash::HashSet;
use std::path::Path;

/// Warns of each `.tf` file that a codemod could have a say in, but whose twin is read instead.
pub fn unread(files: &[&Found], is_named: impl Fn(&Found) -> bool, paths: &Paths) -> Vec<Message> {
    let tofu: HashSet<&Path> =
        files.iter().filter(|file| file.is_for_tofu).map(|file| file.path.as_path()).collect();
    let warning = |file: &&Found| {
        let name = tofu_twin(file.path.file_name()?.to_str()?)?;
        let twin = file.path.with_file_name(&name);
        // The walk has not seen the siblings of a named file.
        let has_twin = if is_named(file) { twin.is_file() } else { tofu.contains(twin.as_path()) };
        has_twin.then(|| {
            Message::about(twin.parent().unwrap_or(&twin), format!(
                "{} is not checked, as OpenTofu reads {name} in its place; say which program runs it with --tool terraform or --tool tofu",
                paths.shown(&file.path)
            ))
        })
    };
    let telling = files.iter().filter(|it| it.has_trigger && (!tofu.is_empty() || is_named(it)));
    telling.filter_map(warning).collect()
}
