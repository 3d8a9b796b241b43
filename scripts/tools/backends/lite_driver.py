"""Paddle Lite. Only what it makes for x86 can run here."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path
from typing import Any

from paddlelite import lite

from .driver import Driver, in_order, serve


class Lite(Driver):
    def table(self, candidates: list[str]) -> list[str]:
        tool = Path(sys.executable).with_name("paddle_lite_opt")
        command = [sys.executable, str(tool), "--print_supported_ops=true", f"--valid_targets={self.target}"]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
        return [line.split()[0] for line in lines[2:] if line.strip()]

    def convert(self, program: Path, weights: Path) -> None:
        optimiser = lite.Opt()
        if weights.exists():
            optimiser.set_model_file(str(program))
            optimiser.set_param_file(str(weights))
        else:
            alone = self.folder / "alone"
            alone.mkdir()
            (alone / "__model__").write_bytes(program.read_bytes())
            optimiser.set_model_dir(str(alone))
        optimiser.set_model_type("naive_buffer")
        optimiser.set_optimize_out(str(self.folder / "model"))
        optimiser.set_valid_places(self.target)
        optimiser.run()

    def load(self) -> None:
        if self.target == "x86":
            config = lite.MobileConfig()
            config.set_model_from_file(str(self.folder / "model.nb"))
            self.predictor = lite.create_paddle_predictor(config)

    def run(self, inputs: dict[str, Any]) -> list[Any]:
        for position, name in enumerate(in_order(self.predictor.get_input_names(), inputs)):
            self.predictor.get_input(position).from_numpy(inputs[name])
            if f"{name}.lod0" in inputs:
                self.predictor.get_input(position).set_lod([inputs[f"{name}.lod0"].tolist()])
        self.predictor.run()
        return [self.predictor.get_output(i).numpy() for i, _ in enumerate(self.predictor.get_output_names())]


if __name__ == "__main__":
    serve(Lite)
