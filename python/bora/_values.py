"""Reduces what a user passes to the few kinds of object that the extension module takes."""

import inspect
import numbers
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from .errors import InputError

DEEPEST_NESTING = 32


def plain(value: Any, key: str = "", depth: int = 0) -> object:
    """Gives bool, float, str, list, dict, an array of bytes or doubles, or a function with its variables."""
    if depth > DEEPEST_NESTING:
        raise InputError(f"{key} is nested more than {DEEPEST_NESTING} deep.")
    prefix = f"{key}." if key else ""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, Mapping):
        present = {str(name): item for name, item in value.items() if item is not None}
        return {name: plain(item, prefix + name, depth + 1) for name, item in present.items()}
    if isinstance(value, Sequence):
        return [plain(item, f"{prefix}{n}", depth + 1) for n, item in enumerate(value)]
    if hasattr(value, "regular_faces"):  # a PyVista surface
        surface = value.triangulate()
        return plain({"vertices": surface.points, "triangles": surface.regular_faces}, key, depth)
    if callable(value):
        return value, _variables_of(value, key)
    array = np.asarray(value)
    if array.dtype.kind not in "biuf" or array.ndim > 4:
        raise InputError(f"{key} cannot be a {type(value).__name__} like this one.")
    if array.ndim < 2:
        return plain(array.tolist(), key, depth)
    if array.dtype in (np.bool_, np.uint8):
        return array.view(np.uint8)
    return np.require(array, np.float64, ["ALIGNED"])


def _variables_of(function: Callable[..., object], key: str) -> str:
    variables = ""
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in ("x", "y", "z", "t"):
            if parameter.default is parameter.empty:
                raise InputError(f'{key} has an argument "{name}". A function can take x, y, z and t.')
            break
        variables += name
    return variables


def arguments_for(options: Mapping[str, object]) -> list[str]:
    """The command line that has the same meaning as keyword arguments."""
    arguments = []
    for name, value in options.items():
        option = name.replace("_", "-")
        if isinstance(value, np.ndarray | np.bool_):
            value = value.tolist()
        if name == "fields" and isinstance(value, bool):
            option, value = "no-fields", not value
        if value is True:
            arguments.append(f"--{option}")
        elif value is not False and value is not None:
            arguments += [f"--{option}={text}" for text in _texts_of(value)]
    return arguments


def _texts_of(value: object) -> list[str]:
    """A list is written with commas, and a list of lists repeats the option."""
    if not isinstance(value, list | tuple):
        return [str(value)]
    rows = value if all(np.ndim(item) > 0 for item in value) else [value]
    return [",".join(map(str, row)) for row in rows]
