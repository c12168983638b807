"""Runs one case program, and keeps what the validation page needs of it in a small JSON file.

    python3 validation/record.py FOLDER PROGRAM [OPTION...]

It needs only the standard library, so it also serves on a machine that has just the built programs.
"""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Curve = dict[str, list[float]]  # columns, by name

FACTS = ("status", "grid", "steps", "precision", "device", "device_name")
COMPARISON = re.compile(r"^(\w+)=\S+; reference=(\S+);", re.MULTILINE)
NOT_PHYSICS = re.compile(r" --(no-fields|(device|pictures|slice) \S+)")


class RunError(Exception):
    """A program ended with a status other than 0."""


def name_of(command: list[str]) -> str:
    """Options that cannot change a result are no part of a record's name."""
    return re.sub(r"[^\w.]+", "-", NOT_PHYSICS.sub("", " ".join(command)))


def read_curve(path: Path) -> Curve:
    with path.open(newline="") as file:
        names, *rows = csv.reader(file)
    return {name: [float(row[n]) for row in rows] for n, name in enumerate(names)}


def record(command: list[str], folder: Path) -> Record:
    """Returns the record, and writes it into `folder`. The run's own files go under output/validation."""
    name = name_of(command)
    output = Path("output/validation", name)
    run = subprocess.run(
        [*command, "--output", output, "--overwrite"], capture_output=True, encoding="utf-8", check=False
    )
    if run.returncode != 0:
        raise RunError(f"{' '.join(command)} ended with status {run.returncode}: {run.stderr.strip()}")
    summary = json.loads((output / "summary.json").read_text(encoding="utf-8"))
    results = summary.get("results", {})
    tables = {key: output / f"{key}.csv" for key in results}
    kept = {fact: summary[fact] for fact in FACTS} | {
        "seconds": round(summary["wall_time"]["total"], 1),
        "results": results,
        "references": {key: float(value) for key, value in COMPARISON.findall(run.stdout)},
        "curves": {key: read_curve(path) for key, path in tables.items() if path.exists()},
    }
    folder.mkdir(parents=True, exist_ok=True)
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in kept.items())
    (folder / f"{name}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    return kept


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    command = sys.argv[2:]
    try:
        kept = record(command, Path(sys.argv[1]))
    except (RunError, OSError) as error:
        sys.exit(str(error))
    print(f"{name_of(command)}: {kept['status']}, {kept['steps']} steps, {kept['seconds']} s")
    for key, value in kept["results"].items():
        reference = kept["references"].get(key)
        print(f"  {key}={value}" + (f" ({value / reference - 1:+.3%})" if value and reference else ""))


if __name__ == "__main__":
    main()
