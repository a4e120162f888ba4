"""Runs acceptance tests on a host, detached and under watch. Standard library only, Python 3.7."""
