"""Serves the site on the loopback interface."""

import webbrowser
from collections.abc import Mapping
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from minesweeper_desktop.web.site import write_site


class _RequestHandler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *arguments: object) -> None:
        """Requests are not logged."""


def create_server(directory: Path, port: int) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), partial(_RequestHandler, directory=directory))


def serve_site(files: Mapping[str, bytes], port: int) -> None:
    """Open the site in the user's browser, and serve it until interrupted."""
    with TemporaryDirectory() as directory:
        write_site(files, Path(directory))
        try:
            server = create_server(Path(directory), port)
        except OSError as error:
            raise OSError(f"port {port}: {error.strerror}. Choose another with --port") from error
        with server:
            url = f"http://127.0.0.1:{port}/"
            print(f"Serving the game at {url} until Ctrl+C.", flush=True)
            # A text-mode browser would block until it is closed.
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            server.serve_forever()
