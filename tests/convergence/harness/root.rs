//! Terraform commands in one root module.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::account::Account;
use super::plan::{Run, changed_attributes};
use super::process::{Finished, run};

/// Most of an apply is the provider sleeping, so let every resource sleep at once.
const PARALLELISM: &str = "-parallelism=64";

pub struct Root<'a> {
    pub(super) account: &'a Account,
    pub(super) folder: PathBuf,
}

impl Root<'_> {
    pub fn terraform(&self, arguments: &[&str]) -> Finished {
        self.run(self.account.toolchain.program, arguments)
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> Finished {
        run(self.account.command(program).args(arguments).current_dir(&self.folder))
    }

    pub fn try_plan(&self) -> Run {
        self.events(&["plan", "-json", PARALLELISM])
    }

    pub fn try_apply(&self) -> Run {
        self.events(&["apply", "-json", "-auto-approve", PARALLELISM])
    }

    #[track_caller]
    pub fn plan(&self) -> Run {
        without_errors(self.try_plan())
    }

    #[track_caller]
    pub fn apply(&self) -> Run {
        without_errors(self.try_apply())
    }

    #[track_caller]
    pub fn replace(&self, addresses: &[&str]) -> Run {
        let mut arguments = vec!["apply", "-json", "-auto-approve", PARALLELISM];
        arguments.extend(addresses.iter().flat_map(|address| ["-replace", address]));
        without_errors(self.events(&arguments))
    }

    /// The plan, as `show -json` prints it.
    #[track_caller]
    pub fn saved_plan(&self) -> String {
        self.try_saved_plan().unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn try_saved_plan(&self) -> Result<String, String> {
        self.install_modules();
        match self.terraform(&["plan", "-no-color", "-out=saved.tfplan", PARALLELISM]) {
            Finished { code: Some(0), .. } => {
                Ok(self.terraform(&["show", "-json", "saved.tfplan"]).succeeded().stdout)
            }
            failed => Err(failed.stderr),
        }
    }

    #[track_caller]
    pub fn apply_saved_plan(&self) {
        without_errors(self.events(&["apply", "-json", PARALLELISM, "saved.tfplan"]));
    }

    /// The plan changes exactly these resources, each in the attribute given.
    #[track_caller]
    pub fn assert_drift(&self, expected: &[(&str, &str)]) {
        let drift = changed_attributes(&serde_json::from_str(&self.saved_plan()).unwrap());
        let addresses: BTreeSet<_> = expected.iter().map(|(address, _)| *address).collect();
        let drifting: BTreeSet<_> = drift.keys().map(String::as_str).collect();
        assert_eq!(drifting, addresses, "{drift:#?}");
        for (address, attribute) in expected {
            assert!(drift[*address].contains(*attribute), "{address}.{attribute}: {drift:#?}");
        }
    }

    #[track_caller]
    pub fn assert_empty_plan(&self) {
        let changes = self.plan().changes;
        assert!(changes.is_empty(), "the plan is not empty: {changes:#?}");
    }

    pub fn install_modules(&self) {
        self.terraform(&["get", "-no-color"]).succeeded();
    }

    fn events(&self, arguments: &[&str]) -> Run {
        self.install_modules();
        let finished = self.terraform(arguments);
        let run = Run::from_events(&finished.stdout);
        if run.errors.is_empty() {
            finished.succeeded();
        }
        run
    }
}

#[track_caller]
fn without_errors(run: Run) -> Run {
    assert!(run.errors.is_empty(), "{:#?}", run.errors);
    run
}
