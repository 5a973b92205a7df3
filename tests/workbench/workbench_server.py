"""A running `ironbird serve`, for the tests of its API and of its page."""

import contextlib
import http.client
import json
import signal
import subprocess
import time

LAG = """// Größe: bytes and characters differ from here on.
system Demo {
  tick 10 ms
  part gain: Gain(k = 1)
  part lag: FirstOrder(tau = 500 ms)
  lag.u = gain.y
}
"""
ENDLESS = """system Counter { tick 1 ms; output n: int; n = prev n + 1 }
scenario "Endless" { check n > 0 for 1000000 h }
"""


class Server:
    def __init__(self, process):
        self.process = process
        lines = iter(process.stdout.readline, "}\n")
        started = json.loads("".join(line or self.died() for line in lines) + "}")
        self.url, self.origin, self.token = started["url"], started["origin"], started["token"]
        self.port = int(self.origin.rsplit(":", 1)[1])

    def died(self):
        raise AssertionError(f"the server ended with {self.process.wait()}")

    def request(self, method, path, body=None, **headers):
        """The status and the body. A header that is None is left out."""
        headers = {"Authorization": f"Bearer {self.token}"} | headers
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
            connection.request(method, path, sent, {name: value for name, value in headers.items() if value})
            response = connection.getresponse()
            data = response.read()
            is_json = response.getheader("Content-Type") == "application/json"
            return response.status, json.loads(data) if is_json else data

    def finish(self, job):
        while job["state"] == "running":
            time.sleep(0.05)
            _, job = self.request("GET", f"/api/{job['kind']}/{job['id']}")
        return job


@contextlib.contextmanager
def serving(binary, folder, project="."):
    command = [binary, "serve", project, "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield Server(process)
        finally:
            process.send_signal(signal.SIGTERM)
            assert process.wait(60) == 0
