"""Draws requests for the `safe` rules and checks the saved cuts."""
