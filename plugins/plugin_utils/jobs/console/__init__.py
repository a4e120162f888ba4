"""What a job's console output says of why it failed."""

from .clues import keywords
from .events import console_events, ended_cleanly

__all__ = ["console_events", "ended_cleanly", "keywords"]
