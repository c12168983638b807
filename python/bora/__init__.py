"""Bora, a lattice Boltzmann flow solver for GPUs and CPUs. All values are in SI units."""

from . import _job
from ._native import rank, ranks
from ._native import version as __version__
from .errors import DivergenceError, Error, InputError, MachineError, StoppedEarly
from .readings import Diagnostics, Force, HeatFlow, Opening, Readings, Samples
from .running import check, permeability, run
from .setup import Setup
from .simulation import Block, DeviceArray, Simulation

__all__ = [
    "Block",
    "DeviceArray",
    "Diagnostics",
    "DivergenceError",
    "Error",
    "Force",
    "HeatFlow",
    "InputError",
    "MachineError",
    "Opening",
    "Readings",
    "Samples",
    "Setup",
    "Simulation",
    "StoppedEarly",
    "__version__",
    "check",
    "permeability",
    "rank",
    "ranks",
    "run",
]

_job.start()
