"""`doctor --port`: a board's first power-up, measured, with the likely mistake for each failure."""
