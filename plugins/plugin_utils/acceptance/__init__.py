"""Judging an acceptance run, and the record that is signed."""
