"""Says which chains a run follows."""

import os


def seeds() -> range:
    """SHEARS_CHAINS is a count for each format, or FIRST:END."""
    first, _, end = os.environ.get("SHEARS_CHAINS", "16").rpartition(":")
    return range(int(first or 0), int(end))
