"""What is stored stays readable, and true, after a game's `engine` is raised."""

import json

import pytest

from duelhall_games import BadRules, load_game
from duelhall_games.cards.pool_files import pool_text
from duelhall_games.tic_tac_toe.game import TicTacToe
from duelhall_lab.replays.display import boardless_lines
from duelhall_lab.replays.files import parse_games
from duelhall_lab.replays.verification import NoBoardError
from duelhall_ops.audit.replays import check_replays
from duelhall_server.history.filters import Filters
from duelhall_server.history.replay_files import write_replays
from tests.support.engines import engine_raiser
from tests.support.wire import GAMES, play_match, start_match, until

MOVES = ["a1", "b2", "a2"]


@pytest.fixture
def raise_engine(server):
    with engine_raiser(server) as restart:
        yield restart


def beginning_with(*moves):
    """Rules under which these moves are on the board from the start."""
    deal = TicTacToe.new_state

    def new_state(game, options, decks, chance):
        state = deal(game, options, decks, chance)
        for move in moves:
            state.apply(move, chance)
        return state

    return {"new_state": new_state}


def refusing_old_rules():
    build = TicTacToe.__init__

    def init(game, rules):
        if rules is not shipped:
            raise BadRules("these are not the rules of this engine")
        build(game, rules)

    shipped = {"game": "tic-tac-toe", "engine": 2}
    return {"__init__": init, "default_rules": classmethod(lambda _: shipped)}


async def after_three_moves(server):
    players, states = await start_match(*await server.pair(), "tic-tac-toe", rated=True)
    for turn, move in enumerate(MOVES):
        await players[turn % 2].must("move", match=states[0]["match"], turn=turn, move=move)
    return players, states[0]


def audit(server):
    with server.engine.connect() as db:
        return check_replays(db)


@pytest.mark.parametrize("game", GAMES)
async def test_a_match_that_the_new_engine_plays_the_same_opens_as_before(
    server, raise_engine, game
):
    (*_, last), _ = await play_match(*await server.pair(), game)
    boss, match = await server.operator(), f"/matches/{last['match']}"
    paths = [match, f"{match}/states", f"{match}/replay", f"/rules/{last['rules']}/guide"]
    before = [await server.get(path, by=boss) for path in paths]
    await raise_engine(game)
    assert [await server.get(path, by=boss) for path in paths] == before
    await (watcher := await server.connect()).must("watch", match=last["match"])
    assert (await watcher.expect("state"))["view"] == before[1]["states"][-1]["view"]
    (saved,) = parse_games(json.dumps(before[2]).encode(), "saved.json")
    assert saved.steps[-1].state.position() == before[2]["end"]
    assert audit(server).startswith("1 stored matches replay")


@pytest.mark.parametrize(
    "changes",
    [beginning_with("c3", "c1"), beginning_with("a1", "c1"), refusing_old_rules()],
    ids=["its moves lead to other boards", "its moves are illegal", "its rules are refused"],
)
async def test_any_other_opens_with_its_moves_and_result_and_no_board(
    server, raise_engine, changes, tmp_path
):
    (winner, loser), first = await after_three_moves(server)
    match, result = first["match"], {"winner": 0, "reason": "resignation", "ranks": [1, 2]}
    await loser.must("resign", match=match)
    await raise_engine("tic-tac-toe", **changes)

    states = (await server.get(f"/matches/{match}/states", by=loser.name))["states"]
    await (watcher := await server.connect()).must("watch", match=match)
    states.append(await watcher.expect("state"))
    assert all(s["boardless"] and s["view"] == {} and s["legal"] == [] for s in states)
    made = [(s["last"]["seat"], s["last"]["move"]) for s in states[1:4]]
    assert made == list(zip([0, 1, 0], MOVES, strict=True))
    assert [s["result"] for s in states] == [None, None, None, result, result]
    assert (await server.get(f"/rules/{first['rules']}/guide"))["title"] == TicTacToe.title

    assert write_replays(server.engine, Filters(), tmp_path / "saved") == (1, 0)
    (file,) = (tmp_path / "saved").iterdir()
    assert json.loads(file.read_text()) == await server.get(f"/matches/{match}/replay")
    with pytest.raises(NoBoardError) as record:
        parse_games(file.read_bytes(), file.name)
    *moves, last = boardless_lines(record.value, with_moves=True)
    assert [line.split()[1] for line in moves] == MOVES
    assert last.endswith(f"3 moves, {winner.name} won (resignation)")
    assert audit(server).endswith("1 more were played by an engine that is not installed")


async def test_a_file_without_boards_holds_no_deck_that_its_reader_may_not_see(
    server, raise_engine
):
    (*_, last), _ = await play_match(*await server.pair(), options={"stacks": "hidden"})
    server.sql("UPDATE matches SET checksum = NULL")
    await raise_engine("token-battle")
    file = await server.get(f"/matches/{last['match']}/replay", by=last["players"][0])
    assert ["deck" in player for player in file["players"]] == [True, False]
    assert file["end"] == {}


async def test_matches_that_were_stored_without_checksums_get_them(server, monkeypatch):
    monkeypatch.setattr("duelhall_server.matches.checksums._BATCH_SIZE", 2)
    players = await server.pair()
    for game in ("tic-tac-toe", "arcomage", "tic-tac-toe"):
        await play_match(*players, game)
    query = "SELECT checksum FROM matches WHERE checksum IS NOT NULL ORDER BY finish"
    stored = server.sql(query)
    server.sql("UPDATE matches SET checksum = NULL")
    await server.restart()
    await until(lambda: len(server.sql(query)) == 3)
    assert server.sql(query) == stored


async def test_a_running_match_is_aborted_and_moves_no_rating(server, raise_engine, caplog):
    _, first = await after_three_moves(server)
    await raise_engine("tic-tac-toe")
    detail = await server.get(f"/matches/{first['match']}")
    assert (
        detail["result"] == {"winner": None, "reason": "aborted", "ranks": [1, 1]}
        and not detail["rated"]
    )
    assert detail["moves"] == MOVES and server.sql("SELECT * FROM ratings") == []
    last = (await server.get(f"/matches/{first['match']}/states"))["states"][-1]
    assert (last["turn"], last["result"]) == (3, detail["result"])
    assert "it began under engine 1 of tic-tac-toe" in caplog.text


async def test_a_loaded_pool_stays_the_default_under_the_new_engine(server, raise_engine):
    cards = pool_text(load_game("arcomage"))
    first = load_game("arcomage").rules["cards"][0]["id"]
    await server.admin(
        "PUT", "/pools/arcomage/spring", {"cards": cards.replace(f"\n{first},", "\nnewcomer,")}
    )
    await server.admin("POST", "/pools/arcomage/spring/default")
    await raise_engine("arcomage")
    _, (state, _) = await start_match(*await server.pair(), "arcomage")
    rules = await server.get(f"/rules/{state['rules']}")
    assert (rules["engine"], rules["cards"][0]["id"]) == (2, "newcomer")


async def test_a_void_match_is_no_win_in_its_last_state_or_its_file(server):
    (*_, last), _ = await play_match(*await server.pair(), "tic-tac-toe")
    await server.admin("POST", f"/matches/{last['match']}/void", {"reason": "a dispute"})
    states = (await server.get(f"/matches/{last['match']}/states"))["states"]
    assert states[-1]["result"] == {"winner": None, "reason": "void", "ranks": [1, 1]}
    file = await server.http("GET", f"/matches/{last['match']}/replay")
    assert parse_games(file.content, "saved.json")[0].replay.result == (None, "void")
