"""MediaPipe Face Mesh, with which the page reads expressions: where it is kept, and installing it."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import platformdirs

from sparring.core.errors import SparringError, reported_as
from sparring.core.files import data_place

PACKAGE = "@mediapipe/face_mesh"
VERSION = "0.4.1657299874"
NPM_OPTIONS = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--no-update-notifier")


def model_folder(data: str | Path | None = None) -> Path:
    place = str(data or data_place())
    if "://" in place:
        place = platformdirs.user_data_dir("sparring", appauthor=False)
    return Path(place).expanduser().absolute() / f"face-mesh-{VERSION}"


def install_face(data: str | Path | None = None) -> Path:
    """Fetch the face model, a pinned version of MediaPipe Face Mesh, unless it is there already.

    Args:
        data: The folder to keep it in. By default, or given a database's URL, the user's data folder.

    Returns:
        The model's own folder.

    Raises:
        SparringError: If npm is missing or fails, or the folder cannot be written.
    """
    folder = model_folder(data)
    if (folder / "face_mesh.js").is_file():
        return folder
    with reported_as(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        # It moves into place whole, so an interrupted install never looks complete.
        with tempfile.TemporaryDirectory(prefix=".face-mesh-", dir=folder.parent) as draft:
            package = _fetch_package(Path(draft))
            try:
                package.replace(folder)
            except OSError:
                if not (folder / "face_mesh.js").is_file():  # or another install has just finished
                    raise
    return folder


def _fetch_package(draft: Path) -> Path:
    if not (npm := shutil.which("npm")):
        raise SparringError("Installing the face model needs npm. Install Node.js, which includes it.")
    (draft / "package.json").write_text("{}")  # or npm would adopt a project in some folder above
    command = [npm, "install", "--prefix", ".", *NPM_OPTIONS, f"{PACKAGE}@{VERSION}"]
    done = subprocess.run(command, cwd=draft, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise SparringError(f"npm could not install {PACKAGE}. It said:\n{done.stderr.strip()}")
    return draft / "node_modules" / PACKAGE
