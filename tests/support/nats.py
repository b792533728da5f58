"""A NATS server of the tests' own, on loopback."""

import shutil
import socket
import subprocess
import time


class Nats:
    def __init__(self, *options):
        self._program = shutil.which("nats-server") or shutil.which("/usr/sbin/nats-server")
        assert self._program, "install nats-server, or put it on the PATH"
        self._options = options
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"nats://127.0.0.1:{self.port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = [self._program, "--addr", "127.0.0.1", "--port", str(self.port), *self._options]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.01)
        raise AssertionError("nats-server did not start")

    def stop(self):
        self.process.kill()
        self.process.wait()
