"""A stand-in for an OpenAI-compatible server, on loopback."""

import json
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from sitrep.language_model import LanguageModelSettings


@dataclass
class Raw:
    """A response that is sent as it is."""

    status: int
    body: str = ""
    headers: dict = field(default_factory=dict)


def completion(text, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return Raw(200, json.dumps({"choices": [choice]}))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"path": self.path, "headers": dict(self.headers)})
        reply = self.server.answer(body["messages"][-1]["content"])
        reply = reply if isinstance(reply, Raw) else completion(reply)
        with suppress(ConnectionError):  # the client has timed out
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body.encode())

    def log_message(self, *arguments):
        pass


class ChatServer(ThreadingHTTPServer):
    """`answer(last message)` gives a text or a `Raw`."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests = answer, []

    def settings(self, **changes):
        url = f"http://127.0.0.1:{self.server_port}/v1"
        return LanguageModelSettings(**{"model": "mock", "url": url, "retry_seconds": 0} | changes)


@contextmanager
def chat_server(answer):
    with ChatServer(answer) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
