"""What a job's console output says of why it failed."""

from .clues import keywords
from .events import read_consoles

__all__ = ["keywords", "read_consoles"]
