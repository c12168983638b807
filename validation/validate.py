"""Runs a tier of the validation suite with the programs on the PATH, and rewrites docs/validation.md."""

import argparse
import sys
from pathlib import Path

from findings import findings_in
from page import write_page
from record import RunError, record
from suite import CASES, TIERS, Run

ROOT = Path(__file__).resolve().parent.parent
RECORDS = ROOT / "validation/records"


def holds(command: list[str], run: Run) -> bool:
    print(" ".join(command), flush=True)
    try:
        kept = record(command, RECORDS)
    except (RunError, OSError) as error:
        print(f"  FAILED: {error}")
        return False
    findings = findings_in(kept, run)
    for it in findings:
        limit = "" if it.limit is None else f", limit {it.limit:g}%"
        print(f"  {it.name}: {it.error_text}{limit}{'' if it.holds else ' MISSED'}")
    return all(it.holds for it in findings)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tier", choices=[*TIERS, "none"], help="none only rewrites the page from the records")
    parser.add_argument("cases", nargs="*", help="by default, all that the tier has")
    arguments = parser.parse_args()
    runs = [(case, run) for case in CASES for run in case.runs if run.tier == arguments.tier]
    known = dict.fromkeys(case.name for case, _ in runs)
    for name in arguments.cases:
        if name not in known:
            parser.error(
                f'The tier {arguments.tier} has no case "{name}". It has: {", ".join(known) or "none"}.'
            )

    chosen = [(case.command(run), run) for case, run in runs if case.name in (arguments.cases or known)]
    failures = sum(not holds(command, run) for command, run in chosen)
    write_page(CASES, RECORDS, ROOT / "docs")
    print(f"Wrote docs/validation.md. Runs: {len(chosen)}. Failed, or beyond a limit: {failures}.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
