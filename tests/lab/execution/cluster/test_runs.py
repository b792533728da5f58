"""`--scheduler`, on a real Dask cluster."""

import json
import os
import re
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from pathlib import Path

import psutil
import pytest

from duelhall import BotError, DuelhallError
from duelhall_cli.commands import app
from duelhall_lab import Sprt, duel
from duelhall_lab.execution.executor import ClusterLostError, JobExecutor
from tests.lab.execution.cluster.local_cluster import (
    NO_DUELHALL,
    LocalCluster,
    is_running,
    wait_until,
)
from tests.support.bot_folders import FIRST_MOVE, write_files, write_program, zip_of
from tests.support.commands import Commands

pytestmark = pytest.mark.slow

# Its moves depend on all that a worker's threads would share, and on the order of a set.
CARELESS_BOT = {
    "bot.py": """
import picking
from duelhall_bots.search.minimax import Minimax

class Mine(Minimax):
    def choose(self, turn):
        return super().choose(turn) if turn.turn == 4 else picking.pick(turn)
""",
    "picking.py": """
import os, pathlib, random, time

# No worker plays until the victim is in the middle of a job.
marker = pathlib.Path("MARKER")
if "VICTIM" in os.environ:
    marker.touch()
    time.sleep(600)
while "SURVIVOR" in os.environ and not marker.exists():
    time.sleep(0.05)
SKIP = int(pathlib.Path(__file__).with_name("skip.txt").read_text())

def pick(turn):
    return random.choice(list(set(turn.legal))[SKIP:] or turn.legal)
""",
    "skip.txt": "1",
}


@pytest.fixture(scope="module")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, homes):
    with LocalCluster(tmp_path_factory.mktemp("cluster"), homes) as running:
        running.worker = running.add_worker("--nthreads=2", SURVIVOR="1")
        yield running


@pytest.fixture
def home(homes, request, monkeypatch):
    (folder := homes / re.sub(r"\W", "", request.node.name)).mkdir()
    monkeypatch.chdir(folder)
    return folder


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def bot(body, head=""):
    imports = f"import os, time; from duelhall import Bot, Choice; {head}"
    return f"{imports}\nclass Mine(Bot):\n def choose(self, turn):\n  {body}\n"


@pytest.fixture
def run(capsys):
    def run(command, *more):
        """Return a command's output without timings, and the files in `out`, which are removed."""
        assert not app([*command.split(), *map(str, more)], standalone_mode=False)
        written = {str(file): file.read_bytes() for file in Path().glob("out/*")}
        for file in written:
            Path(file).unlink()
        return capsys.readouterr().out.partition('"timing"')[0], written

    return run


@pytest.mark.parametrize(
    "command",
    [
        "duel token-battle bot.py greedy --games 12 --nodes 20 --save out --json",
        "lab balance token-battle --bot bot.py --games 201 --nodes 1 --out out",
        "lab train pbil tic-tac-toe bot.py --generations 1 --games 10 --test-games 4 --out out",
        "lab soak tic-tac-toe --bot bot.py --games 120 --nodes 20 --out out",
    ],
    ids=["duel", "balance", "pbil", "soak"],
)
def test_a_seed_gives_the_same_bytes_though_a_worker_is_killed(
    cluster, home, tmp_path, run, command
):
    marker = tmp_path / "stalled"
    write({name: text.replace("MARKER", str(marker)) for name, text in CARELESS_BOT.items()})
    victim = cluster.add_worker(VICTIM="1")

    def kill_in_a_job():
        try:
            wait_until(marker.exists)
            return psutil.Process(victim.pid).children(recursive=True)
        finally:
            marker.touch()
            cluster.remove(victim)

    with ThreadPoolExecutor() as threads:
        killing = threads.submit(kill_in_a_job)
        on_cluster = run(command, "--scheduler", cluster.address)
    assert on_cluster[1] and on_cluster == run(command, "--jobs", 1)
    orphans = killing.result()
    assert orphans
    wait_until(lambda: not any(map(is_running, orphans)))


TERMINATED_ONCE = """
import pathlib, signal
from duelhall import Bot

class Mine(Bot):
    def choose(self, turn):
        if not (marker := pathlib.Path("MARKER")).exists():
            marker.touch()
            signal.raise_signal(signal.SIGTERM)
        return turn.legal[0]
"""


def test_a_job_that_gets_sigterm_during_a_move_is_played_again(cluster, home, tmp_path, run):
    marker = tmp_path / "terminated"
    write({"bot.py": TERMINATED_ONCE.replace("MARKER", str(marker))})
    command = "lab soak tic-tac-toe --bot bot.py --games 10 --out out"
    on_cluster = run(command, "--scheduler", cluster.address)
    assert marker.exists() and on_cluster == run(command, "--jobs", 1)


