"""Telling people and Prometheus what an inspection found. docs/notifications.md describes it."""

from .destinations import Destination, read_destinations
from .metrics import check_metrics_path, write_metrics
from .outbox import Told, deliver, queue

__all__ = ["Destination", "Told", "check_metrics_path", "deliver", "queue", "read_destinations", "write_metrics"]
