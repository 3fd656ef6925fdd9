#!/usr/bin/env python3
"""Time tfsettle beside ripgrep and ast-grep on one tree, and print the ratios.

With --copies, time it on the tree and on that many copies of the tree.
With --plan, time `tfsettle why` beside `jq empty` on a generated plan.
Build first with `cargo build --release`. A peer that is not on PATH is left out.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parent.parent
FILES_PER_ROOT = 20
ROOTS_PER_FINDING = 10
SILENT_PEERS = ("jq empty",)

Files = Iterator[tuple[str, str]]

PROVIDER = 'provider "aws" {\n  region = "us-east-1"\n}\n'


def healthy(number: int) -> str:
    """About 3 KB that no codemod touches."""
    return "".join(
        f'resource "aws_ssm_parameter" "setting_{number}_{index}" {{\n'
        f"  # Read by the service at start-up.\n"
        f'  name  = "/${{var.environment}}/service-{number}/setting-{index}"\n'
        f'  type  = "String"\n'
        f"  value = jsonencode({{ retries = {index}, verbose = var.debug }})\n"
        f'  tags  = merge(local.tags, {{ Name = "setting-{index}" }})\n'
        f"}}\n\n"
        for index in range(11)
    )


def instance(number: int) -> str:
    return (
        f'resource "aws_instance" "db_{number}" {{\n'
        f'  ami         = "ami-12c6146b"\n'
        f'  volume_tags = {{ Name = "db-{number}" }}\n}}\n\n'
        f'resource "aws_ebs_volume" "db_{number}" {{\n  size = 10\n}}\n\n'
        f'resource "aws_volume_attachment" "db_{number}" {{\n'
        f"  volume_id   = aws_ebs_volume.db_{number}.id\n"
        f"  instance_id = aws_instance.db_{number}.id\n}}\n\n"
    )


def group(number: int, name: str) -> str:
    return (
        f'resource "aws_autoscaling_group" "web_{number}" {{\n  name = {name}\n\n'
        f'  tag {{\n    key                 = "Name"\n    value               = "web"\n'
        f"    propagate_at_launch = true\n  }}\n}}\n\n"
    )


def monorepo(files: int) -> Files:
    for root in range(files // FILES_PER_ROOT):
        folder = f"team-{root // 50}/root-{root}"
        findings = instance(0) + group(0, f'"web-{root}"')
        yield (
            f"{folder}/main.tf",
            PROVIDER + (findings if root % ROOTS_PER_FINDING == 0 else ""),
        )
        for number in range(1, FILES_PER_ROOT):
            yield f"{folder}/part-{number}.tf", healthy(number)


def one_module(findings: int) -> Files:
    pairs = (instance(n) + group(n, f'"web-{n}"') for n in range(findings // 2))
    yield "main.tf", PROVIDER + "".join(pairs)


def shared_module(roots: int) -> Files:
    yield (
        "modules/web/main.tf",
        'variable "name" {}\n\n' + instance(0) + group(0, "var.name"),
    )
    for root in range(roots):
        call = f'module "web" {{\n  source = "../../modules/web"\n  name   = "web-{root}"\n}}\n'
        yield f"roots/{root}/main.tf", PROVIDER + call
        yield f"roots/{root}/settings.tf", healthy(root)


SHAPES: dict[str, Callable[[int], Files]] = {
    "files": monorepo,
    "findings": one_module,
    "roots": shared_module,
}


PLAN_SAMPLE = PROJECT / "tests/why/plans/aws"


def write_plan(tree: Path, megabytes: int, noisy_percent: int) -> None:
    """A real plan and its code, repeated as module calls until it has this size."""
    shutil.copytree(PLAN_SAMPLE / "before", tree / "sample")
    sample = json.loads((PLAN_SAMPLE / "plan.json").read_text())
    state = sample["prior_state"]["values"]["root_module"]
    configuration = sample["configuration"]["root_module"]
    stored = state["resources"] + [
        it for module in state["child_modules"] for it in module["resources"]
    ]
    steady = [
        {
            **it,
            "change": {
                **it["change"],
                "actions": ["no-op"],
                "after": it["change"]["before"],
                "after_unknown": {},
            },
        }
        for it in sample["resource_changes"]
        if it["mode"] == "managed"
    ]
    one_copy = len(
        json.dumps([steady, stored, stored, configuration], separators=(",", ":"))
    )
    names = [f"copy_{n}" for n in range(megabytes * 1_000_000 // one_copy + 1)]

    def copies(name: str, resources: list[dict[str, object]]) -> list[object]:
        # IDs differ from copy to copy, as they would in one account.
        text = json.dumps(resources).replace('"id": "', f'"id": "{name}-')
        text = text.replace('"address": "', f'"address": "module.{name}.')
        return list(json.loads(text))

    changes = [
        copies(name, sample["resource_changes"] if n % 100 < noisy_percent else steady)
        for n, name in enumerate(names)
    ]
    values = {"child_modules": [{"resources": copies(it, stored)} for it in names]}
    call = {"source": "./sample", "module": configuration}
    plan = {
        "format_version": "1.2",
        "planned_values": {"root_module": values},
        "resource_changes": [it for copy in changes for it in copy],
        "prior_state": {"values": {"root_module": values}},
        "configuration": {"root_module": {"module_calls": dict.fromkeys(names, call)}},
    }
    (tree / "plan.json").write_text(json.dumps(plan, separators=(",", ":")))
    hosts = (tree / "sample/terraform.tfvars").read_text()
    (tree / "main.tf").write_text(
        "".join(f'module "{it}" {{\nsource = "./sample"\n{hosts}}}\n' for it in names)
    )
    count = sum(len(copy) for copy in changes)
    print(f"{(tree / 'plan.json').stat().st_size / 1e6:.0f} MB, {count} resources")


class Measurement(NamedTuple):
    seconds: float
    peak_kilobytes: int
    output_bytes: int


def measure(command: list[str], tree: Path) -> Measurement:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=tree, stdout=output, stderr=subprocess.DEVNULL
        )
        usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - start
        size = os.fstat(output.fileno()).st_size
        return Measurement(seconds, usage.ru_maxrss, size)


def commands(binary: Path, scratch: Path, with_peers: bool) -> dict[str, list[str]]:
    listing = subprocess.run(
        [binary, "list"], check=True, capture_output=True, text=True
    ).stdout
    names = ",".join(line.split()[0] for line in listing.splitlines())
    # ast-grep skips .tf files unless it is told that they are HCL.
    config = scratch / "sgconfig.yml"
    config.write_text('ruleDirs: []\nlanguageGlobs:\n  hcl: ["*.tf"]\n')
    rule = "{id: it, language: hcl, rule: {kind: attribute, regex: '^volume_tags'}}"
    peers = {
        "ripgrep": ["rg", "--glob=*.tf", "volume_tags", "."],
        "ast-grep": [
            "ast-grep",
            "scan",
            f"--config={config}",
            f"--inline-rules={rule}",
            ".",
        ],
    }
    found = {
        name: line
        for name, line in peers.items()
        if with_peers and shutil.which(line[0])
    }
    everything = [str(binary), "--all", "--enable", names]
    return {"tfsettle": [str(binary)], "all, opt-in": everything, **found}


def growth_commands(
    binary: Path, tree: Path, scratch: Path, copies: int
) -> dict[str, list[str]]:
    """Both trees are repositories, so that neither run looks for callers in the other."""
    contenders = {}
    for name, count in {"tfsettle": 1, f"{copies} copies": copies}.items():
        top = scratch / f"times-{count}"
        for number in range(count):
            skipped = shutil.ignore_patterns(".git")
            shutil.copytree(tree, top / str(number), symlinks=True, ignore=skipped)
        subprocess.run(["git", "init", "--quiet", top], check=True)
        contenders[name] = [str(binary), str(top)]
    return contenders


def plan_commands(binary: Path, with_peers: bool) -> dict[str, list[str]]:
    own = {"tfsettle": [str(binary), "why", "--after-apply", "plan.json"]}
    has_jq = with_peers and shutil.which("jq")
    return {**own, "jq empty": ["jq", "empty", "plan.json"]} if has_jq else own


def compare(contenders: dict[str, list[str]], tree: Path, rounds: int) -> None:
    first: dict[str, list[Measurement]] = {name: [] for name in contenders}
    repeat: dict[str, list[Measurement]] = {name: [] for name in contenders}
    # They take turns, so that a busy moment hits all alike. A short run is slower right after
    # another program than right after itself, so each runs twice and both times are shown.
    for _ in range(rounds):
        for name, command in contenders.items():
            first[name].append(measure(command, tree))
            repeat[name].append(measure(command, tree))
    times = f"{'first s':>9}{'ratio':>8}{'repeat s':>10}{'ratio':>8}"
    print(f"{'':14}{times}{'peak MB':>9}{'ratio':>8}")
    for name, runs in repeat.items():
        row = f"{name:14}"
        for results, width in ((first, 9), (repeat, 10)):
            seconds, own = (median_seconds(results[it]) for it in (name, "tfsettle"))
            row += f"{seconds:{width}.3f}{seconds / own:8.2f}"
        peak, own_peak = (peak_megabytes(repeat[it]) for it in (name, "tfsettle"))
        row += f"{peak:9.0f}{peak / own_peak:8.2f}"
        is_blind = runs[-1].output_bytes == 0 and name not in SILENT_PEERS
        print(row + ("  (found nothing)" if is_blind else ""))


def median_seconds(runs: list[Measurement]) -> float:
    return statistics.median(run.seconds for run in runs)


def peak_megabytes(runs: list[Measurement]) -> float:
    return max(run.peak_kilobytes for run in runs) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("tree", nargs="?", type=Path, help="a tree to measure")
    source.add_argument(
        "--files", type=int, help="generate a monorepo of this many files"
    )
    source.add_argument(
        "--findings", type=int, help="generate one file with this many findings"
    )
    source.add_argument(
        "--roots", type=int, help="generate this many callers of one module"
    )
    source.add_argument("--plan", type=int, help="generate a plan of this many MB")
    parser.add_argument(
        "--noisy", type=int, default=10, help="the percentage of its modules that drift"
    )
    parser.add_argument("--copies", type=int, help="compare with this many of the tree")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument(
        "--binary", type=Path, default=PROJECT / "target/release/tfsettle"
    )
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        sys.exit(f"{arguments.binary} is missing; run `cargo build --release`")
    if arguments.tree and not arguments.tree.is_dir():
        sys.exit(f"{arguments.tree} is not a folder")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        tree = arguments.tree or scratch / "tree"
        for flag, shape in SHAPES.items():
            size = getattr(arguments, flag)
            for name, text in shape(size) if size else ():
                (tree / name).parent.mkdir(parents=True, exist_ok=True)
                (tree / name).write_text(text)
        binary = arguments.binary.resolve()
        if arguments.plan:
            # In a process of its own, as a child's peak memory starts at its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_plan, tree, arguments.plan, arguments.noisy).result()
            contenders = plan_commands(binary, not arguments.alone)
        elif arguments.copies:
            contenders = growth_commands(binary, tree, scratch, arguments.copies)
        else:
            contenders = commands(binary, scratch, not arguments.alone)
        compare(contenders, tree, max(arguments.rounds, 1))


if __name__ == "__main__":
    main()
