"""Answers each request of the page with a stream of JSON lines, which a thread of its own works out.

The work is cancelled as soon as the browser drops the request, which is how a change stops the work that it outdates.
"""

import asyncio
import json
import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from simsorry.context import Advance, Context, Watcher, inside
from simsorry.core.players import Stopped, check_stop
from simsorry.errors import InputError, WorkLost
from simsorry.web.messages import Asked, Handler, Machine
from simsorry.wording.json_forms import Json, plain

MOST_BYTES = 400_000
MOST_AT_ONCE = 32  # So many requests may be at work, which is far more than a few tabs make.


class _Refused(Exception):
    """Raised with an HTTP status and a sentence, for a request on which no work is begun."""


class _Relay(Watcher):
    """Sends a request's notices, and the progress of its outermost task, to the browser."""

    def __init__(self, put: Callable[[Json | None], None]) -> None:
        super().__init__()
        self.put, self._said, self._has_a_task = put, set[str](), False

    def notice(self, level: int, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.put({"notice": text})

    @contextmanager
    def task(self, label: str, total: int | None, unit: str) -> Iterator[Advance]:
        if self._has_a_task or not total:
            yield lambda done: None
            return
        self._has_a_task, so_far = True, 0

        def advance(done: int) -> None:
            nonlocal so_far
            so_far += done
            self.put({"progress": {"label": label, "share": so_far / total}})

        try:
            yield advance
        finally:
            self._has_a_task = False


def _work(handler: Handler, asked: Asked, relay: _Relay) -> None:
    """Runs a handler to its end, and sends any error as the last message."""
    try:
        with inside(Context(relay)):
            for message in handler(asked):
                relay.put(message)
                check_stop()
    except Stopped:
        pass
    except (InputError, WorkLost) as error:
        relay.put({"error": str(error)})
    except OSError as error:
        relay.put({"error": f"a file cannot be used ({error.strerror or error}); check the disk and the folder runs/"})
    except Exception:
        logging.getLogger("simsorry").exception("A request of the page failed.")
        relay.put({"error": "simsorry has a fault here; its terminal shows more, which is worth reporting"})
    finally:
        relay.put(None)


async def _body_of(request: Request) -> Json:
    if request.headers.get("content-type") != "application/json":
        raise _Refused(415, "The request is not JSON; send it as application/json.")
    content = bytearray()
    async for piece in request.stream():
        content += piece
        if len(content) > MOST_BYTES:
            raise _Refused(413, f"The request is over the limit of {MOST_BYTES // 1000} kB; send a smaller file.")
    with suppress(ValueError, RecursionError):
        if isinstance(body := json.loads(content), dict):
            return body
    raise _Refused(400, "The request is not a JSON object; reload the page.")


@dataclass
class Streams:
    """The application that answers `/api/NAME` by the handler of that name."""

    handlers: Mapping[str, Handler]
    machine: Machine
    _at_work: set[threading.Thread] = field(default_factory=set)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            if not (handler := self.handlers.get(request.path_params["name"])):
                raise _Refused(404, "There is no such request; reload the page.")
            asked = Asked(await _body_of(request), self.machine)
            self._at_work = {thread for thread in self._at_work if thread.is_alive()}
            if len(self._at_work) >= MOST_AT_ONCE:
                raise _Refused(503, "The server has too much to do; close some tabs, and try again.")
        except _Refused as refusal:
            status, text = refusal.args
            return await PlainTextResponse(text, status)(scope, receive, send)
        except ClientDisconnect:
            return None
        return await self._stream(handler, asked, receive, send)

    async def _stream(self, handler: Handler, asked: Asked, receive: Receive, send: Send) -> None:
        loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()

        def put(message: Json | None) -> None:
            line = None if message is None else json.dumps(plain(message)) + "\n"
            with suppress(RuntimeError):  # The server has stopped, so nobody is waiting for it.
                loop.call_soon_threadsafe(lines.put_nowait, line)

        relay = _Relay(put)
        self._at_work.add(
            thread := threading.Thread(target=_work, name="request", args=(handler, asked, relay), daemon=True)
        )
        thread.start()
        dropped = asyncio.ensure_future(receive())  # After the body, all that can come is the end of the connection.
        dropped.add_done_callback(lambda _: lines.put_nowait(None))
        try:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while line := await lines.get():
                await send({"type": "http.response.body", "body": line.encode(), "more_body": True})
            await send({"type": "http.response.body", "body": b""})
        finally:
            relay.cancelled.set()
            dropped.cancel()
