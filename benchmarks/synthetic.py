"""Fills a SQLite file with a long synthetic history, for `history.py`.

Its rows are shaped as the server writes them. The moves, decks and cards are those of 200 real
random games of each kind, used over and over.
"""

import json
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from duelhall_games import FastChance, Game, load_game
from duelhall_server.accounts import account_store
from duelhall_server.db.copies.backups import sqlite_url
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_to_serve
from duelhall_server.ladders import ladder_store
from duelhall_server.ladders.ladder import standard_ladders
from duelhall_server.ratings import rating_store
from duelhall_server.rules import rules_store

BOTS = 400
SEASONS = 4
START = datetime(2025, 1, 1, tzinfo=UTC)
SPAN = timedelta(days=365)

_SHARES = {"arcomage": 50, "token-battle": 40, "checkers": 9, "tic-tac-toe": 1}
_OUTCOMES = {0: ("win", "loss"), 1: ("loss", "win"), None: ("draw", "draw")}


class _Played(NamedTuple):
    decks: list[str | None]
    moves: list[tuple[int, str]]
    cards: set[tuple[int, str]]
    winner: int | None
    reason: str


def _play(game: Game, seed: int) -> _Played:
    chance, rng = FastChance(seed), random.Random(seed)
    decks = [game.decks.random(chance) if game.decks else None for _ in range(2)]
    state, moves, cards = game.new_state(game.options(), decks, chance), [], set()
    while not state.result:
        legal = state.legal()
        seat, move = state.to_move, rng.choice([m for m in legal if "discard" not in m] or legal)
        moves.append((seat, move))
        if card := game.card_played(state.apply(move, chance)):
            cards.add((seat, card))
    return _Played(
        [json.dumps(deck) if deck else None for deck in decks], moves, cards, *state.result
    )


def _prepare(file: Path, games: list[Game]) -> dict[tuple[str, int], int]:
    """Create the accounts, rules and ladders. Return each season's id, by ladder and number."""
    seasons = {}
    with open_to_serve(sqlite_url(file)) as engine, for_writing(engine).begin() as db:
        for number in range(1, BOTS + 1):
            account_store.create(db, f"bot{number}", "bot")
        for game in games:
            rules_store.save(db, game.rules_hash, game.rules)
            for ladder in standard_ladders(game):
                ladder_store.create(db, ladder)
            for number in range(1, SEASONS + 1):
                if number > 1:
                    ladder_store.start_season(db, game.id)
                seasons[game.id, number] = rating_store.season_id(db, game.id)
    return seasons


def fill(file: Path, matches: int, with_moves: int) -> None:
    """Write `matches` finished matches, of which the last `with_moves` keep their moves.

    Bot n plays in proportion to 1/n, so bot1 is in over a quarter of the matches.
    """
    rng, games = random.Random(1), {name: load_game(name) for name in _SHARES}
    seasons = _prepare(file, list(games.values()))
    samples = {name: [_play(game, seed) for seed in range(200)] for name, game in games.items()}
    activity = list(accumulate(1 / number for number in range(1, BOTS + 1)))
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("PRAGMA cache_size = -2000000")

        def add(table: str, **row: Any) -> None:
            marks = ", ".join("?" * len(row))
            db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", [*row.values()])

        for finish in range(1, matches + 1):
            (name,) = rng.choices(list(_SHARES), list(_SHARES.values()))
            played, players = rng.choice(samples[name]), [0, 0]
            while players[0] == players[1]:
                players = rng.choices(range(1, BOTS + 1), cum_weights=activity, k=2)
            share, match = (finish - 1) / matches, f"{rng.getrandbits(48):012x}"
            reason = "timeout" if rng.random() < 0.001 else played.reason
            common = {"game": name, "finish": finish, "reason": reason}
            common["season_id"] = seasons[name, 1 + int(share * SEASONS)]
            when, pruned = (
                f"{START + SPAN * share:%Y-%m-%d %H:%M:%S.%f}",
                finish <= matches - with_moves,
            )
            add(
                "matches",
                id=match,
                rules_hash=games[name].rules_hash,
                options=json.dumps(games[name].options()),
                clock='{"initial_ms": 60000, "increment_ms": 1000}',
                rated=True,
                sandbox=False,
                seed=rng.randbytes(32).hex(),
                commitment=rng.randbytes(32).hex(),
                epoch=0,
                started_at=when,
                finished_at=when,
                winner=played.winner,
                turns=len(played.moves),
                outcome=_OUTCOMES[played.winner][0],
                pruned=pruned,
                checksum="00000000",
                **common,
            )
            for seat, player in enumerate(players):
                figures = ("rating_before", "rating_after", "deviation_before", "deviation_after")
                add(
                    "seats",
                    match_id=match,
                    seat=seat,
                    account_id=player,
                    opponent_id=players[1 - seat],
                    version=f"v{int(share * (1 + player % 20)) if player > 1 else int(share * 20)}",
                    deck=played.decks[seat],
                    clock_ms=70_000,
                    outcome=_OUTCOMES[played.winner][seat],
                    **{figure: rng.uniform(50, 2000) for figure in figures},
                    **common,
                )
            if not pruned:
                moves = [
                    (match, turn, *move, 70_000, None) for turn, move in enumerate(played.moves)
                ]
                db.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, NULL)", moves)
                cards = [(card, finish, players[seat]) for seat, card in played.cards]
                db.executemany("INSERT INTO cards_played VALUES (?, ?, ?)", cards)
        db.execute(
            "INSERT INTO ratings SELECT season_id, account_id, version, 1500, 60, 0.06, count(*), "
            "max(finish), NULL, '{}' FROM seats GROUP BY season_id, account_id, version"
        )
