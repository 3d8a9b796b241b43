"""Makes seeded models with Paddle's exporters: `python -m tools.make_models --help`."""
