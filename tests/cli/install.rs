//! `scripts/install`, against releases in a local folder. A script stands in for each program.

use crate::support::{Run, Tree, project_path};
use std::env::consts::{ARCH, OS};
use std::os::unix::fs::PermissionsExt;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The last argument is the folder to install under.
const CARGO: &str = "#!/bin/sh\nfor root; do :; done\necho built >\"$root/bin/tfsettle\"\n";

fn archive() -> String {
    let system = if OS == "macos" { "apple-darwin" } else { "unknown-linux-gnu" };
    format!("releases/v{VERSION}/tfsettle-{VERSION}-{ARCH}-{system}.tar.gz")
}

/// A tree with a release, and the archive's checksum.
fn released() -> (Tree, String) {
    let tree =
        Tree::new().with("tfsettle", "prebuilt\n").with("tools/cargo", CARGO).with(&archive(), "");
    std::fs::set_permissions(tree.path("tools/cargo"), PermissionsExt::from_mode(0o755)).unwrap();
    Run::of(tree.command("tar").args(["-czf", &archive(), "tfsettle"])).succeeds();
    let line = Run::of(tree.command("shasum").args(["-a", "256", &archive()])).succeeds().stdout;
    tree.write(archive() + ".sha256", &line);
    (tree, line[..64].to_owned())
}

fn install(tree: &Tree, checksum: &str) -> Run {
    let mut command = tree.command(project_path("scripts/install"));
    command.env(
        "PATH",
        format!("{}:{}", tree.path("tools").display(), std::env::var("PATH").unwrap()),
    );
    command.env("TFSETTLE_RELEASES", format!("file://{}", tree.path("releases").display()));
    Run::of(command.env("TFSETTLE_SHA256", checksum).arg("my bin"))
}

fn installed(tree: &Tree) -> Vec<String> {
    let files = tree.files().into_iter().filter(|(path, _)| path.starts_with("my bin"));
    files.map(|(_, content)| String::from_utf8(content).unwrap()).collect()
}

#[test]
fn it_takes_the_prebuilt_binary_by_the_published_or_a_given_checksum() {
    let (tree, checksum) = released();
    for given in [String::new(), checksum.to_uppercase()] {
        install(&tree, &given).succeeds();
        assert_eq!(installed(&tree), ["prebuilt\n"]);
    }
}

#[test]
fn it_installs_nothing_without_the_right_checksum() {
    let (tree, checksum) = released();
    install(&tree, &"0".repeat(64)).fails().says(&format!("is {checksum}, not 0000"));
    tree.write(archive(), "cut short");
    install(&tree, "").fails().says(&format!("not {checksum}, so it is not installed"));
    std::fs::remove_file(tree.path(archive() + ".sha256")).unwrap();
    install(&tree, "").fails().says("has no checksum beside it");
    assert_eq!(installed(&tree), [""; 0]);
}

#[test]
fn it_builds_where_there_is_no_release_unless_a_checksum_was_given() {
    let (tree, checksum) = released();
    std::fs::remove_file(tree.path(archive())).unwrap();
    install(&tree, &checksum).fails().says("but a checksum was given");
    install(&tree, "").succeeds().says("building it");
    assert_eq!(installed(&tree), ["built\n"]);
}
