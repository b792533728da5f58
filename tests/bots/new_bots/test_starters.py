"""The starters and the look-ahead example, built and played in the sandbox."""

import json
import os
import shutil
import subprocess
from contextlib import closing

import pytest

from duelhall.packages import build_package, read_package
from duelhall.positions import Position
from duelhall.programs import Program
from duelhall_bots.new_bots import write_bot
from duelhall_games import FastChance, game_ids, load_game
from duelhall_games.play import Play
from duelhall_lab.play.local_match import state_message
from tests.support.docs import ROOT, code_block

pytestmark = pytest.mark.slow

TOOLS = {"c": "gcc", "cpp": "g++", "rs": "rustc", "java": "javac", "go": "go", "js": "node"}
TOOLS["mjs"] = "node"

# Each checks a source by the oldest and by a recent edition of its language.
_WARNINGS = "-fsyntax-only -Wall -Wextra -Wpedantic -Wshadow -Werror"
STRICT_CHECKS = {
    "c": [f"gcc -std={std} {_WARNINGS}" for std in ("c99", "c2x")],
    "cpp": [f"g++ -std={std} {_WARNINGS}" for std in ("c++11", "c++2a")],
    "rs": [f"rustc --emit=metadata -D warnings --edition {year}" for year in (2015, 2021)],
    "java": ["javac --release 8 -Xlint:all,-options -Werror"],
    "go": ["go vet"],
}

NAME = 'Zoë "棋" \\ \U0001f0a1'
CLOCK = {"initial_ms": 600_000, "increment_ms": 0}


