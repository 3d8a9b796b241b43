"""The tools that Shears has tables for, where scripts/install-backends puts them."""

import os
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "shears"
TIMEOUT_SECONDS = 1800
ENVIRONMENTS = {"openvino": "openvino", "onnxruntime": "onnx"}
SETTINGS = {"OMP_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1", "PYTHONPATH": str(CHECKOUT)}


@dataclass(frozen=True)
class Tool:
    family: str
    version: str
    target: str = ""

    @property
    def name(self) -> str:
        return f"{self.family}:{self.target}" if self.target else self.family

    def __str__(self) -> str:
        """As `--backend` takes it."""
        return f"{self.name}@{self.version}"

    def drive(self, folder: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        python = CACHE / ENVIRONMENTS.get(self.family, f"{self.family}-{self.version}") / "bin/python"
        # RKNN is closed, so it gets no network.
        apart = ["unshare", "--map-root-user", "--net"] if self.family == "rknn" else []
        command = [*apart, str(python), "-B", "-m", f"scripts.tools.backends.{self.family}_driver", str(folder)]
        return subprocess.run(
            [*command, f"--target={self.target}", *arguments],
            env=os.environ | SETTINGS | {"TMPDIR": str(folder)},
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )

    def listed(self, candidates: Iterable[str]) -> set[str]:
        with tempfile.TemporaryDirectory() as scratch:
            table = Path(scratch) / "table"
            table.write_text("\n".join(candidates))
            done = self.drive(Path(scratch), "--table", table)
            assert done.returncode == 0, done.stdout
            return set(table.read_text().split())


LITE = [Tool("lite", version, target) for version in ("2.12", "2.14rc0") for target in ("arm", "x86", "opencl")]
LITE_X86 = [tool for tool in LITE if tool.target == "x86"]
OLD_PADDLE2ONNX = Tool("paddle2onnx", "1.3.1")
NEW_PADDLE2ONNX = Tool("paddle2onnx", "2.1.0")
OPENVINO = Tool("openvino", "2026.5.1")
TOOLS = [*LITE, OLD_PADDLE2ONNX, NEW_PADDLE2ONNX, OPENVINO]
ONNX_RUNTIME = Tool("onnxruntime", "1.32.0")
RKNN = [Tool("rknn", "2.5.0", target) for target in ("rk3588", "rk3568")]
ONNX_TOOLS = [OPENVINO, ONNX_RUNTIME, *RKNN]
