//! The subcommands about codemods themselves: `list`, `explain` and `test`.

use super::streams::{self, print};
use crate::cases;
use crate::report::wording::visible_lines;
use crate::settings::Settings;
use anstyle::Style;
use std::io::Write;
use std::path::Path;

pub fn list(settings: &Settings) -> Result<(), String> {
    let screen = streams::stdout_screen();
    let width = settings.codemods.iter().map(|codemod| codemod.name.len()).max().unwrap_or(0);
    print(|out| {
        settings.codemods.iter().try_for_each(|codemod| {
            let mode = if codemod.is_opt_in { "opt-in " } else { "default" };
            let label = format!("{:width$}  {mode}  ", codemod.name);
            writeln!(out, "{}", screen.labelled(Style::new().bold(), &label, codemod.summary()))
        })
    })
    .map(drop)
}

pub fn explain(settings: &Settings, name: &str) -> Result<(), String> {
    let documentation = visible_lines(&settings.codemod(name)?.documentation);
    print(|out| out.write_all(documentation.as_bytes())).map(drop)
}

/// Says whether every case passed.
pub fn test(dir: &Path) -> Result<bool, String> {
    let all = cases::run(dir, &mut Settings::new(Vec::new())?)?;
    let is_good = |results: &cases::Results| results.failures.is_empty() && results.passed > 0;
    print(|out| {
        all.iter().try_for_each(|results| {
            let cases::Results { codemod, passed, failures } = results;
            let verdict = if is_good(results) { "ok  " } else { "FAIL" };
            let total = passed + failures.len();
            writeln!(out, "{verdict} {codemod}: {passed} of {total} cases pass")?;
            failures.iter().try_for_each(|(case, failure)| {
                writeln!(out, "     {}", visible_lines(&format!("{case}: {failure}")))
            })
        })
    })?;
    Ok(all.iter().all(is_good))
}
