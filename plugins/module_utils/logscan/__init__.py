"""Telling and filtering job logs, on hosts and on the controller. It needs only the standard library of Python 3.7."""
