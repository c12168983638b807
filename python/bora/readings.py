"""What is measured. In 2D, forces and flow rates are for each metre of depth."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Force(NamedTuple):
    force: tuple[float, float, float]  # N
    torque: tuple[float, float, float]  # N m
    cd: float
    cl: float


class Opening(NamedTuple):
    outflow: float  # out of the domain, m³/s
    pressure: float  # the mean over its area, gauge, Pa


class HeatFlow(NamedTuple):
    power: float  # into the fluid, W
    area: float  # m²
    nusselt: float  # NaN if there is no temperature difference


class Readings(NamedTuple):
    """The forces on bodies and the flows through openings, by name."""

    time: float  # s
    forces: dict[str, Force]
    openings: dict[str, Opening]


class Diagnostics(NamedTuple):
    """Over all the fluid."""

    mean_density: float  # kg/m³
    kinetic_energy: float  # the mean of |u|²/2, m²/s²
    max_speed: float  # m/s
    mean_velocity: tuple[float, ...]  # m/s
    unsteadiness: float  # the relative change in velocity over about the last tenth of the run


class Samples(NamedTuple):
    """A row for each point. NaN where there is no fluid."""

    velocity: NDArray[np.float64]  # m/s
    pressure: NDArray[np.float64]  # gauge, Pa
    temperature: NDArray[np.float64]  # K; 0 without the heat model


def readings_from(row: dict[str, Any]) -> Readings:
    forces = {name: Force(*values) for name, values in row["forces"].items()}
    return Readings(row["time"], forces, {name: Opening(*values) for name, values in row["openings"].items()})
