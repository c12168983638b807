"""The description of a flow problem."""

import os
from collections.abc import Mapping
from typing import Any

from . import _native
from ._values import plain


class Setup:
    """A case, with the keys of a case file: `Setup(domain={...}, fluid={...}, scales={...}, ...)`.

    Where a file has a formula, a function of some of x, y, z and t will do. Images, meshes and initial fields
    can be arrays, which are not copied. The values are checked when the set-up is used.
    """

    def __init__(self, **tables: Any) -> None:
        self._description = _native.Description(plain(tables), os.getcwd())

    @classmethod
    def read(cls, file: str | os.PathLike[str]) -> "Setup":
        """Reads a case file."""
        return cls._holding(_native.Description.load(file))

    def replace(self, values: Mapping[str, Any]) -> "Setup":
        """A copy with other values at dotted keys, as `--set` gives: `{"fluid.viscosity": 1e-4}`."""
        description = self._description
        for key, value in values.items():
            description = description.replaced(key, plain(value, key))
        return self._holding(description)

    @classmethod
    def _holding(cls, description: _native.Description) -> "Setup":
        setup = cls.__new__(cls)
        setup._description = description
        return setup
