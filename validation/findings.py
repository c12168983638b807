"""Sets a run's record beside its limits."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from record import Record, name_of
from suite import Case, Run


@dataclass
class Finding:
    name: str
    value: float
    reference: float | None  # None where the value is itself the error of a curve
    limit: float | None

    @property
    def error(self) -> float:
        """In percent."""
        return 100 * (self.value if self.reference is None else self.value / self.reference - 1)

    @property
    def holds(self) -> bool:
        return abs(self.error) <= (math.inf if self.limit is None else self.limit)

    @property
    def error_text(self) -> str:
        return f"{self.error:.2f}%" if self.reference is None else f"{self.error:+.2f}%"


def findings_in(record: Record, run: Run) -> list[Finding]:
    """A result that the run did not give is NaN, which holds no limit."""
    found = {name: value for name, value in record["results"].items() if value is not None}
    return [
        Finding(name, found.get(name, math.nan), record["references"].get(name), limit)
        for name, limit in run.limits.items()
    ]


def recorded_runs(case: Case, folder: Path) -> list[tuple[Run, Record | None]]:
    """Each of the case's runs, with its record or None."""
    paths = [folder / f"{name_of(case.command(run))}.json" for run in case.runs]
    records = [json.loads(path.read_text(encoding="utf-8")) if path.exists() else None for path in paths]
    return list(zip(case.runs, records, strict=True))
