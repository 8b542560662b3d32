"""A server of the page in a thread of the test's own process, and a client that talks to it as the page does."""

import json
import socket
import threading
from contextlib import contextmanager

import httpx
import uvicorn
from helpers import wait_for

from simsorry.web.messages import Machine
from simsorry.web.server import application


class Client(httpx.Client):
    def messages(self, request, /, **body):
        answer = self.post(f"/api/{request}", json=body).raise_for_status()
        return [json.loads(line) for line in answer.text.splitlines()]

    def ask(self, request, /, **body):
        """Gives the last message of each sort."""
        return {key: value for message in self.messages(request, **body) for key, value in message.items()}

    def draft(self, rules="classic", **changes):
        return self.ask("form", rules=rules)["form"]["draft"] | changes


@contextmanager
def serving(port=0, token="open-sesame"):
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        port = listener.getsockname()[1]
        config = uvicorn.Config(application(Machine(), port, token), log_level="critical", timeout_graceful_shutdown=0)
        thread = threading.Thread(target=(server := uvicorn.Server(config)).run, args=[[listener]])
        thread.start()
        try:
            wait_for(lambda: server.started)
            options = {"params": {"token": token}, "timeout": 300, "trust_env": False}
            with Client(base_url=f"http://127.0.0.1:{port}", **options) as client:
                client.port, client.address = port, f"http://127.0.0.1:{port}/?token={token}"
                yield client
        finally:
            server.should_exit = True
            thread.join()
