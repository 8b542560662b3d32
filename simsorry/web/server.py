"""Starts the server of the page on this machine's loopback address, and gives it its routes."""

import secrets
import socket
import threading
import webbrowser
from pathlib import Path
from typing import IO

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from simsorry import inputs
from simsorry.api.call import Call
from simsorry.context import notices
from simsorry.errors import InputError
from simsorry.web import analysing, designing, offering, playing, reviewing
from simsorry.web.guards import HOST, Guarded
from simsorry.web.messages import Handler, Machine
from simsorry.web.streams import Streams

# A browser keeps an address and its storage by port, so the same port lets kept addresses open after a restart.
USUAL_PORT = 7679

HANDLERS: dict[str, Handler] = {
    "offer": offering.offer,
    "analyse": analysing.analyse,
    "games": playing.games,
    "new-game": playing.new_game,
    "game": playing.game,
    "moment": reviewing.moment,
    "hint": reviewing.hint,
    "review": reviewing.review,
    "form": designing.form,
    "design": designing.design,
    "download": designing.download,
}


def application(machine: Machine, port: int, token: str) -> ASGIApp:
    routes = [
        Route("/api/{name}", Streams(HANDLERS, machine), methods=["POST"]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Guarded(Starlette(routes=routes), port, token)


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else inputs.whole(port, "port", 0, 65535)))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = str(error.strerror).partition(" (")[0].lower()
        raise InputError(f"port {port} cannot be used ({cause}); choose another, or --port 0") from None


def serve_page(port: int | None, opens_browser: bool, threads: int | None, device: str, stdout: IO[str]) -> None:
    """Prints the page's address, and serves it until the process is interrupted."""
    Call(threads, device=device)  # A bad option is refused now, and not at the first request.
    with _listening(port) as listener:
        # Without this, the second message of an answer would wait for the first to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        address = f"http://{HOST}:{port}/?token={token}"
        print(address, file=stdout, flush=True)
        notices.info("Open this address in a browser on this machine. Ctrl-C stops the server.")
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        config = uvicorn.Config(
            application(Machine(threads, device), port, token),
            log_level="critical",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        uvicorn.Server(config).run([listener])
