//! Imports for many roots, and the other ways to get them.

use crate::harness::{Baseline, Root, Toolchain, Workspace};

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
fn commands_or_blocks_migrate_two_roots() {
    let workspace = Workspace::new("monorepo", Toolchain::PROVIDER_6);
    let baselines = ROOTS.map(|(root, drift)| apply_and_see_drift(&workspace.root(root), drift));
    let state_files = ROOTS.map(|(root, _)| format!("{root}/terraform.tfstate"));
    let states = state_files.each_ref().map(|file| workspace.read(file));
    let assert_both_settle = || {
        for ((root, _), baseline) in ROOTS.iter().zip(&baselines) {
            baseline.assert_settles(&workspace.root(root), &[]);
        }
    };

    workspace.migrate(&[]);
    assert_both_settle();

    // Imports change only the state, so the old code and state bring the start back.
    workspace.overlay("monorepo");
    state_files.iter().zip(&states).for_each(|(file, state)| workspace.write(file, state));
    workspace.rewrite(&["--imports", "blocks"]);
    assert_both_settle();
}

#[test]
#[ignore = "needs scripts/converge"]
fn state_and_plan_supply_what_the_code_cannot() {
    let workspace = Workspace::new("late_names", Toolchain::PROVIDER_6);
    let root = workspace.root("");
    let drift = [
        ("aws_autoscaling_group.prefixed[0]", "tag"),
        ("aws_autoscaling_group.prefixed[1]", "tag"),
        ("aws_autoscaling_group.opaque", "tag"),
    ];
    let baseline = apply_and_see_drift(&root, &drift);
    workspace.write("shown.json", &root.terraform(&["show", "-json"]).succeeded().stdout);
    let imports = |flag, file| workspace.tfsettle(&["imports", flag, file]).succeeded().stdout;

    let guesses = workspace.rewrite(&[]).stdout;
    assert_eq!(live_lines(&guesses), [""; 0], "an unknown ID must not be guessed");

    let from_state = imports("--state", "terraform.tfstate");
    assert_eq!(live_lines(&from_state).len(), 2, "the state knows the generated names");
    assert_eq!(live_lines(&imports("--state", "shown.json")), live_lines(&from_state));
    workspace.sh(&from_state);

    workspace.write("plan.json", root.saved_plan());
    let from_plan = imports("--plan", "plan.json");
    assert_eq!(live_lines(&from_plan).len(), 1, "only a plan knows the new tag's key");
    workspace.sh(&from_plan);

    baseline.assert_settles(&root, &[]);
}

/// The import commands that are not commented out.
fn live_lines(commands: &str) -> Vec<&str> {
    commands.lines().filter(|line| !line.starts_with('#') && line.contains(" import ")).collect()
}
