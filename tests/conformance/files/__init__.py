"""Reads and writes model files without the help of Shears."""
