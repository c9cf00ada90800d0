"""What a board has kept of its past: the event log and the flight recorder."""
