"""NIST's fires and simulated scenarios, their labels, and how sensors would see them."""