def need(tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


def play(build, launcher, game, seed):
    """Play a match against random moves. Return whether the program won, its moves and its log."""
    seat, chance, moves, faults = seed % 2, FastChance(seed), [], []
    match = Play.deal(game, game.options(), [None, None], bytes([seed]))
    with closing(Program(build, launcher, timed=False)) as program:
        while not match.state.result:
            state = state_message(match, "test", [NAME, NAME], match.movers[0]) | {"clock": CLOCK}
            if state["seat"] == seat:
                position = Position(state, game.rules, None, f"{seed} {match.turn}", budget=5)
                choice = program.answer(position, faults.append).choice
                assert not faults, program.log
                moves.append(move := choice.move)
            else:
                program.observe(state | {"seat": seat, "view": match.view(seat), "legal": []})
                move = state["legal"][chance.below(len(state["legal"]))]
            match = match.after(move)
        program.observe(state_message(match, "test", [NAME, NAME]))
    return match.state.result.winner == seat, moves, program.log


def run(build, *lines):
    """Feed lines to a starter, and return its answers and its log."""
    done = subprocess.run(
        build.package.manifest.run,
        shell=True,
        cwd=build.folder,
        input="\n".join([*lines, ""]).encode(),
        capture_output=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().splitlines(), done.stderr.decode()


def test_ci_has_at_least_three_tool_chains():
    if not os.environ.get("CI"):
        pytest.skip("only CI must have them")
    tools = {TOOLS[suffix] for suffix in ("cpp", "rs", "java", "go", "js")}
    missing = sorted(tool for tool in tools if not shutil.which(tool))
    assert len(tools) - len(missing) >= 3, f"not installed: {', '.join(missing)}"


@pytest.mark.parametrize("suffix", TOOLS)
def test_a_starter_builds_silently_plays_every_game_and_reads_any_json(sandbox, tmp_path, suffix):
    """These share a test because the build is most of their cost."""
    need(TOOLS[suffix])
    path = write_bot(tmp_path / f"my-bot.{suffix}", "arcomage")
    build = build_package(read_package(path), sandbox, tmp_path / "cache")
    assert not build.log.strip()
    for seed, game in enumerate(game_ids()):
        _, moves, log = play(build, sandbox, load_game(game), seed)
        assert moves and log.count(f": {NAME} chooses ") == len(moves)
    check_awkward_json(build)
    check_seed_budget_and_view(build)


def arcomage_line(wall=5, **fields):
    state = {"game": "arcomage", "players": ["rival", "me"], "seat": 1, "turn": 0}
    state |= {"view": {"players": [{"wall": 50}, {"wall": wall}]}, "legal": ["play:orc"]}
    return json.dumps(state | {"clock": CLOCK, "budget_ms": 60_000, "rng_seed": 1} | fields)


def check_awkward_json(build):
    name = f"{NAME} \b\f\n\r\t/ ]}},:"
    odd = {"deep": [[{"turn": [[], {}, None, True, False]}]], "": "x" * 70_000}
    escaped = arcomage_line(players=["", name], odd=odd, turn=-12, numbers=[-0.5, 1e-7, 2e300])
    spaced = json.dumps(json.loads(escaped), ensure_ascii=False, indent="\t").replace("\n", " ")
    other_escapes = escaped.replace("/", "\\/").replace("\\u00eb", "\\u00EB") + "\r"
    half_a_pair = arcomage_line(players=["", "\ud83c\u00e9 \udca1"])
    answers, log = run(build, escaped, spaced, other_escapes, arcomage_line(legal=[]), half_a_pair)
    assert answers == ["play:orc"] * 4
    assert log.count(f"turn -12: {name} chooses play:orc") == 3
    assert log.replace("?", "\ufffd").count("turn 0: \ufffd\u00e9 \ufffd chooses") == 1


def check_seed_budget_and_view(build):
    legal, seeds = ["discard:orc", "play:orc", "play:big-wall"], [*range(20), 2**31 - 1]
    low, high = ([arcomage_line(w, legal=legal, rng_seed=s) for s in seeds] for w in (9, 10))
    late = {"legal": legal[:1] * 20_000 + legal, "budget_ms": 0}
    in_a_duel = arcomage_line(**late, nodes=1, clock=None)
    answers, log = run(build, *low, *high, *high, arcomage_line(**late), in_a_duel)
    when_low, when_high, again = (answers[n * len(seeds) :][: len(seeds)] for n in range(3))
    assert set(when_low) == {"play:big-wall"}
    assert set(when_high) == {"play:orc", "play:big-wall"} and when_high == again
    assert answers[-2:] == ["discard:orc", "play:big-wall"], "only a timed move is cut short"
    assert log.count(" chooses ") == len(answers) - 1


@pytest.mark.parametrize("suffix", STRICT_CHECKS)
def test_a_starter_gives_a_strict_compiler_nothing_to_warn_of(tmp_path, suffix):
    need(TOOLS[suffix])
    path = write_bot(tmp_path / f"Bot.{suffix}", "arcomage")
    for check in STRICT_CHECKS[suffix]:
        done = subprocess.run([*check.split(), path.name], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()


def test_the_manual_s_shortest_bot_plays(sandbox, tmp_path):
    need("node")
    (tmp_path / "first.js").write_text(code_block("// The first legal move"))
    build = build_package(read_package(tmp_path / "first.js"), sandbox, tmp_path / "cache")
    assert play(build, sandbox, load_game("tic-tac-toe"), 0)[1][0] == "a1"


@pytest.fixture
def lookahead(sandbox, tmp_path):
    need("node")
    return build_package(read_package(ROOT / "bots/examples/lookahead.mjs"), sandbox, tmp_path)


def test_the_look_ahead_example_beats_random_moves(sandbox, lookahead):
    wins = [play(lookahead, sandbox, load_game("arcomage"), seed)[0] for seed in range(10)]
    assert sum(wins) >= 9  # A coin does as well one time in ninety.


def test_the_look_ahead_example_plays_under_a_changed_pool(sandbox, lookahead):
    shipped = load_game("token-battle")
    game = shipped.with_cards(
        [card | {"id": f"new-{card['id']}"} for card in shipped.rules["cards"]]
    )
    assert play(lookahead, sandbox, game, 1)[0]
