"""Simulated sensors with constants of their own, and the reference device behind them."""
