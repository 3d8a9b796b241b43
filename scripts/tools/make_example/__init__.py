"""Trains the detector that is built into the window, and draws its picture."""
