"""Copies the licences of the conda packages that own some files, and prints a row for each package.

Usage: conda_notices.py ENVIRONMENT FOLDER    with the files on the standard input
"""

import json
import sys
from pathlib import Path
from typing import Any

Package = dict[str, Any]


def licence_files(package: Package) -> list[Path]:
    return sorted(file for file in Path(package["extracted_package_dir"], "info/licenses").rglob("*") if file.is_file())


def licence_text(package: Package, packages: list[Package], environment: Path) -> str:
    """Of several packages that are built from one source, often only one carries the text."""
    name = package["name"]
    files = licence_files(package)
    if not files and "GCC-exception" in package["license"]:
        files = [environment / "share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION"]
    elif not files:
        files = [file for other in packages if f"lib{other['name']}" in name for file in licence_files(other)]
    if not files:
        sys.exit(f"The package {name} has no licence. If conda's cache was cleaned, make the environment again.")
    return "\n\n".join([f"{name}: {package['license']}", *(file.read_text(errors="replace") for file in files)])


def main() -> None:
    environment, folder = (Path(argument).resolve() for argument in sys.argv[1:])
    packages = [json.loads(record.read_text()) for record in (environment / "conda-meta").glob("*.json")]
    owners = {environment / file: package for package in packages for file in package["files"]}
    used = {}
    for file in (Path(line).resolve() for line in sys.stdin.read().splitlines()):
        if file not in owners:
            sys.exit(f"{file} belongs to no conda package, so its licence would go unnoticed.")
        used[owners[file]["name"]] = owners[file]
    folder.mkdir(parents=True, exist_ok=True)
    for name, package in used.items():
        (folder / f"{name}.txt").write_text(licence_text(package, packages, environment))
        print(name, package["version"], "conda-forge")


if __name__ == "__main__":
    main()
