"""What the alarm promises, and the trials that hold a model and its settings to that."""
