"""Drives the real deployment tools, and makes the op tables in resources/backends from them."""
