"""Holds today's Shears to what each release has answered. See record.py."""