def test_pools_decks_scripts_and_parameter_files_reach_the_workers(cluster, home, run):
    cards, _ = run("lab cards token-battle")
    deck, _ = run("lab deck token-battle")
    write({"mine.csv": cards.rstrip().rpartition("\n")[0], "deck.txt": deck})
    write({"mine.rules": "(game token-battle) (defrule => (play-best))"})
    write({"mine.toml": 'bot = "minimax"\ngame = "token-battle"\n'})
    for command in [
        "duel token-battle mine.rules mine.toml --deck deck.txt --games 1 --nodes 9 --save out",
        "lab soak token-battle --cards mine.csv --games 50 --out out",
    ]:
        on_cluster = run(command, "--json", "--scheduler", cluster.address)
        assert on_cluster[1] and on_cluster == run(command, "--json", "--jobs", 1)


def test_each_bot_has_its_own_helpers_as_they_are_now(cluster, home):
    body = "return Choice(turn.legal[0], helper.WORD)"
    write({"new/bot.py": bot(body, "import helper"), "new/helper.py": "WORD = 'new'"})
    # As a trained bot finds its helpers.
    absolute_import = f"import sys; sys.path.append({str(home / 'old')!r}); import words as helper"
    write({"trained/bot.py": bot(body, absolute_import), "old/words.py": "WORD = 'old'"})

    def notes():
        played = []
        bots, terms = ("new/bot.py", home / "trained/bot.py"), {"scheduler": cluster.address}
        duel("tic-tac-toe", *bots, games=1, on_game=lambda game, _: played.append(game), **terms)
        return [played[0].replay.notes[turn] for turn in (0, 1)]

    assert notes() == ["new", "old"]
    write({"new/helper.py": "WORD = 'now'"})
    assert notes() == ["now", "old"]


def test_a_worker_builds_the_packages_that_it_is_sent(cluster, home, run, caplog):
    write_files("program", {"build.py": "open('built', 'w').close()"})
    answer = f"open('built'); state['match'] == 'duel-2' and print('hm')\n{FIRST_MOVE}"
    write_program("program", answer, build=f'"{sys.executable}" build.py')
    body = "open('da' + 'ta'); return turn.legal[0 // (turn.match != 'duel-3')]"
    files = {"bot.py": bot(body, "import a.b"), "a/b.py": "", "data": ""}
    bots = f"program {zip_of(write_files('python', files))}"
    command = f"duel tic-tac-toe {bots} --games 3 --faults out --json"
    on_cluster, logged = run(command, "--scheduler", cluster.address), caplog.messages[:]
    assert '"faults": [1, 1]' in on_cluster[0]
    assert "python.zip/bot.py, line 4: ZeroDivisionError" in logged[1]
    caplog.clear()
    assert (on_cluster, logged) == (run(command, "--jobs", 1), caplog.messages)


def test_self_play_trains_the_same_network_as_at_home(cluster, home, run):
    command = "lab train selfplay arcomage --rounds 2 --games 8 --test-games 2 --nodes 9 --out out"
    on_cluster = run(command, "--scheduler", cluster.address)
    assert "out/rejected.network" in on_cluster[1] and on_cluster == run(command, "--jobs", 1)


def test_a_python_folder_is_trained_against_a_program_as_at_home(cluster, home, run):
    source = "import a.b, duelhall_bots; open('data')\nclass Mine(duelhall_bots.Minimax): ..."
    write_files("mine", {"bot.py": source, "a/b.py": "", "data": ""})
    flags = "--generations 1 --population 3 --games 2 --test-games 2 --nodes 9 --out out"
    command = f"lab train pbil tic-tac-toe mine --against {write_program('rival')} {flags}"
    on_cluster = run(command, "--scheduler", cluster.address)
    assert on_cluster[1] and on_cluster == run(command, "--jobs", 1)


def test_a_hang_a_crash_and_an_exception_are_blamed_as_at_home(cluster, home, run, caplog):
    faults = "{'duel-1': lambda: time.sleep(600), 'duel-3': lambda: os._exit(7), 'duel-4': min}"
    write({"bot.py": bot(f"{faults}.get(turn.match, int)(); return turn.legal[0]")})
    command = "duel tic-tac-toe bot.py random --games 5 --timeout 2 --faults out --json"
    on_cluster, logged = run(command, "--scheduler", cluster.address), caplog.messages[:]
    assert '"faults": [3, 0]' in on_cluster[0]
    assert f"{home}/bot.py, line 4: no answer in 2 seconds" in logged[0]
    caplog.clear()
    assert (on_cluster, logged) == (run(command, "--jobs", 2), caplog.messages)


def test_the_sprt_stops_at_the_same_game(cluster):
    play = partial(duel, "tic-tac-toe", "greedy", "random", games=10**8, sprt=Sprt(0, 30))
    on_cluster, local = play(scheduler=cluster.address), play(jobs=0)
    assert (on_cluster.verdict, on_cluster.pairs) == ("H1", local.pairs)
    wait_until(lambda: not any(cluster.client.processing().values()))


