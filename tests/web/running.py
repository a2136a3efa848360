"""A real `mcexam serve`, on a free loopback port."""

import json
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit

COMMAND = [sys.executable, "-m", "mcexam", "serve", "--no-browser"]


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Server(NamedTuple):
    process: subprocess.Popen
    address: str

    @property
    def port(self):
        return urlsplit(self.address).port

    def get(self, path, **headers):
        return self._send("GET", path, None, headers)

    def post(self, path, body="", **headers):
        return self._send("POST", path, body.encode() if isinstance(body, str) else body, headers)

    def _send(self, method, path, body, headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, dict(response.headers), response.read())


@contextmanager
def running(*options, **popen):
    command = [*COMMAND, "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            yield Server(process, process.stdout.readline().strip())
        finally:
            process.terminate()
