//! The programs that scripts/converge found, and the proof that they are cut off from AWS.

use std::{env, fs};

#[derive(Clone, Copy)]
pub struct Toolchain {
    /// The command that a user types.
    pub program: &'static str,
    pub provider: &'static str,
    provider_major: u8,
}

impl Toolchain {
    pub const PROVIDER_6: Self = Self::new("terraform", 6);
    pub const PROVIDER_5: Self = Self::new("terraform", 5);
    pub const PROVIDER_4: Self = Self::new("terraform", 4);
    pub const OPENTOFU_PROVIDER_6: Self = Self::new("tofu", 6);
    /// One run checks both, as each run of a core scenario takes a minute or two.
    pub const OPENTOFU_PROVIDER_5: Self = Self::new("tofu", 5);
    /// There is no stand-in for Google, so this only plans from a seeded state.
    pub const OPENTOFU_GOOGLE: Self = Self { provider: "google", ..Self::new("tofu", 7) };

    const fn new(program: &'static str, provider_major: u8) -> Self {
        Self { program, provider: "aws", provider_major }
    }

    pub fn program_path(self) -> String {
        setting(&self.program.to_uppercase())
    }

    /// An override needs no `init`, and spares each command from hashing a 1 GB provider.
    pub fn cli_configuration(self) -> String {
        let aws = if self.provider == "aws" { self.provider_major } else { 6 };
        let overrides = [("aws", aws), ("google", 7), ("azurerm", 4)].map(|(provider, major)| {
            let folder = setting(&format!("{}_PROVIDER_{major}", provider.to_uppercase()));
            format!("    \"hashicorp/{provider}\" = {folder:?}\n")
        });
        format!("provider_installation {{\n  dev_overrides {{\n{}  }}\n}}\n", overrides.concat())
    }
}

pub fn setting(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run scripts/converge"))
}

pub fn require_isolation() {
    let read = |table| fs::read_to_string(table).unwrap_or_default();
    let (ipv4, ipv6) = (read("/proc/net/route"), read("/proc/net/ipv6_route"));
    let loopback_only = fs::exists("/proc/net/route").unwrap_or(false)
        && ipv4.lines().skip(1).all(|route| route.starts_with("lo\t"))
        && ipv6.lines().all(|route| route.ends_with(" lo"));
    assert!(loopback_only, "a network is within reach: run scripts/converge");
}
