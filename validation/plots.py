"""One figure for each case: its first run's curves if it has any, else its sweep, else its errors."""

import io
from pathlib import Path

from findings import findings_in
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image
from record import Curve, Record
from suite import Case, Run

Recorded = list[tuple[Run, Record]]

OURS, THEIRS, LIMIT = "#1f6fb4", "#222222", "#e4e9ee"


def panels(figure: Figure, count: int) -> list[Axes]:
    return list(figure.subplots(1, count, squeeze=False)[0])


def with_gaps(positions: list[float], values: list[float]) -> list[tuple[float, ...]]:
    """A table may hold several profiles, one after the other."""
    points: list[tuple[float, ...]] = []
    for point in zip(positions, values, strict=True):
        if points and point[0] < points[-1][0]:
            points.append((float("nan"),) * 2)
        points.append(point)
    return list(zip(*points, strict=True))


def draw_curves(figure: Figure, run: Run, curves: dict[str, Curve]) -> None:
    for axes, (name, table) in zip(panels(figure, len(curves)), curves.items(), strict=True):
        axis = next(iter(table))
        every = len(table[axis]) // 60 + 1
        axes.plot(table[axis], table["reference"], "o", c=THEIRS, ms=3, markevery=every, label="reference")
        axes.plot(*with_gaps(table[axis], table["value"]), c=OURS, lw=1.2, label=f"Bora {run.options}")
        axes.set(xlabel=axis, ylabel="velocity" if axis == "position" else name.removesuffix("_error"))
        axes.legend(frameon=False, fontsize=8)


def draw_sweep(figure: Figure, runs: Recorded, option: str) -> None:
    points = []
    for run, record in runs:
        words = run.options.split()
        if len(words) == 2 and words[0] == f"--{option}":
            points.append((float(words[1]), findings_in(record, run)[0]))
    if not points:
        return draw_errors(figure, runs)
    places, findings = zip(*points, strict=True)
    (axes,) = panels(figure, 1)
    axes.loglog(places, [finding.reference for finding in findings], "o", c=THEIRS, ms=4, label="reference")
    axes.loglog(places, [finding.value for finding in findings], c=OURS, lw=1.2, label="Bora")
    axes.set(xlabel=option, ylabel=findings[0].name)
    axes.minorticks_off()
    axes.set_xticks(places, [f"{place:g}" for place in places], fontsize=8, rotation=30)
    axes.set_yticks([it.reference for it in findings], [f"{it.reference:.3g}" for it in findings], fontsize=8)
    axes.legend(frameon=False, fontsize=8)


def draw_errors(figure: Figure, runs: Recorded) -> None:
    rows = [(run, finding) for run, record in runs for finding in findings_in(record, run)]
    (axes,) = panels(figure, 1)
    axes.use_sticky_edges = False
    places, limits = range(len(rows)), [finding.limit or 0 for _, finding in rows]
    axes.barh(places, [2 * limit for limit in limits], left=[-limit for limit in limits], color=LIMIT)
    axes.plot([finding.error for _, finding in rows], places, "o", c=OURS)
    axes.axvline(0, c=THEIRS, lw=0.8)
    axes.set_yticks(places, [f"{finding.name} {run.options}".strip() for run, finding in rows], fontsize=8)
    axes.set_xlabel("error, %, in the band of its limit")
    axes.invert_yaxis()
    figure.set_figheight(0.9 + 0.25 * len(rows))


def write_plot(case: Case, runs: Recorded, path: Path) -> None:
    figure = Figure(figsize=(7, 3), layout="constrained")
    first, record = runs[0]
    if record["curves"]:
        draw_curves(figure, first, record["curves"])
    elif case.against:
        draw_sweep(figure, runs, case.against)
    else:
        draw_errors(figure, runs)
    save(figure, path)


def save(figure: Figure, path: Path) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.open(picture).convert("RGB").quantize(64).save(path, optimize=True)  # a third of the size
