"""Runs a `nats-server` process on a free loopback port."""

import shutil
import socket
import subprocess
import time
from typing import Self


class Nats:
    def __init__(self, *options: str) -> None:
        program = shutil.which("nats-server") or shutil.which("/usr/sbin/nats-server")
        assert program, "install nats-server, or put it on the PATH"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port: int = free.getsockname()[1]
        self.url = f"nats://127.0.0.1:{self.port}"
        self._command = [program, *options, "--addr", "127.0.0.1", "--port", str(self.port)]

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self.process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.01)
        raise AssertionError("nats-server did not start")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
