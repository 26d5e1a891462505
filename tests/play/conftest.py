import signal
import subprocess
import sys

import pytest

# Small enough that a round takes a few seconds: two turns clear it.
TINY_MAZE = """
%%%%%%%%%%%%%
%P..  %%%%%%%
%%%.%       %
%%%.%%%%%%% %
%%%        G%
%%%%%%%%%%%%%
"""


class Server:
    """`sparring play` in a process of its own. It keeps its port when restarted."""

    def __init__(self, folder):
        (folder / "tiny.lay").write_text(TINY_MAZE)
        self.folder, self.port, self.process = folder, 0, None
        self.options = ["--maze", "tiny.lay", "--rules", "berkeley", "--player", "<b>ann</b>"]

    def start(self):
        command = [
            sys.executable,
            "-m",
            "sparring",
            "play",
            "--no-browser",
            "--port",
            str(self.port),
            *self.options,
        ]
        with (self.folder / "errors.txt").open("a") as errors:
            self.process = subprocess.Popen(
                command, cwd=self.folder, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        self.address = self.process.stdout.readline().split()[2]
        self.port = int(self.address.rstrip("/").rpartition(":")[2])
        return self

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        self.process.communicate(timeout=30)
        return self.process.returncode


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    yield server
    if server.process.poll() is None:
        server.stop()
    assert "Traceback" not in (tmp_path / "errors.txt").read_text()
