//! The flags, and how they become `Settings`.

use crate::imports::{ImportStyle, Tool};
use crate::settings::{RootFile, Selection, Settings};
use crate::terraform::VariableFlag;
use clap::{ArgMatches, Args, Parser, Subcommand};
use std::path::{Path, PathBuf};

/// Rewrites Terraform so that `terraform plan` stops showing the same change for ever.
#[derive(Parser)]
#[command(name = "tfsettle", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the codemods
    List,
    /// Say what a codemod does, and when it leaves code alone
    Explain { name: String },
    /// Print the import commands again, after a --write
    Imports(ImportsArgs),
    /// Check codemods against their before and after cases
    Test {
        /// A folder with one folder for each codemod
        dir: PathBuf,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub struct RunArgs {
    /// Folders (searched recursively) or files [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Apply the rewrites, and print only the commands to run next
    #[arg(long, conflicts_with = "check")]
    pub write: bool,
    /// Preview, and exit with 1 if anything drifts
    #[arg(long)]
    pub check: bool,
    /// Rewrite latent findings too
    #[arg(long)]
    pub all: bool,
    /// Run just these codemods, opt-in or not
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Leave these codemods out
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub skip: Vec<String>,
    /// Turn on these opt-in codemods
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub enable: Vec<String>,
    /// asg-tags: split every tag, but leave the blocks in place for launch
    #[arg(long)]
    pub keep_inline_tags: bool,
    /// What to print on stdout
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Analyse every module with every codemod, to check the word search against
    #[arg(long, hide = true)]
    pub no_prefilter: bool,
    #[command(flatten)]
    pub values: ValueArgs,
}

#[derive(Args)]
pub struct ImportsArgs {
    /// Folders (searched recursively) or files [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Read the imports from `terraform show -json PLANFILE`; repeat for several roots
    #[arg(long, value_name = "[ROOT=]FILE", value_parser = root_file, conflicts_with = "state")]
    pub plan: Vec<RootFile>,
    /// With --imports blocks: write the files instead of showing them
    #[arg(long)]
    pub write: bool,
    #[command(flatten)]
    pub values: ValueArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Imports")]
pub struct ValueArgs {
    /// Set a variable of the root modules
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub var: Vec<(String, String)>,
    /// Load variables of the root modules from a file
    #[arg(long, value_name = "FILE")]
    pub var_file: Vec<PathBuf>,
    /// Take generated names from a state file or `terraform show -json`; repeat for several roots
    #[arg(long, value_name = "[ROOT=]FILE", value_parser = root_file)]
    pub state: Vec<RootFile>,
    /// How to import the tags that exist already [default: commands]
    #[arg(long, value_name = "STYLE")]
    pub imports: Option<ImportStyle>,
    /// The program in the commands [default: what the tree shows]
    #[arg(long)]
    pub tool: Option<Tool>,
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn root_file(text: &str) -> Result<RootFile, String> {
    Ok(match text.split_once('=').filter(|_| !Path::new(text).exists()) {
        Some((root, file)) => RootFile { root: Some(root.into()), file: file.into() },
        None => RootFile { root: None, file: text.into() },
    })
}

impl RunArgs {
    pub fn settings(&self, matches: &ArgMatches) -> Result<Settings, String> {
        let mut settings = self.values.settings(&self.paths, matches)?;
        settings.selection = Selection {
            only: self.only.clone(),
            skip: self.skip.clone(),
            enable: self.enable.clone(),
        };
        settings.options.all = self.all;
        settings.options.keep_inline_tags = self.keep_inline_tags;
        settings.writes = self.write;
        settings.uses_prefilter = !self.no_prefilter;
        settings.check_names()?;
        Ok(settings)
    }
}

impl ValueArgs {
    pub fn settings(&self, paths: &[PathBuf], matches: &ArgMatches) -> Result<Settings, String> {
        let mut settings = Settings::new(paths.to_vec())?;
        // As in Terraform, the later of any two flags wins, whichever kind they are.
        let positions = |name: &str| matches.indices_of(name).into_iter().flatten();
        let values = self
            .var
            .iter()
            .map(|(name, text)| VariableFlag::Value { name: name.clone(), text: text.clone() });
        let mut flags: Vec<(usize, VariableFlag)> = positions("var").zip(values).collect();
        for (position, path) in positions("var_file").zip(&self.var_file) {
            let real = path
                .canonicalize()
                .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
            flags.push((position, VariableFlag::File(real)));
        }
        flags.sort_by_key(|(position, _)| *position);
        settings.variables = flags.into_iter().map(|(_, flag)| flag).collect();
        settings.states = self.state.clone();
        settings.import_style = self.imports.unwrap_or(settings.import_style);
        settings.tool = self.tool;
        Ok(settings)
    }
}
