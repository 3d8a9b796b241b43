"""Makers of models for tests and benchmarks."""
