"""Says what a cut must compute and what it may hold."""
