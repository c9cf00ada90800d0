"""What the host and the firmware agree on: units, rules, sensors, the model and the wire."""
