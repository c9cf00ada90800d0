"""Naming the material that scorches, from an array of gas sensors."""

UNKNOWN_RATE = 0.005
"""The default. It stands here so that `--help` can show it without loading numpy."""
