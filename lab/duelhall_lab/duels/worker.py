"""The process that plays a duel's games. Python bots run in it, and it starts the programs."""

import itertools
import pickle
import sys
import threading
import time
import traceback

from duelhall.supervisor import Parent
from duelhall.tracebacks import author_line
from duelhall_lab.duels.game import DuelGame
from duelhall_lab.duels.journal import Journal
from duelhall_lab.execution.processes import redirect_stdout_to_stderr
from duelhall_lab.play.bots import load_player, seed_global_rngs
from duelhall_lab.play.seeds import derive_seed
from duelhall_protocol import DuelhallError

_POLL_INTERVAL_S = 0.2


def serve_games(parent: Parent, journal: Journal) -> None:
    """Receive the duel, send None when its bots are loaded, then play each game that is asked for.

    A failure is sent as a `DuelhallError`, and ends the process.
    """
    redirect_stdout_to_stderr()
    main_thread = threading.get_ident()
    threading.Thread(target=_track_slow_bot, args=(journal, main_thread), daemon=True).start()
    try:
        _play_games(parent, journal)
    except DuelhallError as error:
        parent.send(DuelhallError(str(error)))
    except Exception as bug:
        parent.send(DuelhallError(f"a worker failed: {type(bug).__name__}: {bug}"))


def _play_games(parent: Parent, journal: Journal) -> None:
    terms, sources, names = pickle.loads(parent.recv())
    bots = []
    for side, source in enumerate(sources):
        journal.start_call(side)
        bots.append(load_player(source, terms.game, terms.nodes, terms.timeout))
    journal.end_call()
    parent.send(None)
    while True:
        number, forfeits = parent.recv()
        seed_global_rngs(derive_seed(terms.seed, "globals", number))
        parent.send(DuelGame(terms, number, names, forfeits).play(bots, journal))


def _track_slow_bot(journal: Journal, thread_id: int) -> None:
    """Keep the line that a slow bot is on in the journal, in case the bot never returns."""
    earlier = None
    while True:
        if (call := journal.current_call()) and call == earlier:
            stack = traceback.walk_stack(sys._current_frames()[thread_id])
            inner = itertools.takewhile(lambda at: at[0].f_code is not _play_games.__code__, stack)
            journal.set_line(author_line(inner))
        earlier = call
        time.sleep(_POLL_INTERVAL_S)
