"""Writes the validation page from the records."""

from pathlib import Path
from string import Template

from findings import Finding, findings_in, recorded_runs
from plots import write_plot
from record import Record
from suite import Case, Run

HEADING = "| Options | Cells | Run on | Result | Reference | Bora | Error | Limit |\n" + "|---" * 8 + "|"


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def limit_text(finding: Finding) -> str:
    if finding.limit is None:
        return ""
    return f"{finding.limit:g}%" if finding.holds else f"**{finding.limit:g}%, missed**"


def rows_of(run: Run, record: Record | None) -> list[str]:
    options = f"`{run.options}`" if run.options else "none"
    if record is None:
        return [row(options, "", "not run", *[""] * 5)]
    cells = " × ".join(str(count) for count in record["grid"])
    place = (
        "CPU, quick tier" if run.tier == "quick" else f"{record['device'].upper()}, {record['seconds']:.0f} s"
    )
    rows: list[str] = []
    for finding in findings_in(record, run):
        numbers = (
            ("", "") if finding.reference is None else (f"{finding.reference:.5g}", f"{finding.value:.5g}")
        )
        start = ("", "", "") if rows else (options, cells, place)
        rows.append(row(*start, f"`{finding.name}`", *numbers, finding.error_text, limit_text(finding)))
    return rows


def section_of(case: Case, runs: list[tuple[Run, Record | None]], docs: Path) -> str:
    rows = [line for run, record in runs for line in rows_of(run, record)]
    parts = [f"### {case.name}", case.problem, "\n".join([HEADING, *rows])]
    if done := [(run, record) for run, record in runs if record]:
        picture = f"images/validation/{case.name}.png"
        write_plot(case, done, docs / picture)
        parts.append(f"![{case.name} against its reference]({picture})")
    return "\n\n".join(parts)


def write_page(cases: list[Case], folder: Path, docs: Path) -> None:
    all_runs = [(case, recorded_runs(case, folder)) for case in cases]
    done = [(case, run, record) for case, runs in all_runs for run, record in runs if record]
    judged = [(case, it) for case, run, record in done for it in findings_in(record, run) if it.limit]
    missed = dict.fromkeys(f"[{case.name}](#{case.name})" for case, it in judged if not it.holds)
    verdict = (
        f"{sum(it.holds for _, it in judged)} of the {len(judged)} results that have a limit are within it."
    )
    gpus = sorted({record["device_name"] for _, _, record in done if record["device"] == "gpu"})
    text = Template(Path(__file__).with_name("page.md").read_text(encoding="utf-8")).substitute(
        verdict=verdict + (f" The others are in {', '.join(missed)}." if missed else ""),
        minutes=round(sum(record["seconds"] for _, run, record in done if run.tier == "full") / 60),
        gpus=", ".join(gpus) or "none",
        cases="\n\n".join(section_of(case, runs, docs) for case, runs in all_runs),
    )
    (docs / "validation.md").write_text(text, encoding="utf-8")
