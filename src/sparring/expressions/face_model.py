"""MediaPipe Face Mesh, which the page reads expressions with: installing it, and serving it."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import platformdirs
from fastapi import FastAPI, HTTPException
from fastapi.responses import FileResponse

from sparring.core.errors import SparringError, reported_as
from sparring.core.files import PAGES, data_place
from sparring.server.web import HEADERS

PACKAGE = "@mediapipe/face_mesh"
VERSION = "0.4.1657299874"
NPM_OPTIONS = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--no-update-notifier")
# The package compiles WebAssembly and builds its bindings with `new Function`. A worker obeys the policy of
# its own script, so the page's stays strict, and neither may connect to another origin.
WORKER_POLICY = "default-src 'self'; script-src 'self' 'unsafe-eval'"


def model_folder(data: str | Path | None = None) -> Path:
    place = str(data or data_place())
    if "://" in place:
        place = platformdirs.user_data_dir("sparring", appauthor=False)
    return Path(place).expanduser().absolute() / f"face-mesh-{VERSION}"


def install_face(data: str | Path | None = None) -> Path:
    """Fetch the face model with npm, unless it is there already. Returns its folder."""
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


def mount_face(app: FastAPI, data: str | Path | None = None) -> None:
    """Serve the model, from `data` or the user's data folder. Call this before `mount_pages`."""
    folders = [model_folder(data), model_folder()]

    @app.get("/face/worker.js", include_in_schema=False)
    def worker() -> FileResponse:
        headers = HEADERS | {"Content-Security-Policy": WORKER_POLICY}
        return FileResponse(PAGES / "shared" / "face" / "worker.js", headers=headers)

    @app.get("/face/{name}", include_in_schema=False)
    def model_file(name: str) -> FileResponse:
        files = (
            file for folder in folders for file in folder.glob("*") if file.name == name and file.is_file()
        )
        if not (found := next(files, None)):
            raise HTTPException(404)
        return FileResponse(found)
