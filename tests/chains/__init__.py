"""Chains of commands on generated programs, in which each saved model is the input of the next command.

This package knows no format. The suites for Paddle and for ONNX each supply a `Builder` and a `Model`.
"""
