//! Imports for many roots, and the other ways to get them.

use crate::harness::{Action, Baseline, Root, Toolchain, Workspace};

const ROOTS: [(&str, &[(&str, &str)]); 2] = [
    (
        "live/prod",
        &[
            ("module.cluster.module.pool[\"web\"].aws_autoscaling_group.this", "tag"),
            ("module.cluster.module.pool[\"batch\"].aws_autoscaling_group.this", "tag"),
        ],
    ),
    (
        "live/staging",
        &[("module.cluster[0].module.pool[\"web\"].aws_autoscaling_group.this", "tag")],
    ),
];

fn apply_and_see_drift(root: &Root, drift: &[(&str, &str)]) -> Baseline {
    root.apply();
    root.assert_drift(drift);
    Baseline::of(root)
}

#[test]
#[ignore = "needs scripts/converge"]
fn one_run_migrates_two_roots() {
    let workspace = Workspace::new("monorepo", Toolchain::PROVIDER_6);
    let baselines = ROOTS.map(|(root, drift)| apply_and_see_drift(&workspace.root(root), drift));

    workspace.migrate(&[]);

    for ((root, _), baseline) in ROOTS.iter().zip(baselines) {
        baseline.assert_settles(&workspace.root(root), &[]);
    }
}

#[test]
#[ignore = "needs scripts/converge"]
fn import_blocks_migrate_two_roots() {
    let workspace = Workspace::new("monorepo", Toolchain::PROVIDER_6);
    let baselines = ROOTS.map(|(root, _)| {
        workspace.root(root).apply();
        Baseline::of(&workspace.root(root))
    });

    workspace.rewrite(&["--imports", "blocks"]);

    for ((root, drift), baseline) in ROOTS.iter().zip(baselines) {
        let root = workspace.root(root);
        assert_eq!(root.plan().addresses(Action::Import).len(), drift.len());
        baseline.assert_settles(&root, &[]);
    }
}

#[test]
#[ignore = "needs scripts/converge"]
fn state_supplies_generated_names() {
    let workspace = Workspace::new("generated_names", Toolchain::PROVIDER_6);
    let root = workspace.root("");
    let drift = [
        ("aws_autoscaling_group.prefixed[0]", "tag"),
        ("aws_autoscaling_group.prefixed[1]", "tag"),
    ];
    let baseline = apply_and_see_drift(&root, &drift);
    workspace.write("shown.json", &root.terraform(&["show", "-json"]).succeeded().stdout);

    let commands = workspace.rewrite(&["--state", "terraform.tfstate"]).stdout;

    let reprinted = workspace.tfsettle(&["imports", "--state", "shown.json"]).succeeded().stdout;
    assert_eq!(live_lines(&reprinted), live_lines(&commands));
    workspace.sh(&commands);
    baseline.assert_settles(&root, &[]);
}

#[test]
#[ignore = "needs scripts/converge"]
fn plan_supplies_what_only_terraform_knows() {
    let workspace = Workspace::new("opaque_names", Toolchain::PROVIDER_6);
    let root = workspace.root("");
    let baseline = apply_and_see_drift(&root, &[("aws_autoscaling_group.opaque", "tag")]);

    let guesses = workspace.rewrite(&[]).stdout;
    assert_eq!(live_lines(&guesses), [""; 0], "an unknown ID must not be guessed");
    workspace.write("plan.json", &root.saved_plan());
    workspace.sh(&workspace.tfsettle(&["imports", "--plan", "plan.json"]).succeeded().stdout);

    baseline.assert_settles(&root, &[]);
}

/// The import commands that are not commented out.
fn live_lines(commands: &str) -> Vec<&str> {
    commands.lines().filter(|line| !line.starts_with('#') && line.contains(" import ")).collect()
}
