"""Why an output gave no data, and the replies by which devices say so."""

from __future__ import annotations

import enum

from ..errors import InputError


class ErrorKind(enum.Enum):
    UNKNOWN_COMMAND = "unknown_command"
    EMPTY = "empty"
    UNREADABLE = "unreadable"
    UNSUPPORTED = "unsupported"
    DENIED = "denied"
    BUSY = "busy"
    DRIVER_FAILED = "driver_failed"
    NO_SUCH_DEVICE = "no_such_device"
    FAILED = "failed"


class ParseError(InputError):
    """An output that holds no data. `line` and `reply` are the line that shows why; `code` is the device's own."""

    def __init__(
        self, kind: ErrorKind, message: str, line: int | None = None, code: int | None = None, reply: str = ""
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.line = line
        self.code = code
        self.reply = reply

    def __reduce__(self) -> tuple[type[ParseError], tuple[object, ...]]:
        # Results cross process boundaries when a large bundle is parsed in parallel.
        return type(self), (self.kind, str(self), self.line, self.code, self.reply)