def test_jobs_are_taken_as_the_cluster_has_room(cluster):
    taken = count()
    with JobExecutor(scheduler=cluster.address) as executor:
        results = executor.run(partial(int, number) for number in taken)
        assert list(islice(results, 10)) == list(range(10))
        assert next(taken) == 9 + 3 * 2
        joined = cluster.add_worker()
        wait_until(lambda: executor.max_pending == 3 * 3)
        cluster.remove(joined)
        wait_until(lambda: executor.max_pending == 3 * 2)


def test_a_job_that_fails_or_crashes_ends_the_run_and_not_the_worker(cluster, home):
    write({"bot.py": bot("pass", "import no_such_module")})
    workers = cluster.client.nthreads()
    with pytest.raises(DuelhallError, match=rf"^{home}/bot.py, line 1: ModuleNot.*the worker tcp"):
        duel("tic-tac-toe", "bot.py", "random", games=1, scheduler=cluster.address)
    with JobExecutor(scheduler=cluster.address) as executor:
        with pytest.raises(BotError, match="give a bot as a file"):
            next(executor.run([write]))
        with pytest.raises(DuelhallError, match="a worker died"):
            next(executor.run([partial(os._exit, 1)]))
    assert cluster.client.nthreads() == workers


def test_ctrl_c_prints_the_figures_so_far_and_stops_the_games(cluster, home, tmp_path):
    marker = str(tmp_path / "pid")
    stall = f"os.symlink(str(os.getpid()), {marker!r}) or time.sleep(600)"
    write({"bot.py": bot(f"turn.match == 'duel-3' and ({stall}); return turn.legal[0]")})
    flags = ["--timeout", 600, "--save", "games", "--json", "--scheduler", cluster.address]
    with Commands(home) as commands:
        running = commands.start("duel", "tic-tac-toe", "bot.py", "random", *flags)
        wait_until(lambda: Path(marker).is_symlink() and len(list(home.glob("games/*"))) == 2)
        stalled = psutil.Process(int(Path(marker).readlink().name))
        running.send_signal(signal.SIGINT)
        assert running.wait(60) == 130
        message, report = running.output.splitlines()[-2:]
    assert (message, json.loads(report)["games"]) == ("duelhall: stopped after 2 games", 2)
    wait_until(lambda: not is_running(stalled))


@pytest.mark.parametrize(
    ("modules", "cause"),
    [
        (NO_DUELHALL, "cannot import Duelhall"),
        ({"duelhall-9.dist-info/METADATA": "Name: duelhall\nVersion: 9"}, "has Duelhall 9, and"),
    ],
    ids=["none", "another"],
)
def test_a_worker_with_no_duelhall_or_another_is_named(cluster, modules, cause):
    with JobExecutor(scheduler=cluster.address) as executor:
        mismatched = cluster.add_worker(modules=modules)
        refused = partial(
            pytest.raises, DuelhallError, match=f"worker {mismatched.address} {cause}"
        )
        try:
            with refused():
                list(executor.run([partial(time.sleep, 0.1)] * 600))
            with refused(), JobExecutor(scheduler=cluster.address):
                pass
        finally:
            cluster.remove(mismatched)


def test_a_workers_address_is_not_a_schedulers(cluster):
    with (
        pytest.raises(DuelhallError, match="it is a Worker"),
        JobExecutor(None, cluster.worker.address),
    ):
        pass


def test_a_cluster_without_workers_or_that_is_lost_keeps_the_work(
    home, homes, tmp_path, run, monkeypatch
):
    command = "lab balance arcomage --bot random --out out --games"
    with LocalCluster(tmp_path, homes) as cluster, ThreadPoolExecutor() as threads:
        with monkeypatch.context() as patch:
            patch.setattr("duelhall_lab.execution.cluster.backend._STARTUP_TIMEOUT_S", 0)
            with pytest.raises(ClusterLostError, match="has had no worker"):
                run(command, 100, "--scheduler", cluster.address)
        cluster.add_worker()
        cluster.client.close()
        monkeypatch.setattr("duelhall_lab.execution.checkpoints._SAVE_INTERVAL_S", 0)
        saved = home / "out" / "run.json"
        threads.submit(lambda: wait_until(saved.exists) and cluster.kill(cluster.scheduler))
        with pytest.raises(ClusterLostError, match=f"^lost the scheduler at {cluster.address}$"):
            run(command, 10**8, "--scheduler", cluster.address)
    games = json.loads(saved.read_text())["work"]["done"] + 100
    resumed = run(command, games, "--jobs", 1)
    assert not Path("out/earlier-1").exists()
    assert resumed == run(command, games, "--jobs", 1)
