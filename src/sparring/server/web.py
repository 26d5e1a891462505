"""What both servers share: listening, and serving pages."""

import errno
import mimetypes
import socket

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from sparring.core.errors import SparringError
from sparring.core.files import PAGES

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2_048)
    except (OSError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            cause = f"Port {port} is already in use, perhaps by another Sparring. Stop that program"
            raise SparringError(f"{cause}, or choose another port with --port.") from error
        raise SparringError(f"Cannot listen on {host}, port {port}: {error}.") from error
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def mount_pages(app: FastAPI, folder: str) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it registered as plain text
    app.mount("/shared", StaticFiles(directory=PAGES / "shared"))
    app.mount("/", StaticFiles(directory=PAGES / folder, html=True))
