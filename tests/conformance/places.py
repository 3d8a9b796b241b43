"""Where the suite finds things outside the tree."""

import os
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "shears"
# Without the variable, this is a folder that does not exist.
SAMPLES = Path(os.environ.get("SHEARS_MODELS") or CHECKOUT / "build" / "no-models" / "models").resolve()
SHEARS_CLI = Path(os.environ.get("SHEARS_CLI") or CHECKOUT / "build" / "bin" / "shears-cli").resolve()


def python_of(version: str) -> Path:
    """The interpreter that scripts/conformance installed this version of Paddle for."""
    return CACHE / f"paddle-{version}" / "bin" / "python"
