"""Checks shears-cli against real PaddlePaddle. docs/conformance.md says how."""
