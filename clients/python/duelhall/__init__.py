"""The Duelhall SDK. Subclass `Bot` and `run` it, or speak the protocol through `Client`.

The names in `__all__` are public. The modules are internal, and shared with the command line, the
lab and ops:

- `bot`, `loader`, `jobs`, `positions`, `faults`, `watchdog` and `worker` load a bot, run its code
  and report what goes wrong. `local_bots` prepares any kind of bot on its author's machine.
- `client`, `reconnect`, `http`, `tls`, `accounts`, `reviews` and `saved_tokens` talk to a server.
- `online` joins the two, to keep a bot playing.
- `supervisor`, `signals` and `files` serve any program: child processes, Ctrl-C, atomic writes.

The SDK imports only `duelhall_protocol` of the project, so a client holds no rules.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from duelhall.bot import Bot, Choice, Ending, Resign, Turn
from duelhall.errors import BotError, Disconnected
from duelhall_protocol import DuelhallError, Refusal

if TYPE_CHECKING:
    from duelhall.client import Client
    from duelhall.online.runner import run
else:
    # Imported on first use: the network libraries would double a worker's start-up time.
    _LAZY_MODULES = {"Client": "duelhall.client", "run": "duelhall.online.runner"}

    def __getattr__(name):
        if name not in _LAZY_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LAZY_MODULES[name]), name)

    def __dir__():
        return [*globals(), *_LAZY_MODULES]


__all__ = [
    "Bot",
    "BotError",
    "Choice",
    "Client",
    "Disconnected",
    "DuelhallError",
    "Ending",
    "Refusal",
    "Resign",
    "Turn",
    "run",
]
