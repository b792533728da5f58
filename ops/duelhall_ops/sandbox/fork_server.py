"""Forks a monitor for each program, which is far quicker than starting another Python.

Its standard input is a socket. Each message there carries four descriptors: the monitor's
connection to the host, and the program's standard streams. It ends when that socket closes.
"""

import sys

assert sys.platform == "linux"

import os
import signal
import socket
import traceback
from multiprocessing.connection import Connection

from seccompy import UnsupportedError

from duelhall_ops.sandbox.confinement import Filters
from duelhall_ops.sandbox.monitor import monitor_program
from duelhall_ops.sandbox.syscalls import allowed_calls, monitored_calls


def main() -> None:
    requests = socket.socket(fileno=0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The kernel then reaps the monitors.
    try:
        filters = Filters(monitored_calls(), allowed_calls())
        assert filters.monitored.program and filters.allowed.program  # Compiled once, here.
    except UnsupportedError as error:
        sys.exit(str(error))
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        if not os.fork():
            try:
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                monitor_program(Connection(descriptors[0]), descriptors[1:], filters)
            except (EOFError, ConnectionError):
                pass  # The host has gone.
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


if __name__ == "__main__":
    main()
