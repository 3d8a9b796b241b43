"""Gives a weightless model seeded weights: `python -m scripts.tools.fill_weights --help`."""
