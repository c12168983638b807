"""Joins the other ranks under mpirun, and leaves them when Python ends."""

import atexit
import sys
import weakref

from . import _native

handles: weakref.WeakSet[_native.Handle] = weakref.WeakSet()


def start() -> None:
    _native.start()
    atexit.register(_finish)


def _finish() -> None:
    """A rank that ends with an exception ends the others too, which would otherwise wait for it."""
    sys.stdout.flush()
    for handle in list(handles):  # they must not outlive MPI
        handle.close()
    _native.finish(1 if hasattr(sys, "last_value") else 0)
