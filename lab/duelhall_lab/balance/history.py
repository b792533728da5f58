"""Tallies real matches from an operator's export of the history, in place of self-play."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from duelhall_games import Game, Json, Result
from duelhall_games.play import Play
from duelhall_lab.balance.cards import DrawnCards, card_ids, cards_in_decks
from duelhall_lab.balance.state import BATCH_GAMES, BalanceState
from duelhall_lab.balance.tally import GameRecord, Tally
from duelhall_protocol import DuelhallError

_REMEDY = "export it with `duelhall history --format jsonl --moves --decks`"


def tally_history(game: Game, file: Path) -> tuple[BalanceState, Counter[str]]:
    """Return the tally of an export's matches, and how many were left out for each cause."""
    index_of = {card: index for index, card in enumerate(card_ids(game))}
    by_date, left_out = {}, Counter[str]()
    try:
        for number, match in enumerate(_read_matches(file), 1):
            try:
                if cause := _why_left_out(game, match):
                    left_out[cause] += 1
                else:
                    by_date[match["finished_at"], match["id"]] = _game_record(game, index_of, match)
            except (KeyError, TypeError, ValueError, AttributeError) as error:
                raise DuelhallError(
                    f"{file}, match {number}: {error!r:.200} is amiss; {_REMEDY}"
                ) from None
    except OSError as error:
        raise DuelhallError(f"cannot read {file}: {error.strerror}") from None
    except (KeyError, TypeError, ValueError, RecursionError, csv.Error):
        raise DuelhallError(f"{file} is not a history as it was exported; {_REMEDY}") from None
    if not by_date:
        causes = "".join(f"; {count} {cause}" for cause, count in left_out.items())
        raise DuelhallError(f"{file} has no match to count{causes}")
    records, state = [by_date[key] for key in sorted(by_date)], BalanceState.empty(game, 1)
    for start in range(0, len(records), BATCH_GAMES):
        state = state.followed_by([Tally.of(len(index_of), records[start : start + BATCH_GAMES])])
    return state, left_out


def _read_matches(file: Path) -> Iterator[Json]:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        if file.suffix.lower() == ".csv":
            yield from map(_from_row, csv.DictReader(lines))
        else:
            yield from (json.loads(line) for line in lines if line.strip())


def _from_row(row: dict[str, Any]) -> Json:
    """Return a row of a CSV export in the form of a line of a JSON one."""
    match = {
        **row,
        "void": row["void"].lower() == "true",
        "result": {
            "winner": int(row["winner"]) if row["winner"] else None,
            "reason": row["reason"],
        },
        "players": [name for key, name in row.items() if name and key.startswith("player_")],
        "options": json.loads(row["options"]),
        "turns": int(row["turns"]),
        "decks": [json.loads(row.get(f"deck_{seat}") or "null") for seat in (0, 1)],
    }
    return match | ({"moves": row["moves"].split()} if "moves" in row else {})


def _why_left_out(game: Game, match: Json) -> str | None:
    if match["game"] != game.id:
        return "of other games"
    if match["rules"] != game.rules_hash:
        return "under other cards (name them with --cards)"
    if len(match["players"]) > 2:
        return "of more than two seats"
    # These say nothing of the cards.
    if match["void"] or match["result"]["reason"] in ("aborted", "timeout") or match["turns"] < 2:
        return "void, aborted, lost on time or hardly begun"
    return "pruned" if not game.decks and match.get("moves") == [] else None


def _game_record(game: Game, index_of: dict[str, int], match: Json) -> GameRecord:
    result = Result(match["result"]["winner"], match["result"]["reason"])
    if not (all(match.get("decks") or [None]) if game.decks else "moves" in match):
        raise DuelhallError(
            f"this history lacks its {'decks' if game.decks else 'moves'}; {_REMEDY}"
        )
    if game.decks:
        cards = cards_in_decks(match["decks"], index_of)
    else:
        secret, options = bytes.fromhex(match["seed"]), game.options(match["options"])
        drawn = DrawnCards(game, options, index_of)
        play = Play.deal(game, options, [None, None], secret)
        for move in match["moves"]:
            drawn.observe(play.state)
            play = play.after(move)
        cards = drawn.by_seat()
    # A pool has at most 250 cards, and as bytes a million matches still fit in memory.
    return GameRecord([bytes(own) for own in cards], result, match["turns"])
