import json
import shutil
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from typer.testing import CliRunner

from sparring.cli.face import face
from sparring.core.errors import SparringError
from sparring.expressions.camera.model import VERSION, install_face, model_folder


def test_the_pinned_version_is_installed_once(face_data, monkeypatch):
    folder = model_folder(face_data)
    assert json.loads((folder / "package.json").read_text())["version"] == VERSION
    monkeypatch.setenv("PATH", "")
    done = CliRunner().invoke(face, ["install", "--data", str(face_data)])
    assert done.exit_code == 0
    assert folder.name in "".join(done.output.split())


def test_the_model_lives_in_the_data_folder_unless_that_is_a_database(tmp_path, monkeypatch):
    assert model_folder().parent == tmp_path / "data"
    in_spite_of_database = model_folder("postgresql://ann@127.0.0.1/rounds")
    monkeypatch.delenv("SPARRING_DATA")
    assert in_spite_of_database == model_folder()


def test_a_missing_npm_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SparringError, match="needs npm"):
        install_face(tmp_path)


def test_an_install_that_fails_half_way_leaves_nothing(tmp_path, monkeypatch):
    npm, package = tmp_path / "npm", "node_modules/@mediapipe/face_mesh"
    npm.write_text(f"#!/bin/sh\nmkdir -p {package}; touch {package}/face_mesh.js; echo cut off >&2; exit 1")
    npm.chmod(0o755)
    monkeypatch.setattr(shutil, "which", lambda _: str(npm))
    with pytest.raises(SparringError, match="cut off"):
        install_face(tmp_path / "data")
    assert not list((tmp_path / "data").iterdir())


def test_only_the_worker_may_evaluate_code_and_only_the_package_is_served(address):
    def policy(path):
        with urlopen(address + path) as response:
            return response.headers["Content-Security-Policy"]

    assert policy("/face/worker.js") == "default-src 'self'; script-src 'self' 'unsafe-eval'"
    assert "unsafe" not in policy("/") + policy("/face/face_mesh.js")
    for path in ("/face/absent.js", "/face/%2e%2e"):
        with pytest.raises(HTTPError, match="404"):
            policy(path)
