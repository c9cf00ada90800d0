"""From labelled logs to a model."""
