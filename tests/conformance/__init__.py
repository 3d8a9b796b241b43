"""Checks shears-cli against real PaddlePaddle. docs/internals/conformance.md says how."""
