"""One reader per output format. Each takes a Source and returns its shape, or None if it understood nothing."""
