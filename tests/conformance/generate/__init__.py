"""Seeded programs."""
