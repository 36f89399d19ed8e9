"""Installs this bundle into a new virtual environment. It needs only Python, and no network."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from argparse import ArgumentParser
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent


def check_machine(python: str, platform: str) -> None:
    here = sysconfig.get_python_version(), sysconfig.get_platform()
    # The middle of a macOS platform's name is a version, which pip judges better.
    if here[0] != python or here[1].split("-")[-1] != platform.split("-")[-1]:
        sys.exit(
            f"The bundle's wheels are for Python {python} on {platform}, and this is Python "
            f"{here[0]} on {here[1]}. Use that Python, or make the bundle with this one."
        )


def check_files(checksums: dict[str, str]) -> None:
    for name, checksum in checksums.items():
        if not (BUNDLE / name).is_file():
            sys.exit(f"{name} is missing. Copy the bundle again.")
        with (BUNDLE / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != checksum:
                sys.exit(f"{name} is damaged. Copy the bundle again.")


def install(requirement: str, folder: Path) -> None:
    venv.create(folder, with_pip=True, symlinks=True)
    # pip's settings on this machine may name an index, or constraints that are not ours.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    env["PIP_CONFIG_FILE"] = os.devnull
    pip = [str(folder / "bin" / "python"), "-I", "-m", "pip", "--disable-pip-version-check"]
    offline = ["--no-index", "--find-links", str(BUNDLE / "wheels")]
    if subprocess.run([*pip, "install", "--quiet", *offline, requirement], env=env).returncode:
        sys.exit("pip could not install the wheels.")
    if (BUNDLE / "models").is_dir():
        shutil.copytree(BUNDLE / "models", folder / "share" / "sitrep" / "models")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty folder for the environment")
    folder = parser.parse_args().folder.resolve()
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        sys.exit(f"{folder} is not empty. Name a new folder.")
    manifest = json.loads((BUNDLE / "manifest.json").read_text())
    check_machine(manifest["python"], manifest["platform"])
    check_files(manifest["sha256"])
    install(manifest["requirement"], folder)
    print(f"Installed. Try: {folder / 'bin' / 'sitrep'} demo")


if __name__ == "__main__":
    main()
