"""Device output as typed data that remembers its lines. The shapes are in `shapes`, the commands in `kinds`."""

from .command import Command
from .command_lines import identify
from .failures import ErrorKind, ParseError
from .kinds import KINDS
from .parsing import parse, to_data
from .recognition import recognise
from .shapes import Parsed

__all__ = ["KINDS", "Command", "ErrorKind", "ParseError", "Parsed", "identify", "parse", "recognise", "to_data"]
