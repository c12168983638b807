"""Draws docs/images/speed.png from the rows of docs/performance.md that have a figure for FluidX3D."""

import re
from pathlib import Path

from matplotlib.figure import Figure
from plots import OURS, save

DOCS = Path(__file__).resolve().parent.parent / "docs"
ROW = re.compile(r"^\| ([^|]+) \| [^|]+ \| ([\d,]+) \| ([\d,]+) \| [\d.]+× \|", re.MULTILINE)

rows = ROW.findall((DOCS / "performance.md").read_text(encoding="utf-8"))
figure = Figure(figsize=(8, 0.8 + 0.42 * len(rows)), layout="constrained")
axes = figure.subplots()
for column, shift, colour, name in (1, -0.2, OURS, "Bora"), (2, 0.2, "#a9b2bb", "FluidX3D"):
    speeds = [int(row[column].replace(",", "")) for row in rows]
    axes.barh([place + shift for place in range(len(rows))], speeds, 0.4, color=colour, label=name)
axes.set_yticks(range(len(rows)), [row[0] for row in rows])
axes.set_xlabel("MLUPS on one H100")
axes.invert_yaxis()
axes.legend(frameon=False)
save(figure, DOCS / "images/speed.png")
