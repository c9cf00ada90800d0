"""A user's settings, and the project around them."""
