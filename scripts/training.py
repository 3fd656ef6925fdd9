"""The runs from which a release build learns where tfsettle spends its time."""

import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
SAMPLES = ["corpus", "codemods", "tests"]
# The samples are small, so they are repeated to weigh as much as the generated input.
REPEATS = 5
GENERATED = [["--files", "200"], ["--plan", "1"]]


def record(binary: Path, profdata: str, scratch: Path) -> Path:
    """Runs a binary that was built to count its branches, and returns the merged counts."""
    raw, merged = scratch / "counts", scratch / "merged.profdata"
    variables = os.environ | {"LLVM_PROFILE_FILE": str(raw / "%m.profraw")}
    for sample in SAMPLES * REPEATS:
        # Some samples are damaged on purpose, so any exit code will do.
        subprocess.run(
            [binary],
            cwd=PROJECT / sample,
            env=variables,
            capture_output=True,
            check=False,
        )
    bench = [sys.executable, str(PROJECT / "scripts/bench.py"), f"--binary={binary}"]
    for size in GENERATED:
        command = [*bench, *size, "--alone", "--rounds=1"]
        subprocess.run(command, env=variables, stdout=subprocess.DEVNULL, check=True)
    subprocess.run([profdata, "merge", f"--output={merged}", raw], check=True)
    return merged
