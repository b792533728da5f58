"""`--scheduler`, on a real Dask cluster."""

import json
import os
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from pathlib import Path

import psutil
import pytest

from duelhall import BotError, DuelhallError
from duelhall_cli.main import app
from duelhall_lab import Sprt, duel
from duelhall_lab.work.crew import ClusterLost, Crew
from tests.lab.clusters import NO_DUELHALL, Cluster, runs, until
from tests.support.commands import Commands

pytestmark = pytest.mark.slow

# It goes by all that a worker's threads would share, and by the order of a set.
CARELESS = {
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
sign = pathlib.Path("SIGN")
if "VICTIM" in os.environ:
    sign.touch()
    time.sleep(600)
while "SURVIVOR" in os.environ and not sign.exists():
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
    with Cluster(tmp_path_factory.mktemp("cluster"), homes) as running:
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
        """What it prints, but for timings, and what it writes in `out`, which it takes away."""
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
    sign = tmp_path / "stalled"
    write({name: text.replace("SIGN", str(sign)) for name, text in CARELESS.items()})
    victim = cluster.add_worker(VICTIM="1")

    def kill_in_a_job():
        try:
            until(sign.exists)
            return psutil.Process(victim.pid).children(recursive=True)
        finally:
            sign.touch()
            cluster.remove(victim)

    with ThreadPoolExecutor() as threads:
        killing = threads.submit(kill_in_a_job)
        there = run(command, "--scheduler", cluster.address)
    assert there[1] and there == run(command, "--jobs", 1)
    orphans = killing.result()
    assert orphans
    until(lambda: not any(map(runs, orphans)))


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
        there = run(command, "--json", "--scheduler", cluster.address)
        assert there[1] and there == run(command, "--json", "--jobs", 1)


def test_each_bot_has_its_own_helpers_as_they_are_now(cluster, home):
    speaker = "return Choice(turn.legal[0], helper.WORD)"
    write({"new/bot.py": bot(speaker, "import helper"), "new/helper.py": "WORD = 'new'"})
    # As a trained bot finds its helpers.
    afar = f"import sys; sys.path.append({str(home / 'old')!r}); import words as helper"
    write({"trained/bot.py": bot(speaker, afar), "old/words.py": "WORD = 'old'"})

    def said():
        played = []
        bots, terms = ("new/bot.py", home / "trained/bot.py"), {"scheduler": cluster.address}
        duel("tic-tac-toe", *bots, games=1, on_game=lambda game, _: played.append(game), **terms)
        return [played[0].replay.notes[turn] for turn in (0, 1)]

    assert said() == ["new", "old"]
    write({"new/helper.py": "WORD = 'now'"})
    assert said() == ["now", "old"]


def test_a_hang_a_crash_and_an_exception_are_blamed_as_at_home(cluster, home, run, caplog):
    faults = "{'duel-1': lambda: time.sleep(600), 'duel-3': lambda: os._exit(7), 'duel-4': min}"
    write({"bot.py": bot(f"{faults}.get(turn.match, int)(); return turn.legal[0]")})
    command = "duel tic-tac-toe bot.py random --games 5 --timeout 2 --faults out --json"
    there, told = run(command, "--scheduler", cluster.address), caplog.messages[:]
    assert '"faults": [3, 0]' in there[0]
    assert f"{home}/bot.py, line 4: no answer in 2 seconds" in told[0]
    caplog.clear()
    assert (there, told) == (run(command, "--jobs", 2), caplog.messages)


def test_the_sprt_stops_at_the_same_game(cluster):
    play = partial(duel, "tic-tac-toe", "greedy", "random", games=10**8, sprt=Sprt(0, 30))
    there, here = play(scheduler=cluster.address), play(jobs=0)
    assert (there.verdict, there.pairs) == ("H1", here.pairs)
    until(lambda: not any(cluster.client.processing().values()))


def test_jobs_are_taken_as_the_cluster_has_room(cluster):
    taken = count()
    with Crew(scheduler=cluster.address) as crew:
        results = crew.run(partial(int, number) for number in taken)
        assert list(islice(results, 10)) == list(range(10))
        assert next(taken) == 9 + 3 * 2
        joined = cluster.add_worker()
        until(lambda: crew.appetite == 3 * 3)
        cluster.remove(joined)
        until(lambda: crew.appetite == 3 * 2)


def test_a_job_that_fails_or_crashes_ends_the_run_and_not_the_worker(cluster, home):
    write({"bot.py": bot("pass", "import no_such_module")})
    workers = cluster.client.nthreads()
    with pytest.raises(DuelhallError, match=rf"^{home}/bot.py, line 1: ModuleNot.*the worker tcp"):
        duel("tic-tac-toe", "bot.py", "random", games=1, scheduler=cluster.address)
    with Crew(scheduler=cluster.address) as crew:
        with pytest.raises(BotError, match="give a bot as a file"):
            next(crew.run([write]))
        with pytest.raises(DuelhallError, match="a worker died"):
            next(crew.run([partial(os._exit, 1)]))
    assert cluster.client.nthreads() == workers


def test_ctrl_c_prints_the_figures_so_far_and_stops_the_games(cluster, home, tmp_path):
    sign = str(tmp_path / "pid")
    stall = f"os.symlink(str(os.getpid()), {sign!r}) or time.sleep(600)"
    write({"bot.py": bot(f"turn.match == 'duel-3' and ({stall}); return turn.legal[0]")})
    flags = ["--timeout", 600, "--save", "games", "--json", "--scheduler", cluster.address]
    with Commands(home) as commands:
        running = commands.start("duel", "tic-tac-toe", "bot.py", "random", *flags)
        until(lambda: Path(sign).is_symlink() and len(list(home.glob("games/*"))) == 2)
        stalled = psutil.Process(int(Path(sign).readlink().name))
        running.send_signal(signal.SIGINT)
        assert running.wait(60) == 130
        news, report = running.output.splitlines()[-2:]
    assert (news, json.loads(report)["games"]) == ("duelhall: stopped after 2 games", 2)
    until(lambda: not runs(stalled))


@pytest.mark.parametrize(
    ("modules", "cause"),
    [
        (NO_DUELHALL, "cannot import Duelhall"),
        ({"duelhall-9.dist-info/METADATA": "Name: duelhall\nVersion: 9"}, "has Duelhall 9, and"),
    ],
    ids=["none", "another"],
)
def test_a_worker_with_no_duelhall_or_another_is_named(cluster, modules, cause):
    with Crew(scheduler=cluster.address) as crew:
        stranger = cluster.add_worker(modules=modules)
        refused = partial(pytest.raises, DuelhallError, match=f"worker {stranger.address} {cause}")
        try:
            with refused():
                list(crew.run([partial(time.sleep, 0.1)] * 600))
            with refused(), Crew(scheduler=cluster.address):
                pass
        finally:
            cluster.remove(stranger)


def test_a_workers_address_is_not_a_schedulers(cluster):
    with pytest.raises(DuelhallError, match="it is a Worker"), Crew(None, cluster.worker.address):
        pass


def test_a_cluster_without_workers_or_that_is_lost_keeps_the_work(
    home, homes, tmp_path, run, monkeypatch
):
    command = "lab balance arcomage --bot random --out out --games"
    with Cluster(tmp_path, homes) as cluster, ThreadPoolExecutor() as threads:
        with monkeypatch.context() as patch:
            patch.setattr("duelhall_lab.cluster.client.STARTING_SECONDS", 2)
            with pytest.raises(ClusterLost, match="has had no worker"):
                run(command, 100, "--scheduler", cluster.address)
        cluster.add_worker()
        cluster.client.close()
        monkeypatch.setattr("duelhall_lab.work.notebook._SAVE_SECONDS", 0)
        saved = home / "out" / "run.json"
        threads.submit(lambda: until(saved.exists) and cluster.kill(cluster.scheduler))
        with pytest.raises(ClusterLost, match=f"^lost the scheduler at {cluster.address}$"):
            run(command, 10**8, "--scheduler", cluster.address)
    games = json.loads(saved.read_text())["work"]["done"] + 100
    resumed = run(command, games, "--jobs", 1)
    assert not Path("out/earlier-1").exists()
    assert resumed == run(command, games, "--jobs", 1)
