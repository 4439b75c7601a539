"""Starts `mdag serve` on a free port, and calls it."""

import json
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace


@contextmanager
def serving(*options):
    command = [sys.executable, "-m", "mdag_solvers", "serve", "--port", "0", "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            address = url.removeprefix("http://")

            def call(path, body=None, headers=None):
                connection = HTTPConnection(address, timeout=120)
                content = json.dumps(body) if isinstance(body, dict | list) else body
                connection.request(
                    "GET" if body is None else "POST",
                    path,
                    content,
                    {"Content-Type": "application/json"} | (headers or {}),
                )
                with connection.getresponse() as response:
                    result = response.status, json.load(response)
                connection.close()
                return result

            yield SimpleNamespace(url=url, address=address, call=call, pid=process.pid)
        finally:
            process.terminate()
