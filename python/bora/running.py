"""Whole runs, with the log and the files that `bora run` gives."""

import json
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._values import arguments_for, plain
from .errors import StoppedEarly
from .setup import Setup
from .simulation import Simulation


def run(
    setup: Setup,
    *,
    observe: Callable[[Simulation], object] | None = None,
    measure: Callable[[Simulation], Mapping[str, float]] | None = None,
    **options: object,
) -> dict[str, Any]:
    """Runs a set-up to its end, and returns what summary.json holds.

    The options are those of `bora run`, as in `output="out", end_time=5, fields=False`. `observe` is called
    between batches of steps, and `measure` after the last; what it returns goes under "results". Their
    simulation can be read until they return.
    """

    def observer(handle: _native.Handle) -> None:
        if observe:
            observe(Simulation._borrowing(handle))

    def measurement(handle: _native.Handle) -> dict[str, float]:
        results = measure(Simulation._borrowing(handle)) if measure else {}
        return {str(name): float(value) for name, value in results.items()}

    arguments = arguments_for(options)
    return _summary_of(_native.run, setup._description, arguments, False, observe and observer, measurement)


def check(setup: Setup, **options: object) -> dict[str, Any]:
    """Builds the geometry and describes it without running, as `bora check` does."""
    return _summary_of(_native.run, setup._description, arguments_for(options), True, None, None)


def permeability(
    image: ArrayLike | str | os.PathLike[str],
    voxel_size: float,
    *,
    solid: float | tuple[float, float] | None = None,
    periodic: bool = False,
    **options: object,
) -> dict[str, Any]:
    """Measures a porous sample as `bora permeability` does, and returns what summary.json holds.

    The image is an array with axes x, y and z, or a file. `solid` is a grey value or a range of them, and an
    array of booleans needs none. The other options are the command's, as in `axis="z"`, and for a file the
    keys `shape`, `data_type`, `byte_order` and `crop` of an image in a case file.
    """
    keys = {key: options.pop(key, None) for key in ("shape", "data_type", "byte_order", "crop")}
    scan = plain({"image": image, "voxel_size": voxel_size, "solid": solid, **keys})
    is_flat = not isinstance(image, str | os.PathLike) and np.ndim(image) == 2
    return _summary_of(_native.permeability, scan, 2 if is_flat else 3, periodic, arguments_for(options))


def _summary_of(work: Callable[..., str], *arguments: object) -> dict[str, Any]:
    sys.stdout.flush()
    try:
        summary: dict[str, Any] = json.loads(work(*arguments))
    except StoppedEarly as stop:
        if "SIGINT" in str(stop):  # the run has caught Ctrl-C itself, to leave a checkpoint
            raise KeyboardInterrupt(str(stop)) from None
        raise
    return summary
