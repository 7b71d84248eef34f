class CacheprobeError(Exception):
    """The program failed. The text is its own message."""


class InputError(CacheprobeError):
    """A bad argument or file: exit status 2."""


class NoGpuError(CacheprobeError):
    """There is no usable GPU: exit status 3."""


class CacheprobeWarning(UserWarning):
    """A figure was measured under conditions that may have moved it."""
