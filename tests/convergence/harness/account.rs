//! One moto account, and the sealed environment in which commands reach it.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::process::run;
use super::project_path;
use super::toolchain::{Toolchain, require_isolation, setting};

pub const HOME_REGION: &str = "us-east-1";

/// Ends a hang. A script of imports can take minutes on a busy machine.
const TIME_LIMIT: &str = "30m";

pub struct Account {
    id: u64,
    home: TempDir,
    pub toolchain: Toolchain,
}

impl Account {
    pub fn new(toolchain: Toolchain) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(100_000_000_000);
        require_isolation();
        let home = TempDir::new().unwrap();
        symlink(toolchain.program_path(), home.path().join(toolchain.program)).unwrap();
        symlink(setting("TERRAGRUNT"), home.path().join("terragrunt")).unwrap();
        let account = Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), home, toolchain };
        account.use_provider_of(toolchain);
        account
    }

    pub fn use_provider_of(&self, toolchain: Toolchain) {
        fs::write(self.home.path().join("cli.tfrc"), toolchain.cli_configuration()).unwrap();
    }

    /// Inherits nothing, so no credential, profile or proxy of the user's can apply.
    pub fn command(&self, program: &str) -> Command {
        let home = self.home.path();
        let mut command = Command::new("timeout");
        command
            .args(["--kill-after=30s", TIME_LIMIT, program])
            .env_clear()
            .env("HOME", home)
            .env("PATH", format!("{}:/usr/bin:/bin", home.display()))
            .env("TF_CLI_CONFIG_FILE", home.join("cli.tfrc"))
            .env("TF_INPUT", "0")
            .env("TF_VAR_moto_url", setting("MOTO_URL"))
            .env("TF_DISABLE_PLUGIN_TLS", "1")
            .env("CHECKPOINT_DISABLE", "1")
            // Once there is a state, `init` looks for the provider despite the override.
            .env("TG_NO_AUTO_INIT", "true")
            .env("TG_NO_COLOR", "true")
            .env("AWS_ENDPOINT_URL", setting("MOTO_URL"))
            .env("AWS_ACCESS_KEY_ID", self.id.to_string())
            .env("AWS_SECRET_ACCESS_KEY", "unused")
            .env("AWS_REGION", HOME_REGION)
            .env("AWS_EC2_METADATA_DISABLED", "true")
            // The provider spends a quarter of its start-up collecting garbage.
            .env("GOGC", "400")
            .env("GOMEMLIMIT", "1500MiB");
        if self.toolchain.provider == "google" {
            // It asks who its user is, and retries for minutes unless something refuses it.
            command.env("HTTPS_PROXY", setting("MOTO_URL"));
        }
        command
    }

    /// One boto3 call in the home region.
    pub fn call(&self, service: &str, operation: &str, parameters: Value) -> Value {
        self.calls(&[json!([HOME_REGION, service, operation, parameters])]).remove(0)
    }

    /// Each call is `[region, service, operation, parameters]`.
    pub fn calls(&self, calls: &[Value]) -> Vec<Value> {
        let mut client = self.command(&setting("MOTO_PYTHON"));
        client.arg(project_path("tests/convergence/fake_aws/client.py"));
        let answers = run(client.arg(json!(calls).to_string())).succeeded();
        serde_json::from_str(&answers.stdout).unwrap()
    }
}
