//! The command line: which stream gets what, and the exit status.

mod args;

use crate::report::{self, Report};
use crate::settings::Settings;
use crate::{cases, engine, imports};
use args::{Cli, Command};
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

const DONE: u8 = 0;
const DRIFT: u8 = 1;
const ERROR: u8 = 2;

/// Runs the `tfsettle` command with these arguments, the first of which is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let parsed = Cli::command()
        .try_get_matches_from(arguments)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    ExitCode::from(match parsed {
        Ok((cli, matches)) => dispatch(&cli, &matches).unwrap_or_else(|message| {
            let _ = writeln!(io::stderr(), "error: {message}");
            ERROR
        }),
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { ERROR } else { DONE }
        }
    })
}

fn dispatch(cli: &Cli, matches: &ArgMatches) -> Result<u8, String> {
    match &cli.command {
        None => {
            let mut settings = cli.run.settings(matches)?;
            settings.shows_progress = io::stderr().is_terminal();
            let report = engine::run(&settings)?;
            if cli.run.format == args::Format::Json {
                print(|out| report::json::write(out, &report))?;
            } else if print(|out| patch_and_commands(out, &report))? {
                let _ = report::text::write(&mut BufWriter::new(io::stderr().lock()), &report);
            }
            Ok(status(&report, cli.run.check))
        }
        Some(Command::List) => {
            let settings = Settings::new(Vec::new())?;
            let width =
                settings.codemods.iter().map(|codemod| codemod.name.len()).max().unwrap_or(0);
            print(|out| {
                settings.codemods.iter().try_for_each(|codemod| {
                    let mode = if codemod.is_opt_in { "opt-in " } else { "default" };
                    writeln!(out, "{:width$}  {mode}  {}", codemod.name, codemod.summary())
                })
            })?;
            Ok(DONE)
        }
        Some(Command::Explain { name }) => {
            let settings = Settings::new(Vec::new())?;
            let codemod = settings.codemod(name)?;
            print(|out| out.write_all(codemod.documentation.as_bytes()))?;
            Ok(DONE)
        }
        Some(Command::Test { dir }) => test(dir),
        Some(Command::Imports(arguments)) => {
            let mut settings = arguments.values.settings(
                &arguments.paths,
                matches.subcommand().map_or(matches, |(_, inner)| inner),
            )?;
            settings.writes = arguments.write;
            let report = imports::existing::run(&settings, &arguments.plan)?;
            print(|out| patch_and_commands(out, &report))?;
            let _ = report::text::write(&mut io::stderr(), &report);
            Ok(status(&report, false))
        }
    }
}

fn test(dir: &Path) -> Result<u8, String> {
    let all = cases::run(dir, &mut Settings::new(Vec::new())?)?;
    let is_good = |results: &cases::Results| results.failures.is_empty() && results.passed > 0;
    print(|out| {
        all.iter().try_for_each(|results| {
            let cases::Results { codemod, passed, failures } = results;
            let verdict = if is_good(results) { "ok  " } else { "FAIL" };
            writeln!(
                out,
                "{verdict} {codemod}: {passed} of {} cases pass",
                passed + failures.len()
            )?;
            failures.iter().try_for_each(|(case, failure)| writeln!(out, "     {case}: {failure}"))
        })
    })?;
    Ok(if all.iter().all(is_good) { DONE } else { DRIFT })
}

fn patch_and_commands(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for change in report.changes.iter().filter(|_| !report.is_written) {
        report::patch::write(out, change)?;
    }
    out.write_all(imports::script(&report.imports).as_bytes())
}

/// Writes to stdout, and says whether anyone was still reading.
fn print(
    write: impl FnOnce(&mut BufWriter<io::StdoutLock<'static>>) -> io::Result<()>,
) -> Result<bool, String> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(format!("cannot write the output: {error}")),
    }
}

fn status(report: &Report, is_check: bool) -> u8 {
    match (report.errors.is_empty(), is_check && report.has_drift()) {
        (false, _) => ERROR,
        (true, true) => DRIFT,
        (true, false) => DONE,
    }
}
