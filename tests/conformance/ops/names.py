"""Lists the cases without importing Paddle."""

import ast
from pathlib import Path

MODULES = ("elements", "moving", "layers", "heads", "algebra", "placing", "volumes", "fused")


def case_names(modules: tuple[str, ...] = MODULES) -> list[tuple[str, str]]:
    """Each case is a public function. One whose name begins with a format is for that format alone."""
    cases = []
    for module in modules:
        tree = ast.parse(Path(__file__).with_name(f"{module}.py").read_text(encoding="utf-8"))
        for name in (x.name for x in tree.body if isinstance(x, ast.FunctionDef) and not x.name.startswith("_")):
            forms = [form for form in ("legacy", "pir") if name.startswith(f"{form}_")] or ["legacy", "pir"]
            cases += [(f"{module}.{name}", form) for form in forms]
    return cases
