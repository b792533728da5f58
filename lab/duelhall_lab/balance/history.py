"""The same tallies, from an operator's export of the matches that were played."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from duelhall_games import Game, Json, KeyedChance, Result
from duelhall_lab.balance.selfplay import LOT, Balance, Dealt, card_ids, in_decks
from duelhall_lab.balance.tally import Record, Tally
from duelhall_protocol import DuelhallError

_REMEDY = "export it with `duelhall history --format jsonl --moves --decks`"


def tally_history(game: Game, file: Path) -> tuple[Balance, Counter[str]]:
    """Also returns how many matches were left out, by cause."""
    places = {card: place for place, card in enumerate(card_ids(game))}
    dated, left_out = {}, Counter[str]()
    try:
        for number, match in enumerate(_matches(file), 1):
            try:
                if cause := _unfit(game, match):
                    left_out[cause] += 1
                else:
                    dated[match["finished_at"], match["id"]] = _record(game, places, match)
            except (KeyError, TypeError, ValueError, AttributeError) as problem:
                raise DuelhallError(
                    f"{file}, match {number}: {problem!r:.200} is amiss; {_REMEDY}"
                ) from None
    except OSError as problem:
        raise DuelhallError(f"cannot read {file}: {problem.strerror}") from None
    except (KeyError, TypeError, ValueError, RecursionError, csv.Error):
        raise DuelhallError(f"{file} is not a history as it was exported; {_REMEDY}") from None
    if not dated:
        causes = "".join(f"; {count} {cause}" for cause, count in left_out.items())
        raise DuelhallError(f"{file} has no match to count{causes}")
    records, work = [dated[key] for key in sorted(dated)], Balance.empty(game, 1)
    for start in range(0, len(records), LOT):
        work = work.then([Tally.of(len(places), records[start : start + LOT])])
    return work, left_out


def _matches(file: Path) -> Iterator[Json]:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        if file.suffix.lower() == ".csv":
            yield from map(_from_row, csv.DictReader(lines))
        else:
            yield from (json.loads(line) for line in lines if line.strip())


def _from_row(row: dict[str, Any]) -> Json:
    match = {
        **row,
        "void": row["void"].lower() == "true",
        "result": {
            "winner": int(row["winner"]) if row["winner"] else None,
            "reason": row["reason"],
        },
        "options": json.loads(row["options"]),
        "turns": int(row["turns"]),
        "decks": [json.loads(row.get(f"deck_{seat}") or "null") for seat in (0, 1)],
    }
    return match | ({"moves": row["moves"].split()} if "moves" in row else {})


def _unfit(game: Game, match: Json) -> str | None:
    if match["game"] != game.id:
        return "of other games"
    if match["rules"] != game.rules_hash:
        return "under other cards (name them with --cards)"
    # These say nothing of the cards.
    if match["void"] or match["result"]["reason"] in ("aborted", "timeout") or match["turns"] < 2:
        return "void, aborted, lost on time or hardly begun"
    return "pruned" if not game.decks and match.get("moves") == [] else None


def _record(game: Game, places: dict[str, int], match: Json) -> Record:
    result = Result(match["result"]["winner"], match["result"]["reason"])
    if not (all(match.get("decks") or [None]) if game.decks else "moves" in match):
        raise DuelhallError(
            f"this history lacks its {'decks' if game.decks else 'moves'}; {_REMEDY}"
        )
    if game.decks:
        cards = in_decks(match["decks"], places)
    else:
        chance, dealt = KeyedChance(bytes.fromhex(match["seed"])), Dealt()
        state = game.new_state(game.options(match["options"]), [None, None], chance)
        for move in match["moves"]:
            dealt(state)
            state.apply(move, chance)
        cards = dealt.cards()
    # A pool has at most 250 cards, and as bytes a million matches still fit in memory.
    return Record([bytes(own) for own in cards], result, match["turns"])
