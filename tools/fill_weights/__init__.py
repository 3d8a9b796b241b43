"""Gives a weightless model seeded weights: `python -m tools.fill_weights --help`."""
