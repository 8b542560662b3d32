"""Keeps the server to the one person who started it, and the page to its own files.

Any web site that a person visits can send requests to their own machine. The Host shows a site that has pointed its
own name at this address, the Origin shows a request from another page, and the token keeps out all other users.
"""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",  # With no-referrer, a browser may send the page's own Origin as null.
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",
}


@dataclass(frozen=True)
class Guarded:
    """An application behind the checks. The token comes in the printed address once, and from then on in a cookie."""

    inner: ASGIApp
    port: int
    token: str

    @property
    def _cookie(self) -> str:
        """A browser shares its cookies between ports, so two servers need different names for theirs."""
        return f"simsorry-{self.port}"

    def _is_the_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), self.token.encode())

    def _refusal(self, request: Request) -> str | None:
        host, port = request.headers.get("host"), "" if self.port == 80 else f":{self.port}"
        if host not in (f"{HOST}{port}", f"localhost{port}"):
            return f"This page is served only as {HOST}; open the address that simsorry serve printed."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "Another page may not use this server; open the address that simsorry serve printed."
        if not any(map(self._is_the_token, (request.query_params.get("token"), request.cookies.get(self._cookie)))):
            return (
                "This browser lacks the token of the server that is now running. Open the address that simsorry serve "
                "printed, and then come back here."
            )
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        refusal = self._refusal(request)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not refusal and "token" in request.query_params:
                    headers["set-cookie"] = f"{self._cookie}={self.token}; Path=/; HttpOnly; SameSite=Strict"
            await send(message)

        await (PlainTextResponse(refusal, 403) if refusal else self.inner)(scope, receive, send_with_headers)
