"""A flow that is stepped and read from Python."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _job, _native
from ._values import arguments_for
from .errors import InputError
from .readings import Diagnostics, HeatFlow, Readings, Samples, readings_from
from .setup import Setup

if TYPE_CHECKING:
    import pyvista


class DeviceArray(Protocol):
    """For `cupy.from_dlpack` or `torch.from_dlpack`; on a CPU also for `numpy.from_dlpack`."""

    def __dlpack__(self, /, *, stream: Any = None) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


class Block(NamedTuple):
    start: tuple[int, ...]  # the index of its first node in the whole grid
    values: DeviceArray


class Simulation:
    """Holds the flow in memory, and writes no files. Under mpirun, every rank must make the same calls."""

    def __init__(
        self,
        setup: Setup,
        *,
        device: Literal["auto", "cpu", "gpu"] = "auto",
        precision: Literal["fp32", "fp64", "fp16"] = "fp32",
        blocks: int = 0,
        halo: Literal["auto", "device", "host"] = "auto",
    ) -> None:
        options = {"device": device, "precision": precision, "blocks": blocks, "halo": halo}
        self._attach(_native.Handle.create(setup._description, arguments_for(options)))
        _job.handles.add(self._handle)

    @classmethod
    def _borrowing(cls, handle: _native.Handle) -> "Simulation":
        simulation = cls.__new__(cls)
        simulation._attach(handle)
        return simulation

    def _attach(self, handle: _native.Handle) -> None:
        self._handle = handle
        facts = handle.facts()
        self.shape: tuple[int, ...] = facts["shape"]  # nodes along each axis
        self.origin: tuple[float, ...] = facts["origin"]  # of the first node, m
        self.spacing: float = facts["spacing"]  # m
        self.time_step: float = facts["time_step"]  # s
        self.reynolds: float = facts["reynolds"]
        self.mach: float = facts["mach"]
        self.relaxation_time: float = facts["relaxation_time"]
        self.device: Literal["cpu", "gpu"] = facts["device"]
        self.materials: dict[str, int] = facts["materials"]  # the numbers in the field "material"
        self.notes: list[str] = facts["notes"]  # the choices that the solver made

    def close(self) -> None:
        """Frees the memory now. Arrays that were read stay valid."""
        self._handle.close()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def steps(self) -> int:
        """Taken so far."""
        return self._handle.steps()

    @property
    def time(self) -> float:
        """In seconds."""
        return self.steps * self.time_step

    def step(self, steps: int = 1) -> None:
        """How steps are split among calls changes nothing. After Ctrl-C, the flow can be read and go on."""
        if steps < 0:
            raise InputError(f"A simulation cannot take {steps} steps.")
        self._handle.advance(steps)

    def step_to(self, time: float) -> None:
        """Goes on to the step that is nearest to a time in seconds."""
        self.step(round(time / self.time_step) - self.steps)

    def is_steady(self, tolerance: float = 1e-5) -> bool:
        """The test that ends a run to steady state."""
        return self._handle.is_steady(tolerance)

    def diagnostics(self) -> Diagnostics:
        return Diagnostics(**self._handle.diagnostics())

    def readings(self, *, mean: bool = False) -> Readings:
        """Now, or their means from the set-up's `forces.mean_from` up to now."""
        return readings_from(self._handle.readings(mean))

    def history(self) -> list[Readings]:
        """From the start, at the interval that the set-up's `forces.every` gives."""
        return [readings_from(row) for row in self._handle.history()]

    def heat_flows(self) -> dict[str, HeatFlow]:
        """Through each wall that has a temperature or a heat flux, by name."""
        return {name: HeatFlow(*values) for name, values in self._handle.heat_flows().items()}

    def sample(self, points: ArrayLike) -> Samples:
        """The flow at points, in metres, one to a row."""
        rows = np.array(points, dtype=np.float64, ndmin=2)
        if rows.ndim > 2:
            raise InputError(f"The points must be rows of numbers, not an array of shape {rows.shape}.")
        values = np.frombuffer(self._handle.sample(rows)).reshape(-1, 5)
        return Samples(values[:, :3].copy(), values[:, 3].copy(), values[:, 4].copy())

    def coordinates(self) -> list[NDArray[np.float64]]:
        """The nodes' positions along each axis, in metres."""
        axes = zip(self.origin, self.shape, strict=True)
        return [np.linspace(start, start + self.spacing * (n - 1), n, dtype=np.float64) for start, n in axes]

    def field(self, name: str) -> NDArray[Any]:
        """A copy of the whole field, on every rank. Its axes are x, y, z in 3D, and any components."""
        return np.from_dlpack(self._handle.materials() if name == "material" else self._handle.field(name))

    def device_field(self, name: str) -> DeviceArray:
        """As `field`, but in the memory of the device that computes, and zero wherever there is no fluid."""
        if _native.ranks() > 1:
            raise InputError("No rank holds the whole field. Use device_blocks for this rank's part of it.")
        values: DeviceArray = self._handle.device_blocks(name, True)[0][1]
        return values

    def device_blocks(self, name: str) -> list[Block]:
        """As `device_field`, for each of this rank's blocks."""
        blocks = self._handle.device_blocks(name, False)
        return [Block(start[: len(self.shape)], values) for start, values in blocks]

    def to_pyvista(self, *names: str) -> "pyvista.ImageData":
        """The whole grid, with fields as point data: by default velocity, pressure and material."""
        import pyvista

        grid = pyvista.ImageData(
            dimensions=(*self.shape, 1)[:3], origin=(*self.origin, 0.0)[:3], spacing=(self.spacing,) * 3
        )
        axes = len(self.shape)
        for name in names or ("velocity", "pressure", "material"):
            values = self.field(name)
            grid.point_data[name] = values.swapaxes(0, axes - 1).reshape(-1, *values.shape[axes:])
        return grid
