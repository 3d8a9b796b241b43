"""Makes seeded models with Paddle's exporters: `python -m scripts.tools.make_models --help`."""
