"""The integer pipeline, bit for bit the same as firmware/core."""
