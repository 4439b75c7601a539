"""An OpenAI-compatible server on loopback that plays back replies."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, reason="stop", **choice):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": reason, **choice}]}


def failure(status, message, **headers):
    return status, {"error": {"message": message}}, {"Retry-After-Ms": "1"} | headers


class Handler(BaseHTTPRequestHandler):
    def send(self, status, body, headers=()):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **dict(headers),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def do_GET(self):
        self.server.loading -= 1
        if self.server.loading >= 0:
            self.send(*failure(503, "Loading model"))
            return
        models = [{"id": name, "owned_by": self.server.owner} for name in self.server.models]
        self.send(*((200, {"data": models}) if models else failure(404, "no such route")))

    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.keys.append(self.headers["Authorization"])
        server.asked.set()
        reply = server.replies[min(len(server.requests), len(server.replies)) - 1]
        server.free.wait(60)
        with suppress(OSError):  # the client may have given up
            self.send(*(completion(reply) if isinstance(reply, str) else reply))

    def log_message(self, *_):
        pass


@contextmanager
def fake_server(*replies, owner="someone", models=("tiny",), held=False, loading=0):
    """The last reply repeats. A held server answers nothing until its `free` is set.

    It answers the first `loading` requests for its models with 503.
    """
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    server.replies, server.owner, server.models, server.requests, server.keys = replies, owner, models, [], []
    server.loading = loading
    server.asked, server.free = threading.Event(), threading.Event()
    if not held:
        server.free.set()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.free.set()
        server.shutdown()
        server.server_close()
