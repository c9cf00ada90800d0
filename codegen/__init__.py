"""Model and board settings to C, and the PlatformIO build."""
