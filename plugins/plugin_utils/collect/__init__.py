"""Reads live devices into a bundle. It judges nothing and changes nothing."""
