"""The page's web server, on loopback.

Any site that is open in the operator's browser can send requests to this port. So every call must carry a secret in a
header, which only the printed address provides. No cookie is used, other host names are refused (DNS rebinding), and
the page cannot be framed (clickjacking).
"""

import logging
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any, TypeVar

from flask import Flask, Response, abort, jsonify, request
from pydantic import Field
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from athletic.errors import UserError
from athletic.settings import Settings, validate
from athletic.tuning.desk import Desk
from athletic.tuning.records import MAX_COMPARISONS, Answer, Side

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 10_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Turn(Settings):
    turn: int


class _Answer(_Turn):
    answer: Answer


class _Go(_Turn):
    side: Side


class _Plan(_Turn):
    comparisons: int = Field(ge=1, le=MAX_COMPARISONS)


T = TypeVar("T", bound=_Turn)


@contextmanager
def serving(desk: Desk, closed: Event, port: int = 0) -> Iterator[str]:
    """Serve in the background, and yield the address. The page's close button sets `closed`."""
    secret = secrets.token_urlsafe(24)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(f"cannot serve on port {port} ({error.strerror}); choose another with --port") from None
    with listener:
        server = make_server(HOST, port, _application(desk, closed, secret), threaded=True, fd=listener.fileno())
    thread = Thread(target=server.serve_forever, args=(0.05,), daemon=True)
    thread.start()
    try:
        yield f"http://{HOST}:{server.port}/#{secret}"
    finally:
        desk.close()
        server.shutdown()
        thread.join()


def _application(desk: Desk, closed: Event, secret: str) -> Flask:
    app = Flask(__name__, static_folder="page", static_url_path="")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES

    @app.before_request
    def admit() -> None:
        if request.host.partition(":")[0] not in (HOST, "localhost"):
            abort(400, f"this page is served as {HOST} only")
        if request.path.startswith("/api/"):
            own = request.origin in (None, f"http://{request.host}")
            if not (own and secrets.compare_digest(request.headers.get("X-Secret", "").encode(), secret.encode())):
                abort(403, "open the full address that the command printed; it changes at every start")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(UserError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> tuple[Response, int]:
        return jsonify(error=str(error)), 409

    @app.errorhandler(HTTPException)
    def reject(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/view")
    def view() -> dict[str, Any]:
        return desk.view()

    @app.get("/api/preview/<any(a, b):side>")
    def preview(side: Side) -> Response:
        return jsonify(desk.preview(side))

    @app.post("/api/<any(answer, undo, plan, go):command>")
    def act(command: str) -> dict[str, Any]:
        if command == "answer":
            desk.answer(**dict(_body(_Answer)))
        elif command == "undo":
            desk.undo(**dict(_body(_Turn)))
        elif command == "plan":
            desk.replan(**dict(_body(_Plan)))
        else:
            desk.go(**dict(_body(_Go)))
        return desk.view()

    @app.post("/api/stop")
    def stop() -> dict[str, Any]:
        desk.stop()
        return {}

    @app.post("/api/close")
    def close() -> Response:
        response = jsonify({})
        response.call_on_close(closed.set)
        return response

    return app


def _body(kind: type[T]) -> T:
    return validate(kind, request.get_json())
