"""Telling, filtering and masking logs, on hosts and on the controller. It needs only Python 3.7's standard library."""
