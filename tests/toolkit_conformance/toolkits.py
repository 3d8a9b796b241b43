"""Takes the toolkits' classes out of their wheels. Importing a toolkit would need Paddle, and would call home."""

import __future__

import ast
import copy
import math
import subprocess
import sys
import types
import zipfile
from collections.abc import Sequence
from functools import cache, partial
from numbers import Integral
from pathlib import Path

import cv2
import numpy as np
import pyclipper
import shapely
from PIL import Image

WHEELS = Path(sys.prefix) / "wheels"
LIBRARIES = {
    "cv2": cv2,
    "np": np,
    "ndarray": np.ndarray,
    "math": math,
    "copy": copy,
    "Image": Image,
    "partial": partial,
    "pyclipper": pyclipper,
    "Polygon": shapely.Polygon,
    "Integral": Integral,
    "Sequence": Sequence,
    "paddle": types.SimpleNamespace(Tensor=()),
    "BaseOperator": object,
}


@cache
def wheel_of(package: str) -> zipfile.ZipFile:
    folder = WHEELS / package
    if not any(folder.glob("*.whl")):
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:"]
        subprocess.run([*download, "--dest", str(folder), package], check=True)
    return zipfile.ZipFile(next(folder.glob("*.whl")))


def definitions(package: str, path: str, **others: object) -> types.SimpleNamespace:
    """Gives the classes, functions and tables of one file, without what it imports or registers."""
    names = LIBRARIES | others
    for node in ast.parse(wheel_of(package).read(path)).body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            node.decorator_list = []
        elif not (isinstance(node, ast.Assign) and isinstance(node.value, ast.Dict | ast.Set)):
            continue
        exec(compile(ast.Module([node], []), path, "exec", __future__.annotations.compiler_flag), names)
    return types.SimpleNamespace(**names)
