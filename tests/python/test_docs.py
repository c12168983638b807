"""Runs the examples in the docs. tests/make/package.sh runs those in C++."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import bora

tomllib = pytest.importorskip("tomllib")
DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.MULTILINE | re.DOTALL)
    assert found
    return found


def run_briefly(script):
    """Runs shell commands, but gives each `bora run` only a few steps."""
    shortcuts = """
        bora() { if [ $1 = run ]; then command bora "$@" --steps 4; else command bora "$@"; fi; }
        mpirun() { "${@:3}"; }
        pvpython() { test -f "$1"; }
    """
    subprocess.run(["bash", "-ec", shortcuts + script], check=True, stdout=subprocess.DEVNULL)


@pytest.mark.parametrize("example", blocks("case-files.md", "toml"), ids=lambda text: text.split()[0])
def test_each_example_of_a_case_file_runs_as_part_of_the_first(example):
    tables = tomllib.loads(blocks("case-files.md", "toml")[0])
    for key, value in tomllib.loads(example).items():
        tables[key] = tables.get(key, {}) | value if isinstance(value, dict) else value
    assert bora.run(bora.Setup(**tables), steps=4)["steps"] == 4


def test_the_sweep_writes_a_folder_for_each_radius():
    Path("case.toml").write_text(blocks("case-files.md", "toml")[0])
    run_briefly(blocks("case-files.md", "sh")[0])
    small, large = (json.loads(Path(f"sweep/{r}/summary.json").read_text()) for r in ("0.04", "0.06"))
    assert small["fluid_cells"] - large["fluid_cells"] == pytest.approx(3.14 * (12**2 - 8**2), rel=0.05)


def test_the_reference_names_every_key_that_the_reader_takes():
    sources = "".join(file.read_text() for file in (DOCS.parent / "io/case_file").glob("*.cpp"))
    keys = set(re.findall(r'\.(?:take|need|find|demand)\("(\w+)"', sources))
    assert len(keys) > 50
    assert not keys - set(re.findall(r"\w+", (DOCS / "case-files.md").read_text()))


def test_the_case_file_for_openlb_users_has_openlbs_materials():
    summary = bora.check(bora.Setup(**tomllib.loads(blocks("openlb.md", "toml")[0])))
    assert [material["count"] for material in summary["materials"]] == [16129, 385, 127]


def test_the_python_examples_run_in_order():
    names = {}
    for example in blocks("python.md", "python"):
        exec(example, names)
    assert names["summary"]["results"]["least_pressure"] < 0 < names["speed"].max()


def test_the_tutorial_leads_to_a_drag_coefficient():
    shutil.copytree(DOCS / "tutorial", "docs/tutorial")
    assert all(part in Path("docs/tutorial/car.toml").read_text() for part in blocks("tutorial.md", "toml"))
    script = "\n".join(blocks("tutorial.md", "sh")).replace("make bora && . build/activate", "")
    run_briefly(script.replace(" 48 64;", ";"))
    summary = json.loads(Path("study/output/car/summary.json").read_text())
    assert summary["forces"]["car"]["reference_area"] == pytest.approx(0.4 * 0.3, rel=0.02)
