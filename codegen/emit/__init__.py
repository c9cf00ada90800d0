"""Constants and tables as C, and the board as Renode's platform."""
