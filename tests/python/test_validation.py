"""The validation suite covers the cases, and notices a miss."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "validation"))

from findings import findings_in  # noqa: E402
from record import name_of, record  # noqa: E402
from suite import CASES, quick  # noqa: E402


def test_every_case_is_in_the_suite_and_each_run_has_a_record_of_its_own():
    shipped = {path.parent.name for path in ROOT.glob("cases/*/Makefile")} - {"benchmark"}
    assert {case.name for case in CASES} == shipped
    names = sorted(name_of(case.command(run)) for case in CASES for run in case.runs)
    assert names == sorted(path.stem for path in ROOT.glob("validation/records/*.json"))


def test_a_result_beyond_its_limit_or_absent_is_a_miss(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kept = record(["poiseuille2d", "--resolution", "8", "--device", "cpu", "--no-fields"], tmp_path)
    assert kept["references"] == {"pressure_drop": 2.4}
    assert len(kept["curves"]["relative_l2_error"]["reference"]) == 5
    findings = findings_in(kept, quick(pressure_drop=10, relative_l2_error=1e-6, absent=100))
    assert [finding.holds for finding in findings] == [True, False, False]
