"""The sections of a profile, each with the code that reads it."""
