"""Gathers wheels and pretrained models into a folder that installs with no network."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from argparse import ArgumentParser
from hashlib import file_digest
from json import dumps
from pathlib import Path

from schemas.settings import Settings
from sitrep.artifacts.downloads import REVISIONS, download
from sitrep.artifacts.pretrained import locate
from sitrep.interface.errors import SitrepError

ROOT = Path(__file__).resolve().parent.parent


def gather_model(given: str, models: Path) -> None:
    """`given` is a hub name, or NAME=FOLDER for a model that is at hand."""
    name, _, folder = given.partition("=")
    if Path(name).is_absolute() or name.startswith((".", "~")):
        raise SitrepError(f"{name} needs a name to go by: write NAME={name}.")
    is_pinned = not folder and name in REVISIONS
    source = download(name, revision=REVISIONS[name]) if is_pinned else locate(folder or name)
    shutil.copytree(source, models / name, dirs_exist_ok=True)


def gather_wheels(requirement: str, wheels: Path) -> None:
    """A dependency that comes only as source is built here, so the target needs no compiler."""
    shutil.rmtree(ROOT / "build", ignore_errors=True)  # setuptools would pack deleted modules
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--constraint", "constraints.txt"]
    if subprocess.run([*pip, "--wheel-dir", wheels, requirement], cwd=ROOT).returncode:
        raise SitrepError("pip could not gather the wheels.")


def describe(bundle: Path, requirement: str) -> None:
    checksums = {}
    for path in sorted(filter(Path.is_file, bundle.rglob("*"))):
        with path.open("rb") as file:
            checksums[path.relative_to(bundle).as_posix()] = file_digest(file, "sha256").hexdigest()
    manifest = {
        "requirement": requirement,
        "python": sysconfig.get_python_version(),
        "platform": sysconfig.get_platform(),
        "sha256": checksums,
    }
    (bundle / "manifest.json").write_text(dumps(manifest, indent=1))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--preset", default="gpu")
    parser.add_argument("--extras", default="", help="of the package, such as ray")
    parser.add_argument("--models", nargs="*", help="in place of the preset's")
    parser.add_argument("--extra-models", nargs="*", default=[])
    arguments = parser.parse_args()
    target = arguments.folder.resolve()
    if target.exists() and not (target / "manifest.json").exists():
        raise SitrepError(f"{target} exists and is not a bundle.")
    models = (
        Settings.from_mapping({"preset": arguments.preset}, lambda name: True).pretrained()
        if arguments.models is None
        else arguments.models
    )
    extras = f"[{arguments.extras}]" if arguments.extras else ""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as area:
        bundle = Path(area, "bundle")
        (bundle / "models").mkdir(parents=True)
        for model in (*models, *arguments.extra_models):
            gather_model(model, bundle / "models")
        gather_wheels(f".{extras}", bundle / "wheels")
        shutil.copy(ROOT / "bundle" / "install.py", bundle)
        describe(bundle, f"sitrep-pipeline{extras}")
        shutil.rmtree(target, ignore_errors=True)
        bundle.rename(target)
    print(f"Copy {target} to the other machine. In it, run: python3 install.py FOLDER")


if __name__ == "__main__":
    try:
        main()
    except SitrepError as error:
        sys.exit(f"bundle: {error}")
