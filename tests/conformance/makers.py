"""Runs the model makers in the background and caches what they make."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from .places import CACHE, CHECKOUT, python_of

MAKER_VERSION = "3.3.1"


def cache_folder(tool: str, name: str, sources: Iterable[Path] = ()) -> Path:
    """Named after the tool's code and its input, so that a change of either makes the model again."""
    digest = hashlib.sha256(MAKER_VERSION.encode())
    for path in (*sorted((CHECKOUT / "scripts/tools" / tool).glob("*.py")), *sorted(sources)):
        digest.update(path.read_bytes())
    return CACHE / "models" / f"{name}-{digest.hexdigest()[:16]}"


def run_tool(
    tool: str, *arguments: str | Path, pir: bool = False, version: str = MAKER_VERSION
) -> subprocess.CompletedProcess[str]:
    command = [str(python_of(version)), "-m", f"scripts.tools.{tool}", *map(str, arguments)]
    environment = os.environ | {"FLAGS_enable_pir_api": str(int(pir)), "OMP_NUM_THREADS": "1"}
    return subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, text=True, check=False)


def cached(folder: Path, make: Callable[[Path], None]) -> Path:
    """The folder appears whole or not at all."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        unfinished = Path(tempfile.mkdtemp(prefix="unfinished-", dir=folder.parent))
        try:
            make(unfinished)
            if not folder.exists():  # Another run may have been quicker.
                unfinished.rename(folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
    return folder


def make_model(name: str) -> Path:
    def make(folder: Path) -> None:
        done = run_tool("make_models", folder, name)
        assert done.returncode == 0, done.stderr

    return cached(cache_folder("make_models", name), make)


def fill_weights(sample: Path, version: str = MAKER_VERSION) -> Path:
    def make(folder: Path) -> None:
        done = run_tool("fill_weights", sample, folder, pir=any(sample.glob("*.json")), version=version)
        assert done.returncode == 0, done.stderr

    return cached(cache_folder("fill_weights", sample.name, sample.iterdir()), make)


class Workshop:
    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(max_workers=2)
        self.orders: dict[str, Future[Path]] = {}

    def order(self, name: str, make: Callable[[], Path]) -> Future[Path]:
        if name not in self.orders:
            self.orders[name] = self.pool.submit(make)
        return self.orders[name]

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)


WORKSHOP = Workshop()
