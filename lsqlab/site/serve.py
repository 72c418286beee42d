"""Serve a built site on loopback. Any static host does as well."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from lsqlab.errors import LsqlabError


class _Handler(SimpleHTTPRequestHandler):
    # Browsers insist on these types, and Python otherwise takes them from the system's settings.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the terminal quiet."""


def server(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server for the folder, listening but not yet running. Port 0 picks any free port."""
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
    except OSError as error:
        raise LsqlabError(
            f"cannot serve on port {port} ({error.strerror}): choose another with --port"
        ) from None
