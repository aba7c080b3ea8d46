"""`site --serve`: a small web server for one folder."""

import socket
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import BinaryIO

LOOPBACK, PORT = "127.0.0.1", 8000


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # A browser refuses these under any other type, and Windows often has another on record.
    extensions_map = {
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".css": "text/css",
        ".wasm": "application/wasm",
    }

    def send_head(self) -> BinaryIO | None:
        """No folder is listed, and nothing hidden or outside the site is sent."""
        root = Path(self.directory).resolve()
        with suppress(ValueError, OSError):
            path = Path(self.translate_path(self.path)).resolve()
            hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
            if not hidden and (path.is_file() or (path / "index.html").is_file()):
                return super().send_head()
        self.send_error(HTTPStatus.NOT_FOUND)
        return None

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a rebuilt site is seen at once
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # a tab was closed
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256  # a whole class opens the link at once

    @property
    def address(self) -> str:
        host = self.socket.getsockname()[0]
        return f"http://{socket.gethostname() if host == '0.0.0.0' else host}:{self.server_port}/"


def listening(folder: Path, host: str = LOOPBACK, port: int = PORT) -> Server:
    for settings in folder.rglob("course.toml"):
        raise ValueError(
            f"{settings.parent} is a course, and anyone could read its keys. Serve a folder that "
            "holds only the site."
        )
    try:
        return Server((host, port), partial(Handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", error)
        raise ValueError(
            f"Cannot serve on {host}, port {port}: {cause}. Choose another --host or --port."
        ) from None
