"""The exceptions, one for each of the programs' exit statuses."""


class Error(Exception):
    """The message names the cause and, where there is one, the remedy."""


class InputError(Error, ValueError):
    """Something that was asked for cannot work."""


class DivergenceError(Error):
    """The flow has left the range in which the method holds."""


class MachineError(Error):
    """A fault of the machine, MPI or the disk."""


class StoppedEarly(Error):
    """A signal or the wall time ended a run, which left a checkpoint."""


BY_STATUS = {2: InputError, 3: DivergenceError, 4: MachineError, 5: StoppedEarly}
